// What a rule is to the driver and to the command line.
#pragma once

#include "analyzer/finding/RuleInfo.h"

namespace cudalint {

class RuleContext;

struct Rule : RuleInfo {
  void (*Check)(RuleContext &) = nullptr; ///< Null for the one about suppression comments.
  bool ShowsNotes = false;                ///< By the settings of the file at hand.
};

} // namespace cudalint
