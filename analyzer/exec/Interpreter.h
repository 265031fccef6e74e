// Runs the operations of a region, one after another.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

/// \p Ops must outlive the task, as those of a module do.
Task run(Thread &T, llvm::ArrayRef<ir::Op> Ops);

inline const Value &operandOf(const Thread &T, const ir::Op &Op, unsigned Index) {
  return T.frame().Registers[Op.Operands[Index]];
}

} // namespace cudalint::exec
