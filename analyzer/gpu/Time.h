// Turns counts into time. docs/estimate.md describes the model.
#pragma once

#include "analyzer/gpu/Card.h"
#include "analyzer/gpu/Occupancy.h"

#include <array>
#include <utility>

namespace cudalint::gpu {

/// A spare wavefront of `cp.async.cg` holds up no other access to shared memory. It slows the copy
/// by as much as so many more sectors from L2 would.
inline constexpr double UncachedPassSectors = 2;

/// What one warp asks of each unit.
struct Work {
  double Instructions = 0;
  /// Those of them for the pipes of 32-bit floats, of logic, of doubles and of special functions.
  double Floats = 0, Integers = 0, Doubles = 0, Specials = 0;
  double Flops = 0, DoubleFlops = 0; ///< Of the lanes that run. They take no time of their own.
  double TensorFlops = 0;
  double ConstantAddresses = 0;
  double CachePasses = 0; ///< Through L1, which is also shared memory.
  double L2Sectors = 0;   ///< That loads miss in L1.
  double StoreSectors = 0, StoreLines = 0;
  double MemorySectors = 0; ///< What goes to or from device memory.
  double AtomicSectors = 0; ///< Each once for each lane that shares one of its words.
  double HotAtomics = 0;    ///< The turns that it takes at the busiest line.
  /// Its longest chain of dependent instructions: the cycles without the loads that miss L1, and
  /// the number of those.
  double ChainCycles = 0, ChainMisses = 0;

  Work &operator+=(const Work &Other);
  /// No count falls below 0.
  Work &operator-=(const Work &Other);
  Work &operator*=(double Factor);
  friend Work operator+(Work A, const Work &B) { return A += B; }
  friend Work operator-(Work A, const Work &B) { return A -= B; }
  friend Work operator*(Work A, double Factor) { return A *= Factor; }

  /// The part that stays on the multiprocessor, and so does not grow with the lanes that run.
  Work onChip() const;
};

/// All that the time of a launch depends on.
struct Workload {
  Work PerWarp;
  Demand Block;
  double Blocks = 1;
  double IdleBlocks = 0; ///< Further ones, which end as soon as they start.
  double ColdShare = 1;  ///< Of the misses in the chain, those that miss L2 as well.
  bool IsInStep = false; ///< Barriers make the warps of a block wait for memory at the same time.

  /// The same threads in blocks of \p Threads, with no more shared memory in each.
  Workload regrouped(unsigned Threads) const;
  /// The same work in \p Factor times as many blocks.
  Workload spread(double Factor) const;
  Workload without(const Work &Waste) const;
};

/// What can bound a launch.
enum class Bound : std::uint8_t {
  Issue,
  Float,
  Integer,
  Double,
  Special,
  Tensor,
  Constant,
  Shared,
  L2,
  Memory,
  Atomics,
  Latency,
  BlockRate,
  Launch,
};
inline constexpr unsigned BoundCount = static_cast<unsigned>(Bound::Launch) + 1;

/// "shared-memory".
const char *nameOf(Bound Which);

struct Timing {
  double Microseconds = 0;
  std::array<double, BoundCount> Alone{}; ///< The time if nothing else took any.
  Occupancy Resident;
  double Waves = 0;

  Bound limiter() const;
};

/// How many of \p Block the card runs at once.
double waveOf(const Card &Gpu, const Demand &Block);
Timing predict(const Card &Gpu, const Workload &Load);

/// The time of \p Load over that of \p Mended, and at least 1.
double slowdown(const Card &Gpu, const Workload &Load, const Workload &Mended);

/// The time of a large copy that the driver has to stage, over that of one from pinned memory.
inline constexpr double StagedCopySlowdown = 7;

/// The range in which the true slowdown is expected, given its estimate. The top is less than twice
/// the bottom, and an estimate near 1 claims that there is no slowdown to speak of.
std::pair<double, double> slowdownRange(double Estimate);

} // namespace cudalint::gpu
