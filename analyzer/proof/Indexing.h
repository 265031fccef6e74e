// The usual ways in which a kernel's threads are matched with its elements.
#pragma once

#include "analyzer/proof/Prover.h"

namespace cudalint {

/// \p S, if it is `if (…) return;`.
const clang::IfStmt *asEarlyReturn(const clang::Stmt *S);

/// `if (Index < Count) …`, or `if (Index >= Count) return;`, on the global index along x.
struct Guard {
  const clang::IfStmt *If;
  const clang::Expr *Index, *Count;
  bool Leaves;
};
std::optional<Guard> asGuard(Syntax &Tree, const clang::Stmt *S);

/// Whether the value of \p E goes nowhere but into `blockIdx.x * blockDim.x + threadIdx.x`.
bool feedsOnlyGlobalIndex(Prover &Proofs, const clang::FunctionDecl *Within, const clang::Expr *E,
                          bool IsProduct = false);

/// Whether \p Grid is `(Count + Threads - 1) / Threads`, in one of its usual forms.
bool isCeiling(Syntax &Tree, const clang::Expr *Grid, const clang::Expr *Count,
               std::int64_t Threads);

} // namespace cudalint
