// What a configuration file and the command line can both say.
#pragma once

#include "analyzer/frontend/BuildFlags.h"
#include "analyzer/gpu/Card.h"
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
  std::optional<gpu::Card> Gpu;
  std::optional<std::vector<std::string>> Arguments;        ///< Of the program.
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
/// By its name, or from a file that bench/calibrate.cu has written. \p Path is where that would be.
llvm::Expected<gpu::Card> findCard(llvm::StringRef Name, const std::string &Path);

/// Splits a line into words as a shell would, with quotes but with no expansion.
std::vector<std::string> splitArguments(llvm::StringRef Line);

llvm::Error checkRuleName(llvm::StringRef Name, llvm::ArrayRef<Rule> Rules);

} // namespace cudalint
