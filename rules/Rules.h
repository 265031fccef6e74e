// The table of rules.
#pragma once

#include "analyzer/driver/Rule.h"

#include <vector>

namespace cudalint {

/// In the order of their names.
std::vector<Rule> allRules();

void checkBankConflict(RuleContext &Context);
void checkBlockSize(RuleContext &Context);
void checkDivergentBranch(RuleContext &Context);
void checkLocalArraySpill(RuleContext &Context);
void checkUncoalescedAccess(RuleContext &Context);

} // namespace cudalint
