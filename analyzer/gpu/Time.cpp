#include "analyzer/gpu/Time.h"

#include <algorithm>

namespace cudalint::gpu {
namespace {

// Of a Hopper multiprocessor: four schedulers, one pass through L1 per cycle, and its share of the
// bandwidth of L2 and of device memory.
constexpr double CyclesPerInstruction = 0.25;
constexpr double CyclesPerL2Sector = 1.0;
constexpr double CyclesPerMemorySector = 2.0;
/// Even an empty warp has to be started.
constexpr double CyclesPerWarp = 6;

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
  return std::max({CyclesPerWarp, Total.Instructions * CyclesPerInstruction, Total.CachePasses,
                   Total.L2Sectors * CyclesPerL2Sector,
                   Total.MemorySectors * CyclesPerMemorySector});
}

double slowdown(const Work &Total, const Work &Waste) {
  Work Left = Waste;
  Left *= -1;
  Left += Total;
  return cycles(Total) / cycles(Left);
}

} // namespace cudalint::gpu
