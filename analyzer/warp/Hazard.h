// Something that a warp did and that breaks a rule of CUDA, rather than wastes time.
#pragma once

#include "analyzer/gpu/Access.h"
#include "analyzer/warp/Allocation.h"

namespace clang {
class FunctionDecl;
class ValueDecl;
} // namespace clang

namespace cudalint::warp {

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
  enum Certainty : std::uint8_t {
    Possible,  ///< An unknown decides whether it happens.
    IfReached, ///< It happens whenever the code is run.
    Certain,
  };

  Kind What = OutOfBounds;
  const clang::Expr *Site = nullptr;
  Certainty Sureness = IfReached;
  gpu::LaneMask Lanes = 0; ///< Those at fault, or those that are missing.

  // Where it was seen.
  const clang::FunctionDecl *Function = nullptr;
  gpu::Dim3 Block;
  unsigned Warp = 0;

  // Of an access, for the first of its lanes.
  std::string Array;
  const clang::ValueDecl *Declaration = nullptr;
  gpu::Operation Op = gpu::Operation::Load;
  std::int64_t Offset = 0;
  unsigned Bytes = 0;
  Allocation Memory;

  /// The size of an array, or the mask of an intrinsic.
  std::uint64_t Number = 0;
  /// The other party to a race or a barrier: its place, and its warp or lane.
  const clang::Expr *Other = nullptr;
  unsigned OtherParty = 0;
};

} // namespace cudalint::warp
