#include "analyzer/lint/Timings.h"

#include "analyzer/gpu/Access.h"
#include "analyzer/study/Timing.h"

namespace cudalint {

using exec::Provenance;

const observe::Trial &Timings::of(const observe::Trial &Run) {
  const auto [Entry, IsNew] = Timed.try_emplace(&Run);
  if (IsNew) {
    const Resources *Real = Compiled.find(Map[Run.Start.Kernel]);
    Entry->second =
        study::timeLaunch(World, Run.Start, {Steps, Run.Steps, Real ? Real->Registers : 0});
    if (Real)
      Entry->second.Load.PerWarp += spillCost(*Real, Entry->second);
  }
  return Entry->second;
}

double Timings::shareOf(ir::FunctionId Kernel) {
  const auto IsCounted = [&](const observe::Trial &Run) {
    return Run.Start.IsCountKnown && Run.Start.Grid.provenance().isKnown() && isSized(of(Run));
  };
  const auto IsOwn = [&](const study::KernelStudy &Next) {
    return Map[Next.Kernel]->getLocation() == Map[Kernel]->getLocation();
  };
  for (const study::KernelStudy &Next : llvm::make_filter_range(Studied.Kernels, IsOwn))
    if (Next.Gap || llvm::any_of(Next.Launches, [&](const study::LaunchStudy &Launched) {
          return !IsCounted(Launched.main());
        }))
      return 1;
  double Own = 0, All = 0;
  for (const study::KernelStudy &Next : Studied.Kernels)
    for (const study::LaunchStudy &Launched : Next.Launches)
      if (const observe::Trial &Run = Launched.main(); IsCounted(Run)) {
        const double Time = Run.Start.Count * microseconds(of(Run).Load);
        All += Time;
        Own += IsOwn(Next) ? Time : 0;
      }
  return Own > 0 ? Own / All : 1;
}

gpu::Work spillCost(const Resources &Real, const observe::Trial &Timed) {
  // ptxas counts each instruction once. Half of them are taken to be in the busiest loop, and a
  // spilled word is a line for the warp.
  const double Turns = (1 + Timed.MostTurns) / 2 / gpu::BankBytes;
  const double Words = (Real.SpillStoreBytes + Real.SpillLoadBytes) * Turns;
  return {.Instructions = Words,
          .CachePasses = Words,
          .StoreSectors = Real.SpillStoreBytes * Turns * gpu::LineBytes / gpu::SectorBytes};
}

bool isSized(const observe::Trial &Timed) {
  const auto IsOpen = [](const Provenance &From) {
    return !From.isKnown() && !From.unknowns().empty() && !From.has(Provenance::Data);
  };
  const exec::Launch &Start = Timed.Start;
  return Start.Site && !Start.IsBlockGuessed && Start.Grid.provenance().isKnown() &&
         Start.Block.provenance().isKnown() &&
         llvm::none_of(llvm::make_second_range(Timed.GuessedLoops), IsOpen);
}

} // namespace cudalint
