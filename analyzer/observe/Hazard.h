// Something that a warp did and that breaks a rule of CUDA, rather than wastes time.
#pragma once

#include "analyzer/exec/Launch.h"
#include "analyzer/gpu/Access.h"

namespace cudalint::observe {

struct Hazard {
  enum Kind : std::uint8_t {
    OutOfBounds,
    BeyondDynamicShared,
    Misaligned,
    HostPointer,
    PartialBarrier,   ///< Some threads pass it by and go on.
    BarrierAfterExit, ///< Some threads have returned.
    SplitBarrier,     ///< Other warps wait at another barrier.
    AbsentLanes,      ///< A mask names lanes that are elsewhere.
    UnnamedCaller,    ///< A lane calls with a mask that leaves it out.
    SourceBeyondBlock,
    RaceBetweenWarps,
    RaceInWarp,
    Overflow,
  };

  Kind What = OutOfBounds;
  ir::SiteId Site;
  std::uint64_t Text = 0; ///< See ir::Site.
  Certainty Sureness = Certainty::Likely;
  gpu::LaneMask Lanes = 0; ///< Those at fault, or those that are missing.

  // Where it was seen.
  ir::FunctionId Function;
  gpu::Dim3 Block;
  unsigned Warp = 0;

  // Of an access, for the first of its lanes.
  std::string Array;
  ir::VariableId Variable;
  gpu::Operation Op = gpu::Operation::Load;
  std::int64_t Offset = 0;
  unsigned Bytes = 0;
  exec::Allocation Memory;

  /// The size of an array, or the mask of an intrinsic.
  std::uint64_t Number = 0;
  /// The other party to a race or a barrier: its place, and its warp or lane.
  ir::SiteId Other;
  unsigned OtherParty = 0;
};

} // namespace cudalint::observe
