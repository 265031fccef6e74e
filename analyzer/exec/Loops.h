// Runs a loop's first iterations and, where that can show something new, its last.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

Task runLoop(Thread &T, const ir::Op &Op);

} // namespace cudalint::exec
