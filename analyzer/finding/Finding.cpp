#include "analyzer/finding/Finding.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <array>
#include <cmath>
#include <set>
#include <tuple>

namespace cudalint {

const char *nameOf(Severity Level) {
  return std::array{"note", "warning", "error"}[static_cast<unsigned>(Level)];
}

const char *nameOf(Impact Level) {
  return std::array{"low", "medium", "high"}[static_cast<unsigned>(Level)];
}

bool isWorse(const Finding &A, const Finding &B) {
  const auto Rank = [](const Finding &F) {
    return std::tuple(F.Level, F.Weight, F.Price ? F.Price->ratio() : 0, F.Slowdown);
  };
  return Rank(A) > Rank(B);
}

void assignFingerprints(std::vector<Finding> &Findings,
                        llvm::function_ref<std::string(llvm::StringRef)> StablePath) {
  std::map<std::string, unsigned> Seen;
  std::map<std::string, std::string> Paths;
  std::map<std::pair<Location, std::string>, std::string> ByPlace;
  std::set<std::string> Taken{""};
  for (const Finding &F : Findings)
    Taken.insert(F.Fingerprint);
  for (Finding &F : Findings) {
    if (!F.Fingerprint.empty())
      continue;
    // One place in vendored code has a finding for each call that leads there.
    std::string &Shared = ByPlace[{F.Where, F.Rule + F.Anchor}];
    if (!Shared.empty()) {
      F.Fingerprint = Shared;
      continue;
    }
    const auto [Path, IsNew] = Paths.try_emplace(F.Where.File);
    if (IsNew)
      Path->second = StablePath(F.Where.File);
    // Baselines hold these, so what goes into them must stay as it is.
    const std::string Key = llvm::join_items('\n', F.Rule, Path->second, F.Anchor);
    while (Taken.contains(Shared))
      Shared = llvm::utohexstr(llvm::xxh3_64bits(Key + '\n' + std::to_string(Seen[Key]++)),
                               /*LowerCase=*/true, /*Width=*/16);
    F.Fingerprint = Shared;
  }
}

void moveToOwnCalls(std::vector<Finding> &Findings) {
  for (Finding &F : Findings) {
    if (F.OwnCall.Where.File.empty())
      continue;
    // A comment at the inner place goes on to cover it.
    for (std::vector<Location> &Sites : F.MacroSites)
      Sites.push_back(F.Where);
    F.Related.insert(F.Related.begin(), {"in vendored code, here", F.Where});
    F.InnerFingerprints = {std::exchange(F.Fingerprint, "")};
    const Caller Call = std::exchange(F.OwnCall, {});
    F.Where = Call.Where;
    F.SourceLine = Call.SourceLine;
    // The call may have a finding of its own, whose fingerprint must not shift.
    F.Anchor = Call.Anchor + "\nwithin";
  }
}

std::string describeFully(const Finding &F) {
  std::string Text = F.Message + "\n" + F.Evidence;
  if (!F.Assumptions.empty())
    Text += "\nassumes: " + llvm::join(F.Assumptions, "; ");
  return Text + "\nfix: " + F.Advice;
}

std::string formatCount(double Count) {
  const long long Tenths = std::llround(Count * 10);
  return std::to_string(Tenths / 10) + (Tenths % 10 != 0 ? "." + std::to_string(Tenths % 10) : "");
}

std::string counted(double Count, const std::string &Noun) {
  const std::string Number = formatCount(Count);
  return Number + " " + Noun + (Number == "1" ? "" : "s");
}

} // namespace cudalint
