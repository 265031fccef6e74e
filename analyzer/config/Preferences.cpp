#include "analyzer/config/Preferences.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

void Preferences::overrideWith(const Preferences &Stronger) {
  if (Stronger.Selected) {
    Selected = Stronger.Selected;
    Enabled.clear();
    Ignored.clear();
  }
  llvm::erase_if(
      Ignored, [&](const std::string &Name) { return llvm::is_contained(Stronger.Enabled, Name); });
  llvm::append_range(Enabled, Stronger.Enabled);
  llvm::append_range(Ignored, Stronger.Ignored);
  for (const auto &[Name, Level] : Stronger.Severities)
    Severities[Name] = Level;
  MinSeverity = Stronger.MinSeverity ? Stronger.MinSeverity : MinSeverity;
  MinImpact = Stronger.MinImpact ? Stronger.MinImpact : MinImpact;
  Baseline = Stronger.Baseline ? Stronger.Baseline : Baseline;
  llvm::append_range(Assumed, Stronger.Assumed);
  Flags.overrideWith(Stronger.Flags);
}

bool Preferences::runs(const Rule &Candidate) const {
  return !llvm::is_contained(Ignored, Candidate.Name) &&
         (llvm::is_contained(Enabled, Candidate.Name) ||
          (Selected ? llvm::is_contained(*Selected, Candidate.Name) : !Candidate.IsOptIn));
}

Severity Preferences::floorFor(const RuleInfo &Candidate) const {
  // Who asks for a rule by name wants to see what it usually reports.
  const bool IsAskedFor = llvm::is_contained(Enabled, Candidate.Name) ||
                          (Selected && llvm::is_contained(*Selected, Candidate.Name));
  return MinSeverity.value_or(IsAskedFor ? std::min(Candidate.Usual, Severity::Warning)
                                         : Severity::Warning);
}

bool Preferences::showsNotesOf(const RuleInfo &Candidate) const {
  const auto Raised = Severities.find(std::string(Candidate.Name));
  return floorFor(Candidate) <= (Raised == Severities.end() ? Severity::Note : Raised->second);
}

llvm::Error checkName(llvm::StringRef What, llvm::StringRef Name,
                      llvm::ArrayRef<llvm::StringRef> Valid) {
  constexpr unsigned MaxCompared = 80;
  if (llvm::is_contained(Valid, Name))
    return llvm::Error::success();
  Name = Name.take_front(MaxCompared);
  const llvm::StringRef Nearest = *std::ranges::min_element(
      Valid, {}, [&](llvm::StringRef Other) { return Name.edit_distance_insensitive(Other); });
  return llvm::createStringError("unknown " + What + " '" + Name + "'; the nearest is '" + Nearest +
                                 "'");
}

llvm::Error checkRuleName(llvm::StringRef Name, llvm::ArrayRef<Rule> Rules) {
  return checkName("rule", Name,
                   llvm::to_vector_of<llvm::StringRef>(
                       llvm::map_range(Rules, [](const Rule &R) { return R.Name; })));
}

} // namespace cudalint
