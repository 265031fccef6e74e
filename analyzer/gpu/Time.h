// Turns counts into time: a warp takes a little longer than the busiest unit that it uses.
#pragma once

#include <utility>

namespace cudalint::gpu {

/// A spare wavefront of `cp.async.cg` holds up no other access to shared memory. It slows the copy
/// by as much as so many more sectors from L2 would.
inline constexpr double UncachedPassSectors = 2;

/// What one warp asks of each unit.
struct Work {
  double Instructions = 0;
  double CachePasses = 0;   ///< Through L1, which is also shared memory.
  double L2Sectors = 0;     ///< Every stored sector, and each loaded one once.
  double MemorySectors = 0; ///< What goes to or from device memory.

  Work &operator+=(const Work &Other);
  Work &operator*=(double Factor);
};

/// L2 takes as long over a sector that a store fills only in part as over this many whole ones.
inline constexpr double PartialStoreSectors = 3;

/// In cycles of one multiprocessor.
double cycles(const Work &Total);

/// The time of \p Total over the time of what is left without \p Waste.
double slowdown(const Work &Total, const Work &Waste);

/// The same where \p Extra cycles go to a unit that Work does not count.
double slowdownBy(const Work &Total, double Extra);

/// The cycles that the constant cache takes over each address of a request.
inline constexpr double CyclesPerConstantAddress = 2;

/// The time of a kernel with \p BlockWarps in a block, of which \p Resident warps share a
/// multiprocessor, over its time with large blocks and all \p Capacity warps.
double occupancySlowdown(const Work &Total, unsigned BlockWarps, unsigned Resident,
                         unsigned Capacity);

/// The time of a large copy that the driver has to stage, over that of one from pinned memory.
inline constexpr double StagedCopySlowdown = 8;

/// The range in which the true slowdown is expected, given its estimate. The top is less than three
/// times the bottom, and an estimate near 1 claims that there is no slowdown to speak of.
std::pair<double, double> slowdownRange(double Estimate);

} // namespace cudalint::gpu
