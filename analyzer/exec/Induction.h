// What a loop's head tells without its body, and what is left of the state when it is cut short.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

/// By the bound that tells the most. Changes no state.
Task countTrips(Thread &T, const ir::Op &Loop, TripCount &Count);

/// How far the loop now is from its first bound. Changes no state.
Task measureGap(Thread &T, const ir::Op &Loop, Value &Gap);
/// From the \p Gaps before its first three iterations.
TripCount tripsByGaps(const Thread &T, const ir::Op &Loop, const std::array<Value, 3> &Gaps);

/// Makes run-time values of the variables that a rolled loop's head steps. They keep their offsets,
/// so that the \p Copies of a partly unrolled body can merge their accesses.
Task markCounters(Thread &T, const ir::Op &Loop, const TripCount &Count, unsigned Copies);

struct Counter {
  Address At;
  Scalar Type;
  Value Held;
};

/// The values after \p Steps more steps, of the variables that only the head changes, and evenly.
/// Changes no state.
Task advanceCounters(Thread &T, const ir::Op &Loop, unsigned Steps, std::vector<Counter> &Counters);

/// What the body could change in the iterations that are left out is no longer known. The loop
/// began at \p Start.
void forgetWritten(Thread &T, const ir::Loop &Effects, Stamp Start);
/// Code of the loop that has not run may write whatever the loop can reach.
void doubtReachable(Thread &T, const ir::Loop &Effects);
/// What the last iteration changed, since \p Since, is no guide even to the size of the result.
void forgetChanged(Thread &T, const ir::Op &Loop, Stamp Since);

} // namespace cudalint::exec
