// What a rule is to the driver and to the command line.
#pragma once

#include "analyzer/finding/RuleInfo.h"
#include "analyzer/observe/Topics.h"

namespace cudalint {

class RuleContext;

struct Rule : RuleInfo {
  void (*Check)(RuleContext &) = nullptr; ///< Null for the one about suppression comments.
  observe::Topics Reads = 0;
  bool ShowsNotes = false; ///< By the settings of the file at hand.
};

} // namespace cudalint
