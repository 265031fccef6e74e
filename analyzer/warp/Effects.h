// What the turns of a loop that were not run might have done, read from its syntax.
#pragma once

#include <clang/AST/Decl.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::warp {

struct Effects {
  /// The variables that the code assigns, or lends to something that could.
  llvm::SmallSetVector<const clang::ValueDecl *, 8> Written;
  bool Leaves = false; ///< By `return` or `goto`.
};

Effects effectsOf(const clang::Stmt *Code);

} // namespace cudalint::warp
