#include "analyzer/gpu/Time.h"

#include <algorithm>
#include <cmath>

namespace cudalint::gpu {
namespace {

// Of a Hopper multiprocessor: four schedulers, one pass through L1 per cycle, and its share of the
// bandwidth of L2 and of device memory.
constexpr double CyclesPerInstruction = 0.25;
constexpr double CyclesPerL2Sector = 1.0;
constexpr double CyclesPerMemorySector = 2.4;
/// Even an empty warp has to be started.
constexpr double CyclesPerWarp = 6;
/// So does a block, which bounds how fast small ones with little work get through.
constexpr double CyclesPerBlock = 115;
/// It takes so many warps, with a load each in flight, to keep device memory busy.
constexpr double SaturatingWarps = 40;

} // namespace

Work &Work::operator+=(const Work &Other) {
  Instructions += Other.Instructions;
  CachePasses += Other.CachePasses;
  L2Sectors += Other.L2Sectors;
  MemorySectors += Other.MemorySectors;
  return *this;
}

Work &Work::operator*=(double Factor) {
  Instructions *= Factor;
  CachePasses *= Factor;
  L2Sectors *= Factor;
  MemorySectors *= Factor;
  return *this;
}

double cycles(const Work &Total) {
  const double Memory =
      std::max(Total.L2Sectors * CyclesPerL2Sector, Total.MemorySectors * CyclesPerMemorySector);
  // The units overlap, but not perfectly: barriers and dependent loads make them take turns.
  return std::max(CyclesPerWarp,
                  std::hypot(Total.Instructions * CyclesPerInstruction, Total.CachePasses, Memory));
}

double slowdown(const Work &Total, const Work &Waste) {
  Work Left = Waste;
  Left *= -1;
  Left += Total;
  return cycles(Total) / cycles(Left);
}

double slowdownBy(const Work &Total, double Extra) { return std::hypot(1, Extra / cycles(Total)); }

double occupancySlowdown(const Work &Total, unsigned BlockWarps, unsigned Resident,
                         unsigned Capacity) {
  constexpr unsigned LargeBlockWarps = 8;
  const auto Time = [&](unsigned Warps, unsigned Running) {
    // The waits for device memory overlap only as far as there are warps to take turns.
    const double Waiting = Total.MemorySectors * CyclesPerMemorySector * SaturatingWarps / Running;
    return std::max({cycles(Total), CyclesPerBlock / Warps, Waiting});
  };
  return std::max(1.0, Time(BlockWarps, Resident) / Time(LargeBlockWarps, Capacity));
}

std::pair<double, double> slowdownRange(double Estimate) {
  constexpr double Negligible = 0.1;
  constexpr double Factor = 1.7;
  // A small slowdown is uncertain by a factor on its excess over 1.
  constexpr double ExcessFactor = 3;
  const double Excess = Estimate - 1;
  if (Excess < Negligible)
    return {1 - Negligible, 1 + Negligible};
  return {std::max(Estimate / Factor, 1 + Excess / ExcessFactor),
          std::min(Estimate * Factor, 1 + Excess * ExcessFactor)};
}

} // namespace cudalint::gpu
