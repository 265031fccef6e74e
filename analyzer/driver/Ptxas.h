// Asks nvcc what each kernel really uses: its stack frame, its spills and its registers.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/frontend/TranslationUnit.h"

#include <llvm/ADT/StringMap.h>

namespace cudalint {

class KernelResources {
public:
  /// Compiles \p File, with the folders in which the parse found its headers.
  static llvm::Expected<KernelResources> compile(const std::string &Nvcc, const std::string &File,
                                                 const ParseOptions &Options,
                                                 const TranslationUnit &Unit);
  /// Reads what `ptxas -v` prints.
  static KernelResources parse(llvm::StringRef Log);

  /// Null if nvcc did not compile \p Kernel.
  const Resources *find(const clang::FunctionDecl *Kernel) const;
  const Resources *find(llvm::StringRef MangledName) const;

private:
  llvm::StringMap<Resources> ByName;
};

} // namespace cudalint
