// Reports shared memory that one thread reads and another writes, with nothing to order them.

#include "analyzer/lint/Faults.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {

using observe::Hazard;

void checkMissingBarrier(RuleContext &Context) {
  // Before Volta, the lanes of a warp ran in step.
  constexpr unsigned FirstWithIndependentLanes = 70;
  llvm::DenseSet<std::pair<ir::FunctionId, ir::VariableId>> Reported;
  const auto Describe = [&](Finding &F, const Hazard &Seen, const observe::Trial &Run) {
    const bool IsInWarp = Seen.What == Hazard::RaceInWarp;
    // __syncthreads() mends both, and __syncwarp() would not do.
    if (IsInWarp && Run.find(Hazard{Hazard::RaceBetweenWarps, Seen.Site, Seen.Text}))
      return;
    // The steps of an unrolled reduction are one mistake.
    if (IsInWarp && (Context.Rewriting.Arch.Number < FirstWithIndependentLanes ||
                     !Reported.insert({Seen.Function, Seen.Variable}).second))
      return;
    // With rows of the wrong length, two threads meet that never would.
    if (Run.Start.IsBlockGuessed && Run.Start.Block.Size.Y > 1)
      F.Level = Severity::Note;
    F.Subject = Seen.Array;
    F.Message = "reading '" + Seen.Array + "' races with a write by another " +
                (IsInWarp ? "lane: no __syncwarp()" : "warp: no __syncthreads()") + " lies between";
    F.Evidence = describeThreads(Seen) + " reads byte " + std::to_string(Seen.Offset) + ", which " +
                 (IsInWarp ? "lane " : "warp ") + std::to_string(Seen.OtherParty) + " writes at " +
                 Context.describe(Seen.Other);
    F.Advice = IsInWarp
                   ? "put __syncwarp() between the write and the read, or pass the values with "
                     "__shfl_down_sync; 'volatile' does not keep the lanes in step"
                   : "put __syncthreads() between the two, in a loop also before the next "
                     "turn's write";
    Context.relate(F, "written here", Seen.Other);
  };
  reportHazards(Context, {Hazard::RaceBetweenWarps, Hazard::RaceInWarp}, Describe);
}

} // namespace cudalint
