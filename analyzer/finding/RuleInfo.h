// What users are told about a rule.
#pragma once

#include "analyzer/finding/Finding.h"

#include <string_view>

namespace cudalint {

struct RuleInfo {
  std::string_view Name;
  std::string_view Summary;
  std::string_view Page; ///< The Markdown that `explain` prints.
  Severity Usual = Severity::Warning;
  bool IsOptIn = false;
  bool NeedsPtxas = false;
};

} // namespace cudalint
