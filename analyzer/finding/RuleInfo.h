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
  /// For a rule whose findings cost something other than time.
  std::optional<Impact> FixedImpact;
  bool IsOptIn = false;
  bool NeedsPtxas = false;
  /// Its findings name a further gain. A fix that opens one up has done no harm.
  bool IsOpportunity = false;
};

} // namespace cudalint
