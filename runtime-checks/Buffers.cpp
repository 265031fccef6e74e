#include "runtime-checks/Buffers.h"

#include "analyzer/tuning/Fixes.h"
#include "runtime-checks/Files.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace cudalint::verify {
namespace {

/// The share of a part's magnitude that rounding may account for in a bfloat16, which has 8 bits.
constexpr double HalfRounding = 1e-2;

bool agree(const Digest &Old, const Digest &New) {
  // Parts that cancel are held to the size of the others.
  double Mean = 0;
  for (const auto &Part : Old.Parts)
    Mean += Part.second / static_cast<double>(Old.Parts.size());
  const auto IsClose = [&](const auto &Then, const auto &Now) {
    return std::abs(Then.first - Now.first) <=
           (Old.ElementBytes == 2 ? HalfRounding : tuning::Rounding) * std::max(Then.second, Mean);
  };
  return Old.Hash == New.Hash ||
         (!Old.Parts.empty() && std::ranges::equal(Old.Parts, New.Parts, IsClose));
}

} // namespace

Digests parseDigests(const std::string &Log) {
  Digests All;
  for (const std::string &Line : linesOf(Log)) {
    std::istringstream Fields(Line);
    std::string Kind;
    BufferKey Key{};
    Digest Read;
    if (!(Fields >> Kind >> Key[0] >> Key[1] >> Read.ElementBytes >> Read.Hash) || Kind != "buffer")
      continue;
    for (double Sum = 0, Magnitude = 0; Fields >> Sum >> Magnitude;)
      Read.Parts.emplace_back(Sum, Magnitude);
    while (All.contains(Key))
      ++Key[2];
    All[Key] = std::move(Read);
  }
  return All;
}

std::set<BufferKey> changedBuffers(const Digests &Before, const Digests &After) {
  std::set<BufferKey> Changed;
  for (const auto &[Key, Old] : Before)
    if (!After.contains(Key) || !agree(Old, After.at(Key)))
      Changed.insert(Key);
  return Changed;
}

std::string describe(const Program &Source, const BufferKey &Key) {
  const Probe &Site = Source.Probes.at(Key[0]);
  return "argument " + std::to_string(Key[1] + 1) + " of " +
         (Site.Kernels.size() == 1 ? "'" + Site.Kernels.front() + "'" : "the launch") + " at " +
         Site.File + ":" + std::to_string(Site.Line);
}

} // namespace cudalint::verify
