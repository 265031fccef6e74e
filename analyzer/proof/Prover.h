// What the proofs about one file share, and what they can know of its kernels' launches.
#pragma once

#include "analyzer/proof/Footprint.h"
#include "analyzer/proof/Syntax.h"
#include "analyzer/proof/Variability.h"

namespace cudalint {

class Prover {
public:
  explicit Prover(lower::Ast &Code) : Code(Code) {}

  /// The kernels that can come to run \p Function, which may be one itself.
  llvm::ArrayRef<const clang::FunctionDecl *> kernelsRunning(const clang::FunctionDecl *Function);
  /// Whether the file does nothing with \p Kernel but declare it and launch it with `<<<`.
  bool isOnlyLaunched(const clang::FunctionDecl *Kernel) const;
  /// Whether each `threadIdx.x` and the like that \p Kernel can read stands in its own body.
  bool readsOwnIndices(const clang::FunctionDecl *Kernel);
  /// Whether device code expands `__LINE__`, so that an added line may change a result.
  bool countsLines();
  /// Whether a header declares \p Function for other files, while this one defines it.
  bool isExported(const clang::FunctionDecl *Function) const;
  /// Whether calls that this file does not show may reach \p Function.
  bool hasUnseenCallers(const clang::FunctionDecl *Function);
  /// Every block that \p Function runs in, or nothing if one of them is not a constant.
  std::vector<gpu::Dim3> blocksOf(const clang::FunctionDecl *Function);

  /// What the declarations of a kernel say about the shape of its launches.
  struct Attributes {
    bool FixesGrid = false; ///< As a cluster does.
    bool BoundsBlock = false;
    std::vector<std::string> Unknown;
  };
  Attributes attributesOf(const clang::FunctionDecl *Kernel) const;

  lower::Ast &Code;
  const TextIndex Text{Code.Unit};
  NameIndex Names{Code, Text};
  Syntax Tree{Code, Names};
  Footprints Effects{Code};
  Variability Builds{Code, Text, Names};

private:
  std::map<const clang::FunctionDecl *, std::vector<const clang::FunctionDecl *>> Runners;
  std::optional<bool> CountsLines;
};

} // namespace cudalint
