// Calls: into a body, to an intrinsic, through a pointer, or of a kernel.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

Task runCall(Thread &T, const ir::Op &Op);
void runLaunch(Thread &T, const ir::Op &Op);

/// Runs the function of the innermost frame, whose parameters are bound.
Task runOutermost(Thread &T);

/// Reads the operands of \p Op, which is a call or a launch.
Call callOf(Thread &T, const ir::Op &Op);

} // namespace cudalint::exec
