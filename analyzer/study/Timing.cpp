#include "analyzer/study/Timing.h"

#include "analyzer/observe/Timing.h"
#include "analyzer/study/Trials.h"

#include <llvm/ADT/Sequence.h>

#include <cmath>
#include <ranges>

namespace cudalint::study {

using gpu::Dim3;

namespace {

/// The \p Index th of \p Count blocks, which lie evenly along each axis and on no diagonal. The
/// first is near the middle.
Dim3 sampledBlock(Dim3 Grid, unsigned Index, unsigned Count) {
  const auto Along = [&](unsigned Axis, unsigned Stride) {
    const unsigned Slice = (Count / 2 + Index * Stride) % Count;
    // Off the middle of its slice, or a grid of a power of two would always give a round index.
    return static_cast<unsigned>((Slice + 0.45 - 0.07 * Axis) * Grid[Axis] / Count);
  };
  const unsigned Other = Count > 2 ? Count - 1 : 1;
  return {Along(0, 1), Along(1, Count % 2 != 0 ? 2 : Other), Along(2, Other)};
}

struct Activity : exec::Observer {
  void onAccess(const exec::Warp & /*W*/, const exec::AccessEvent &Event) override {
    IsSeen |= Event.First.space() == exec::Space::Global;
  }
  bool IsSeen = false;
};

/// A grid may be so much larger than its work that all the samples would miss that. This gives the
/// corner at its start whose blocks then work, and else all of \p Grid.
Dim3 workingPart(Dim3 Grid, llvm::function_ref<bool(Dim3)> Works) {
  if (llvm::any_of(
          llvm::seq(tuning::TimedBlocks),
          [&](unsigned Index) { return Works(sampledBlock(Grid, Index, tuning::TimedBlocks)); }) ||
      !Works({0, 0, 0}))
    return Grid;
  const auto Side = [&](unsigned Dim3::*Axis) {
    return *std::ranges::partition_point(std::views::iota(1U, Grid.*Axis + 1), [&](unsigned Place) {
      Dim3 Index{0, 0, 0};
      Index.*Axis = Place;
      return Place < Grid.*Axis && Works(Index);
    });
  };
  return {Side(&Dim3::X), Side(&Dim3::Y), Side(&Dim3::Z)};
}

/// A grid that is not known is taken to be large, along the axes that make a difference.
Dim3 supposedGrid(const exec::Launch &Start, const gpu::Card &Gpu, const observe::Timing &Clock) {
  std::array<unsigned, 3> Sides{};
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Sides[Axis] = Start.Grid.From[Axis].isKnown() ? Start.Grid.Size[Axis]
                  : Clock.differsAlong(Axis) ? std::max(Start.Grid.Size[Axis], tuning::UnknownSide)
                                             : 1;
  const double Wanted =
      tuning::UnknownWaves * Gpu.Multiprocessors * Gpu.Arch.Warps / gpu::warpsIn(Start.Block.Size);
  const auto Open = llvm::find_if_not(Start.Grid.From, std::mem_fn(&exec::Provenance::isKnown)) -
                    Start.Grid.From.begin();
  Sides[Open] *= static_cast<unsigned>(std::ceil(Wanted / Sides[0] / Sides[1] / Sides[2]));
  return {Sides[0], Sides[1], Sides[2]};
}

} // namespace

observe::Trial timeLaunch(exec::Program &World, const exec::Launch &Start, TimingEffort Effort,
                          Sizes Unknown) {
  observe::Trial Result{Start};
  const exec::BoundLaunch Bound(World, Result.Start, Result.Case);
  observe::Notebook Notes(World, Result);
  const auto Observers = makeObservers(Notes, observe::topic::Costs);
  observe::Timing Clock(Notes);
  std::vector<exec::Observer *> Listeners{&Clock};
  for (const auto &Next : Observers)
    Listeners.push_back(Next.get());
  // Of a long kernel, two warps of one block are run, and one of its neighbour.
  const unsigned WarpSteps = std::min(Effort.Steps / 3, tuning::ScarceSteps);
  const auto Run = [&](Dim3 Index, std::optional<unsigned> Warp, double Share,
                       llvm::ArrayRef<exec::Observer *> Heard) {
    return exec::Block(Bound, timingPolicy(Unknown),
                       {.Index = Index,
                        .OnlyWarp = Warp,
                        .Share = Share,
                        .IsTimed = true,
                        .ScarceSteps = WarpSteps},
                       Heard)
        .run();
  };

  // The steps of a block's first warp, if they are no more than Most.
  const auto Probe = [&](Dim3 Index, unsigned Most, llvm::ArrayRef<exec::Observer *> Heard) {
    return exec::Block(Bound, timingPolicy(Unknown),
                       {.Index = Index, .OnlyWarp = 0, .IsTimed = true, .MaxSteps = Most}, Heard)
        .run();
  };
  const auto Works = [&](Dim3 Index) {
    Activity Touches;
    return Probe(Index, tuning::GuardSteps, {&Touches}) > tuning::GuardSteps || Touches.IsSeen;
  };

  const bool IsKnown = Start.Grid.provenance().isKnown();
  const Dim3 Grid = IsKnown ? workingPart(Start.Grid.Size, Works) : Start.Grid.Size;
  const unsigned Warps = gpu::warpsIn(Start.Block.Size);
  const std::uint64_t BlockSteps =
      Effort.EarlierSteps > Effort.Steps
          ? Effort.EarlierSteps
          : Warps * Probe(IsKnown ? sampledBlock(Grid, 0, 1) : innerBlockOf(Grid),
                          Effort.Steps / Warps, {});
  const bool IsWhole = BlockSteps <= Effort.Steps || Warps <= 2;
  const auto Count = static_cast<unsigned>(std::clamp<std::uint64_t>(
      Effort.Steps / BlockSteps, 1,
      IsKnown ? std::min<std::uint64_t>(Grid.volume(), tuning::TimedBlocks) : 1));
  for (unsigned Sample = 0; Sample < Count; ++Sample) {
    const Dim3 Index = IsKnown ? sampledBlock(Grid, Sample, Count) : innerBlockOf(Grid);
    const double Share = 1.0 / Count / Warps;
    Clock.beginBlock();
    Run(Index, IsWhole ? std::nullopt : std::optional(0U), Share, Listeners);
    // The second warp shows what one adds to the lines that the block has.
    if (!IsWhole)
      Run(Index, 1, Share * (Warps - 1), Listeners);
    for (unsigned Axis = 0; Axis < 3 && Sample == 0; ++Axis) {
      if (Grid[Axis] == 1 && Start.Grid.From[Axis].isKnown())
        continue;
      Dim3 Beside = Index;
      unsigned &Place = Axis == 0 ? Beside.X : Axis == 1 ? Beside.Y : Beside.Z;
      Place = Place == 0 ? 1 : Place - 1;
      Clock.beginNeighbour(Axis);
      Run(Beside, 0, 1, {&Clock});
    }
  }
  for (const auto &Next : Observers)
    Next->finish();
  Clock.finish(IsKnown ? Grid : supposedGrid(Start, World.Given.Gpu, Clock), Effort.Registers);
  Result.Load.IdleBlocks = static_cast<double>(Start.Grid.Size.volume() - Grid.volume());
  Result.finish();
  return Result;
}

} // namespace cudalint::study
