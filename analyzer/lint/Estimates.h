// Puts the time of each launch into words and numbers.
#pragma once

#include "analyzer/lint/RuleContext.h"

namespace cudalint {

/// After the rules have run. With \p OnlyFirst, of the first launch of each kernel's text.
std::vector<Estimate> estimateLaunches(RuleContext &Context, bool OnlyFirst);

} // namespace cudalint
