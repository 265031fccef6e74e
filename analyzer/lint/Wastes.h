// What the accesses of a timed launch waste, summed by cause.
#pragma once

#include "analyzer/observe/Facts.h"

#include <map>

namespace cudalint {

/// The accesses to one array are two causes: those whose addresses follow data, and the rest. An
/// access to an array without a name stands alone.
class Wastes {
public:
  explicit Wastes(const observe::Trial &Timed);

  struct Cause {
    gpu::Work Waste;
    double Requests = 0; ///< Of all accesses to the array, wasteful or not.
    /// The launch with the other causes mended, or each of three strided arrays would look harmless
    /// beside the other two. Those that follow data stay as they are.
    gpu::Workload Alone;
  };
  /// \p Fact may be from another trial of the same launch.
  Cause causeOf(const observe::AccessFact &Fact) const;
  /// The launch with every cause mended that does not follow data.
  gpu::Workload mended() const { return Load.without(Regular); }

private:
  struct Sums {
    gpu::Work Regular, Scattered;
    double Requests = 0;
  };
  /// An array's name, or else a site.
  using Key = std::tuple<exec::Space, llvm::StringRef, ir::SiteId>;

  const gpu::Workload &Load;
  gpu::Work Regular;
  std::map<Key, Sums> Causes;
};

} // namespace cudalint
