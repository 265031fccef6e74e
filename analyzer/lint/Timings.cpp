#include "analyzer/lint/Timings.h"

#include "analyzer/gpu/Access.h"
#include "analyzer/study/Timing.h"
#include "analyzer/tuning/Tuning.h"

namespace cudalint {

using exec::Provenance;

const observe::Trial &Timings::of(const observe::Trial &Run, study::Sizes Unknown) {
  const auto [Entry, IsNew] = Timed.try_emplace({&Run, Unknown});
  if (IsNew) {
    const Resources *Real = Compiled.find(Map[Run.Start.Kernel]);
    Entry->second = study::timeLaunch(World, Run.Start,
                                      {Steps, Run.Steps, Real ? Real->Registers : 0}, Unknown);
    if (Real)
      Entry->second.Load.PerWarp += spillCost(*Real, Entry->second);
  }
  return Entry->second;
}

bool Timings::isCounted(const observe::Trial &Run) {
  return Run.Start.IsCountKnown && Run.Start.Grid.provenance().isKnown() && isSized(of(Run));
}

double Timings::total() {
  if (!Total) {
    double Sum = 0;
    for (const study::KernelStudy &Next : Studied.Kernels)
      for (const study::LaunchStudy &Launched : Next.Launches)
        Sum += isCounted(Launched.main()) ? totalOf(Launched.main()) : 0;
    Total = Sum;
  }
  return *Total;
}

double Timings::shareOf(ir::FunctionId Kernel) {
  const auto [Entry, IsNew] = Shares.try_emplace(Map[Kernel]->getLocation());
  if (IsNew)
    Entry->second = findShare(Kernel);
  return Entry->second;
}

double Timings::findShare(ir::FunctionId Kernel) {
  const auto IsOwn = [&](const study::KernelStudy &Next) {
    return areOneText(Next.Kernel, Kernel);
  };
  std::vector<const observe::Trial *> Runs;
  for (const study::KernelStudy &Next : llvm::make_filter_range(Studied.Kernels, IsOwn)) {
    if (Next.Gap)
      return 1;
    for (const study::LaunchStudy &Launched : Next.Launches)
      Runs.push_back(&Launched.main());
  }
  if (!llvm::all_of(Runs, [&](const observe::Trial *Run) { return isCounted(*Run); })) {
    double Most = 0;
    for (const observe::Trial *Run : Runs)
      if (Most = std::max(Most, shareAmongCompanions(*Run)); Most >= 1)
        break;
    return Most;
  }
  double Own = 0;
  for (const observe::Trial *Run : Runs)
    Own += totalOf(*Run);
  return Own > 0 ? Own / total() : 1;
}

double Timings::shareAmongCompanions(const observe::Trial &Run) {
  const exec::Launch &Own = Run.Start;
  const Provenance Size = Own.Grid.provenance();
  if (Own.Occasion == 0 || Own.IsFromDevice || Size.unknowns().empty())
    return 1;
  double Others = 0;
  for (const study::KernelStudy &Next : Studied.Kernels)
    for (const study::LaunchStudy &Launched : Next.Launches) {
      const observe::Trial &Other = Launched.main();
      if (Other.Start.Occasion != Own.Occasion || Other.Start.IsFromDevice ||
          areOneText(Next.Kernel, Own.Kernel) ||
          !std::ranges::is_permutation(Other.Start.Grid.provenance().unknowns(), Size.unknowns()))
        continue;
      const double Repeats = Other.Start.Count / std::max(Own.Count, 1.0);
      const auto [Time, IsNew] = CompanionTimes.try_emplace(&Other);
      if (IsNew)
        Time->second = atStandIns(of(Other, study::Sizes::Modest));
      Others += Time->second *
                (Other.Start.IsCountKnown ? Repeats : std::min<double>(Repeats, tuning::DataTrips));
    }
  return Others > 0 ? 1 / (1 + Others / atStandIns(of(Run))) : 1;
}

double Timings::atStandIns(const observe::Trial &Timed) const {
  return microseconds(Timed.Load) / Timed.Load.Blocks *
         static_cast<double>(Timed.Start.Grid.Size.volume());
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
