#include "analyzer/finding/Finding.h"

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

std::string formatCount(double Count) {
  const long long Tenths = std::llround(Count * 10);
  return std::to_string(Tenths / 10) + (Tenths % 10 != 0 ? "." + std::to_string(Tenths % 10) : "");
}

std::string counted(double Count, const std::string &Noun) {
  const std::string Number = formatCount(Count);
  return Number + " " + Noun + (Number == "1" ? "" : "s");
}

} // namespace cudalint
