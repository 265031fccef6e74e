// The library's functions in an exact run, as far as no other thread takes part in them.
#pragma once

#include "analyzer/replay/Thread.h"

namespace cudalint::replay {

/// Gives the result, if that is a scalar. A function whose numbers are not known is some fixed
/// function of all that it is given, which is enough to tell whether two versions agree.
Word callLibrary(Thread &T, const Call &C);

Word apply(ir::Operator How, Word A, Word B, Scalar Type);

/// The operator in a name such as `atomicMin` or `__reduce_add_sync`.
std::optional<ir::Operator> operatorIn(llvm::StringRef Name);

} // namespace cudalint::replay
