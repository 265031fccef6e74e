// Which requests the caches serve. From the sectors that a block touches, those of its neighbours
// and the distances at which they are touched again, it works out the traffic of the whole grid.
#pragma once

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {

class Footprints {
public:
  /// Another block follows, which shares L1 with none so far.
  void beginBlock();
  /// The requests that follow are of a warp in the next block along \p Axis, and only show what the
  /// two share.
  void beginNeighbour(unsigned Axis);
  /// Of a request to global memory that stands for \p Weight. Gives whether the warp has to wait
  /// for more than L1.
  bool touch(const Warp &W, const AccessEvent &Event, double Weight);
  void skip(const Warp &W, const exec::CutEvent &Event);
  bool differsAlong(unsigned Axis) const;

  /// Adds the traffic to \p Load, which has all else, and notes in \p Result what each array
  /// wastes.
  void finish(const gpu::Card &Gpu, gpu::Dim3 Grid, gpu::Workload &Load, Trial &Result) const;

private:
  /// The same memory in three grains, each counted in sectors.
  struct Volume {
    double Bytes = 0, Sectors = 0;
    double Bursts = 0; ///< Device memory is read two sectors at a time.
  };
  /// The loads, the stores or the atomics of one array.
  struct Flow {
    Volume New;     ///< To the block.
    double Own = 0; ///< The sectors that are new to their warp.
    /// The sectors that a warp touches again, by the logarithm of the lines in between.
    std::array<double, 32> Reuses{};
    /// Of each neighbour: what is new to it, and the part of that which the block does not touch.
    std::array<Volume, 3> Beside, Apart;
    double Turns = 0; ///< Of atomics: the most lanes on one word, summed over the lines.
    std::optional<double> Allocated;
    bool IsScattered = false, IsReal = false;
  };
  struct Sector {
    std::uint32_t Bytes = 0;
    unsigned Warp = 0;
    double Position = 0;
  };
  /// A warp's place in its stream of requests, in lines. Iterations that are left out count too.
  struct Stream {
    double Position = 0, Distinct = 0;
    std::vector<std::pair<exec::Stamp, double>> History;
  };
  using SectorMap = llvm::DenseMap<std::uint64_t, Sector>;

  /// How many times the footprint of one block \p Blocks touch, taken in the order of their start.
  static double extent(const Flow &Array, double Volume::*Grain, gpu::Dim3 Grid, double Blocks);
  static double footprint(const Flow &Array, double Volume::*Grain, gpu::Dim3 Grid, double Blocks,
                          double BlockWarps);

  llvm::MapVector<std::uint64_t, Flow> Flows; ///< By flowOf().
  SectorMap InBlock, InNeighbour;
  std::optional<unsigned> NeighbourAxis;
  std::map<unsigned, Stream> Streams;
};

} // namespace cudalint::observe
