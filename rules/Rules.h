// The table of rules.
#pragma once

#include "analyzer/lint/Rule.h"

#include <vector>

namespace cudalint {

/// In the order of their names.
std::vector<Rule> allRules();

void checkArrayBounds(RuleContext &Context);
void checkAtomicContention(RuleContext &Context);
void checkBankConflict(RuleContext &Context);
void checkBlockSize(RuleContext &Context);
void checkDeadlock(RuleContext &Context);
void checkDivergentBarrier(RuleContext &Context);
void checkDivergentBranch(RuleContext &Context);
void checkDivergentConstantAccess(RuleContext &Context);
void checkDoublePromotion(RuleContext &Context);
void checkGlobalRace(RuleContext &Context);
void checkIndexOverflow(RuleContext &Context);
void checkLaunchLimits(RuleContext &Context);
void checkLocalArraySpill(RuleContext &Context);
void checkLowOccupancy(RuleContext &Context);
void checkMisalignedAccess(RuleContext &Context);
void checkMissingBarrier(RuleContext &Context);
void checkMissingRestrict(RuleContext &Context);
void checkMissingWait(RuleContext &Context);
void checkNarrowAccess(RuleContext &Context);
void checkPageableAsyncCopy(RuleContext &Context);
void checkRegisterSpill(RuleContext &Context);
void checkRemovedApi(RuleContext &Context);
void checkSmallGrid(RuleContext &Context);
void checkUncheckedError(RuleContext &Context);
void checkUncoalescedAccess(RuleContext &Context);
void checkUncoveredTail(RuleContext &Context);
void checkUninitializedShared(RuleContext &Context);
void checkUnsynchronizedTiming(RuleContext &Context);
void checkWarpMask(RuleContext &Context);
void checkWrongMemorySpace(RuleContext &Context);
void checkWrongStream(RuleContext &Context);

} // namespace cudalint
