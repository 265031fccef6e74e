// Where the threads of an exact run meet: barriers, shuffles and votes.
#pragma once

#include "analyzer/replay/Thread.h"

namespace cudalint::replay {

/// Each thread of \p Block has ended or waits. Lets some go on, and is false if none waits.
bool endMeetings(llvm::MutableArrayRef<Thread> Block);

} // namespace cudalint::replay
