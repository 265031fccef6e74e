#include "analyzer/nvcc/Compiler.h"

#include <bit>

namespace cudalint::nvcc {
namespace {

// When nvcc unrolls a loop with a constant trip count that has no pragma: a short one if its
// copies come to at most so many operators, and any other if they come to far fewer.
constexpr unsigned ShortLoopTrips = 32;
constexpr unsigned ShortLoopOperations = 8000;
constexpr unsigned LongLoopOperations = 1500;
/// It also unrolls a loop whose trip count is sure to be at most this.
constexpr unsigned BoundedTrips = 8;
/// It makes this many copies of a small body that it cannot unroll in full.
constexpr unsigned PartialCopies = 4;
constexpr unsigned SmallBodyOperations = 80;
/// ptxas makes more of a tiny body with a constant trip count.
constexpr unsigned TinyBodyCopies = 16, TinyBodyOperations = 16;
/// More copies than this merge no more accesses.
constexpr unsigned MaxCopies = 8;

} // namespace

DeviceCompiler::DeviceCompiler() { Costs = {.Division = 16, .DivisionByConstant = 2, .Call = 8}; }

bool DeviceCompiler::unrollsUpTo(const ir::Loop &Loop, unsigned Bound) const {
  return Bound <= (Loop.Pragma == ir::UnrollFully ? ShortLoopTrips : BoundedTrips);
}

exec::Unrolling DeviceCompiler::unroll(const ir::Loop &Loop, const exec::TripCount &Count) const {
  exec::Unrolling Result{.OpenIterations = ShortLoopTrips};
  const bool HasPragma = Loop.Pragma != ir::NoPragma;
  if (Count.IsLinear) {
    const std::uint64_t Size = std::uint64_t{Count.Most} * (Loop.Body.Size + 1);
    const bool Fits = HasPragma ? Loop.Pragma == ir::UnrollFully || Count.Most <= Loop.Pragma
                                : Size <= (Count.Most <= ShortLoopTrips ? ShortLoopOperations
                                                                        : LongLoopOperations);
    Result.IsFull = Count.IsConstant && Fits;
  } else {
    Result.IsFull = Loop.HasCondition && Loop.Pragma != 1 && (!Count.HasBound || Count.IsConstant);
  }
  if (HasPragma && Loop.Pragma != ir::UnrollFully)
    Result.Copies = std::min(std::bit_floor(Loop.Pragma), MaxCopies);
  else if (Count.IsLinear && !Loop.Body.HasLoop && !Loop.Body.HasBarrier &&
           Loop.Body.Size <= SmallBodyOperations)
    Result.Copies = PartialCopies;
  // It has to work out the trip count first.
  if (Count.IsLinear && (Count.HasConstantStep || Count.HasSignedStep) && !Loop.Breaks &&
      !Loop.Leaves)
    Result.Overlap =
        Count.IsConstant && !HasPragma && Loop.Body.Size <= TinyBodyOperations && Result.Copies > 1
            ? TinyBodyCopies
            : Result.Copies;
  return Result;
}

exec::Unrolling HostCompiler::unroll(const ir::Loop &Loop, const exec::TripCount &Count) const {
  exec::Unrolling Result = DeviceCompiler::unroll(Loop, Count);
  Result.IsFull &= !Count.IsLinear || Count.Most <= ShortLoopTrips;
  return Result;
}

} // namespace cudalint::nvcc
