// Asks nvcc what each kernel really uses: its stack frame, its spills and its registers.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/frontend/TranslationUnit.h"

namespace cudalint {

struct KernelResources {
  /// Compiles \p File, with the folders in which the parse found its headers.
  static llvm::Expected<KernelResources> compile(const std::string &Nvcc, const std::string &File,
                                                 const ParseOptions &Options,
                                                 const TranslationUnit &Unit);

  /// Null if nvcc did not compile \p Kernel.
  const Resources *find(const clang::FunctionDecl *Kernel) const;

  std::map<std::string, Resources> ByName;
};

} // namespace cudalint
