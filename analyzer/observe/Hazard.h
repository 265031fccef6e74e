// Something that a warp did and that breaks a rule of CUDA, rather than wastes time.
#pragma once

#include "analyzer/exec/Launch.h"
#include "analyzer/exec/Trail.h"
#include "analyzer/exec/Unknowns.h"
#include "analyzer/exec/device/Barriers.h"
#include "analyzer/gpu/Access.h"

namespace cudalint::observe {

/// One of the two accesses of a race.
struct Party {
  exec::Trail Position; ///< It ends with the access itself.
  gpu::Operation Op = gpu::Operation::Load;
  gpu::Dim3 Block;
  unsigned Warp = 0, Lane = 0;
  bool IsAsync = false;
  std::optional<ir::Queue> On; ///< See exec::AsyncAccess.

  ir::SiteId site() const { return Position.back().Site; }
};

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
    Unfinished, ///< An asynchronous access is still under way.
    GlobalRace,
    Deadlock,
    Undefined, ///< A value that nothing wrote is used.
    BeyondAllocation,
    UncoveredTail,
    SourceOutsideMask,
    BadWidth,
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
  ir::SiteId OwnCall; ///< See exec::Frame.

  // Of an access, for the first of its lanes.
  std::string Array;
  ir::VariableId Variable;
  gpu::Operation Op = gpu::Operation::Load;
  std::int64_t Offset = 0;
  unsigned Bytes = 0;
  exec::Allocation Memory;

  /// The size of an array, or the mask of an intrinsic.
  std::uint64_t Number = 0;
  /// The other party to a barrier or a shuffle: its place, and its warp or lane.
  ir::SiteId Other;
  unsigned OtherParty = 0;

  /// Of a race: the access at Site, and the other.
  std::array<Party, 2> Pair;
  exec::Order::Progress Progress = exec::Order::Progress::None; ///< Of one that is unfinished.
  bool IsUpdate = false; ///< The value that is written was read from the same place.
  exec::Barrier Cause;   ///< Of a deadlock.

  /// It rests on stand-ins, and counts only if the trial of this scenario shows it too. Then it is
  /// that trial's that is reported.
  std::optional<exec::Scenario> Witness;
  exec::Provenance RestsOn;
};

} // namespace cudalint::observe
