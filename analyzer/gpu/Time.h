// Turns counts into time: a warp takes as long as the busiest unit that it uses.
#pragma once

namespace cudalint::gpu {

/// What one warp asks of each unit.
struct Work {
  double Instructions = 0;
  double CachePasses = 0;   ///< Shared wavefronts, and cache lines of global or local requests.
  double L2Sectors = 0;     ///< Every stored sector, and each loaded one once.
  double MemorySectors = 0; ///< What goes to or from device memory.

  Work &operator+=(const Work &Other);
  Work &operator*=(double Factor);
};

/// In cycles of one multiprocessor.
double cycles(const Work &Total);

/// The time of \p Total over the time of what is left without \p Waste.
double slowdown(const Work &Total, const Work &Waste);

} // namespace cudalint::gpu
