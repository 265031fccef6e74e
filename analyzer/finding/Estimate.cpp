#include "analyzer/finding/Estimate.h"

#include "analyzer/gpu/Access.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint {
namespace {

/// Launches whose times differ by less are shown as one.
constexpr double SameTime = 1.1;

double warpsOf(const gpu::Workload &Load) {
  return Load.Blocks * gpu::warpsIn({Load.Block.Threads});
}

bool isAlike(const Estimate &A, const Estimate &B) {
  const auto Key = [](const Estimate &E) {
    return std::tie(E.Where, E.Definition, E.Instance, E.Grid, E.Block, E.IsSized);
  };
  return Key(A) == Key(B) &&
         std::abs(std::log(A.timing().Microseconds / B.timing().Microseconds)) < std::log(SameTime);
}

} // namespace

std::optional<double> Estimate::microseconds() const {
  return IsSized ? std::optional(timing().Microseconds) : std::nullopt;
}

double Estimate::occupancy() const {
  const double Blocks =
      std::min<double>(timing().Resident.Blocks, Load.Blocks / Gpu.Multiprocessors);
  return Blocks * gpu::warpsIn({Load.Block.Threads}) / Gpu.Arch.Warps;
}

std::array<double, 3> Estimate::traffic() const {
  const gpu::Work All = Load.PerWarp * warpsOf(Load);
  return {All.CachePasses * gpu::LineBytes,
          (All.L2Sectors + All.StoreSectors + All.AtomicSectors) * gpu::SectorBytes,
          All.MemorySectors * gpu::SectorBytes};
}

double Estimate::flops() const {
  const gpu::Work &Each = Load.PerWarp;
  return warpsOf(Load) * (Each.Flops + Each.DoubleFlops + Each.TensorFlops);
}

double Estimate::roofline() const {
  const gpu::Work All = Load.PerWarp * warpsOf(Load);
  const double Cycles =
      std::max({All.Flops / 2 / Gpu.FloatLanes, All.DoubleFlops / 2 / Gpu.DoubleLanes,
                All.TensorFlops / std::max(Gpu.TensorFlops, 2 * Gpu.FloatLanes)});
  const double Nanoseconds =
      std::max(Cycles / Gpu.Multiprocessors / Gpu.Gigahertz, traffic()[2] / Gpu.MemoryGBs);
  return std::min(Nanoseconds / 1000 / timing().Microseconds, 1.0);
}

std::string Estimate::summary() const {
  const std::string Limit = std::string("limited by ") + nameOf(timing().limiter());
  return IsSized ? formatTime(timing().Microseconds) + ", " + Limit : Limit;
}

std::vector<std::optional<double>> sharesOf(const std::vector<Estimate> &All) {
  std::vector<std::optional<double>> Shares;
  double Total = 0;
  for (const Estimate &Next : All) {
    if (!Next.IsSized || !Next.Count)
      return std::vector<std::optional<double>>(All.size());
    Shares.emplace_back(*Next.Count * Next.timing().Microseconds);
    Total += Shares.back().value_or(0);
  }
  for (std::optional<double> &Share : Shares)
    Share = Total > 0 ? Share.value_or(0) / Total : 0;
  return Shares;
}

void normalize(std::vector<Estimate> &All) {
  std::ranges::stable_sort(
      All, {}, [](const Estimate &E) { return std::tuple(E.Position == 0, E.Position, E.Where); });
  std::vector<Estimate> Kept;
  for (Estimate &Next : All) {
    const auto Same = llvm::find_if(Kept, [&](const Estimate &E) { return isAlike(E, Next); });
    if (Same == Kept.end())
      Kept.push_back(std::move(Next));
    // Each file that has a header's kernel tells of the same launches.
    else if (Same->Position != Next.Position)
      Same->Count =
          Same->Count && Next.Count ? std::optional(*Same->Count + *Next.Count) : std::nullopt;
  }
  All = std::move(Kept);
}

std::string formatTime(double Microseconds) {
  const auto [Number, Unit] = Microseconds < 999.5     ? std::pair(Microseconds, "µs")
                              : Microseconds < 999'500 ? std::pair(Microseconds / 1e3, "ms")
                                                       : std::pair(Microseconds / 1e6, "s");
  return llvm::formatv(Number < 9.95 ? "{0:F1} {1}" : "{0:F0} {1}", Number, Unit);
}

} // namespace cudalint
