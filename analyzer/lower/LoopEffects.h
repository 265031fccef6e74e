// Reads from the syntax of a loop what the iterations that are not run could do.
#pragma once

#include "analyzer/lower/Builder.h"

namespace cudalint::lower {

/// Fills in how \p Found may be left, and what it may write. \p Found has its summary already.
void findEffects(Builder &B, const clang::Stmt *Body, llvm::ArrayRef<const clang::Stmt *> Head,
                 ir::Loop &Found);

} // namespace cudalint::lower
