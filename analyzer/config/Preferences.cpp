#include "analyzer/config/Preferences.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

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
  Arguments = Stronger.Arguments ? Stronger.Arguments : Arguments;
  // A card and an architecture each imply the other.
  if (Stronger.Gpu && Flags.Arch && Flags.Arch->Number != Stronger.Gpu->Arch.Number)
    Flags.Arch.reset();
  if (Stronger.Gpu ||
      (Gpu && Stronger.Flags.Arch && Stronger.Flags.Arch->Number != Gpu->Arch.Number))
    Gpu = Stronger.Gpu;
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

llvm::Expected<gpu::Card> findCard(llvm::StringRef Name, const std::string &Path) {
  for (const gpu::Card &Next : gpu::cards())
    if (Name.equals_insensitive(Next.Name))
      return Next;
  if (!Name.ends_with(".json"))
    return llvm::createStringError(
        "unknown GPU '" + Name + "'; choose from " +
        llvm::join(llvm::map_range(gpu::cards(), std::mem_fn(&gpu::Card::Name)), ", ") +
        ", or name a .json file of the calibration");
  auto Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  try {
    return gpu::parseCard(*Text);
  } catch (const std::runtime_error &Error) {
    return llvm::createStringError("cannot use '" + Name + "' as a GPU: " + Error.what());
  }
}

std::vector<std::string> splitArguments(llvm::StringRef Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

llvm::Error checkRuleName(llvm::StringRef Name, llvm::ArrayRef<Rule> Rules) {
  return checkName("rule", Name,
                   llvm::to_vector_of<llvm::StringRef>(
                       llvm::map_range(Rules, [](const Rule &R) { return R.Name; })));
}

} // namespace cudalint
