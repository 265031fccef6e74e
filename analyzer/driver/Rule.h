// What a rule is to the driver and to the command line.
#pragma once

#include "analyzer/finding/RuleInfo.h"

namespace cudalint {

class RuleContext;

struct Rule : RuleInfo {
  void (*Check)(RuleContext &) = nullptr; ///< Null for the one that the driver checks itself.
};

} // namespace cudalint
