// What every rewrite of a launch's shape has to prove.
#pragma once

#include "analyzer/rewrite/Editor.h"

namespace cudalint {

/// A new shape puts other threads into a warp and into a block. Fails if \p Kernel is known to
/// depend on that, and gives \p Change a doubt for each way in which it may.
bool allowsNewShape(Prover &Proofs, const clang::FunctionDecl *Kernel, Editor &Change);

bool isFromHost(const Reference &Launch);

} // namespace cudalint
