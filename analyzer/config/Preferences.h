// What a configuration file and the command line can both say.
#pragma once

#include "analyzer/frontend/BuildFlags.h"
#include "analyzer/lint/Rule.h"

#include <map>

namespace cudalint {

struct Preferences {
  std::optional<std::vector<std::string>>
      Selected; ///< In place of the rules that are on by default.
  std::vector<std::string> Enabled, Ignored;
  std::map<std::string, Severity> Severities;
  std::optional<Severity> MinSeverity;
  std::optional<Impact> MinImpact;
  std::optional<std::string> Baseline; ///< Empty for none at all.
  BuildFlags Flags;
  std::vector<std::pair<std::string, std::string>> Assumed; ///< See LintOptions.

  void overrideWith(const Preferences &Stronger);
  bool runs(const Rule &Candidate) const;
  /// The least severity that is shown of a rule.
  Severity floorFor(const RuleInfo &Candidate) const;
  bool showsNotesOf(const RuleInfo &Candidate) const;
};

/// Fails unless \p Name is among \p Valid, with "unknown \p What 'x'; the nearest is 'y'".
llvm::Error checkName(llvm::StringRef What, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::StringRef> Valid);
llvm::Error checkRuleName(llvm::StringRef Name, llvm::ArrayRef<Rule> Rules);

} // namespace cudalint
