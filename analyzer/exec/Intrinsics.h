// The intrinsics that mean the same on both sides: arithmetic, moves of memory, and launches.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

/// Passes the others on to the machine.
Task callIntrinsic(Thread &T, const Call &C, Value &Result);

Value callMath(Thread &T, const Call &C);
void launchByApi(Thread &T, const Call &C);

/// The result of \p C as some function of \p Inputs. A struct is filled in where it goes.
Value resultOf(Thread &T, const Call &C, llvm::ArrayRef<Value> Inputs);
void fillDerived(Thread &T, const Value &To, const ir::Type &Type, llvm::ArrayRef<Value> Inputs,
                 ir::SiteId Site);

inline const ir::Type &typeOf(const Thread &T, const Call &C, unsigned Argument) {
  return T.Code.Types[C.described(Argument).Type];
}

} // namespace cudalint::exec
