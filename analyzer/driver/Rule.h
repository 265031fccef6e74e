// What a rule is to the driver and to the command line.
#pragma once

#include <string_view>

namespace cudalint {

class RuleContext;

struct Rule {
  std::string_view Name;
  std::string_view Summary;
  std::string_view Page; ///< The Markdown that `explain` prints.
  void (*Check)(RuleContext &);
};

} // namespace cudalint
