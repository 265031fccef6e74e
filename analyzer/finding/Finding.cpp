#include "analyzer/finding/Finding.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

#include <array>
#include <cmath>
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
  for (Finding &F : Findings) {
    if (!F.Fingerprint.empty())
      continue;
    const auto [Path, IsNew] = Paths.try_emplace(F.Where.File);
    if (IsNew)
      Path->second = StablePath(F.Where.File);
    // Baselines hold these, so what goes into them must stay as it is.
    std::string Key = llvm::join_items('\n', F.Rule, Path->second, F.Anchor);
    const unsigned Occurrence = Seen[Key]++;
    Key += '\n' + std::to_string(Occurrence);
    F.Fingerprint = llvm::utohexstr(llvm::xxh3_64bits(Key), /*LowerCase=*/true, /*Width=*/16);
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
