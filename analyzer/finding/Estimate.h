// What one launch is estimated to take, as plain data.
#pragma once

#include "analyzer/finding/Finding.h"
#include "analyzer/gpu/Time.h"

namespace cudalint {

/// What mending one finding alone would give.
struct Gain {
  std::string Rule, Subject;
  Severity Level = Severity::Warning;
  Location Where;
  double Speedup = 1;
};

struct Estimate {
  std::string Kernel, Instance;
  Location Where;        ///< Of the launch, or of the kernel if none is in sight.
  Location Definition;   ///< Of the kernel.
  unsigned Position = 0; ///< See exec::Launch.
  gpu::Card Gpu;
  std::optional<double> Count;
  std::optional<gpu::Dim3> Grid, Block;
  /// If sizes are not known, this is of a large launch, and only its ratios hold.
  gpu::Workload Load;
  bool IsSized = false;
  bool AreRegistersReal = false;
  std::vector<std::string> Unknowns; ///< The names of the sizes that are not known.
  std::vector<std::string> Assumptions;
  std::vector<Gain> Gains; ///< The largest first.
  double Speedup = 1;      ///< With all warnings mended.

  gpu::Timing timing() const { return gpu::predict(Gpu, Load); }
  /// Of one launch.
  std::optional<double> microseconds() const;
  /// The threads on a multiprocessor, as a share of the most that it holds.
  double occupancy() const;
  /// The bytes that pass L1 and shared memory, L2, and device memory.
  std::array<double, 3> traffic() const;
  double flops() const;
  /// The time that its flops and its bytes of device memory need at the least, over its own.
  double roofline() const;

  /// "330 µs, limited by shared-memory", or without the time.
  std::string summary() const;
};

/// Each one's part of the time of all. Nothing for any if a time or a count is not known.
std::vector<std::optional<double>> sharesOf(const std::vector<Estimate> &All);

/// Puts them in the order of the run, and joins those of one site and shape that take as long.
void normalize(std::vector<Estimate> &All);

/// "330 µs" or "1.25 ms".
std::string formatTime(double Microseconds);

} // namespace cudalint
