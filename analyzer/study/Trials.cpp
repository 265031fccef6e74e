#include "analyzer/study/Trials.h"

#include "analyzer/observe/Observers.h"
#include "analyzer/study/Sampling.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace cudalint::study {

using gpu::Dim3;
using observe::SkippedArm;

namespace {

constexpr Dim3 First{0, 0, 0};

class TrialRunner {
public:
  TrialRunner(exec::Program &World, observe::Trial &Result, observe::Topics Wanted)
      : Result(Result), Bound(World, Result.Start, Result.Case), Notes(World, Result),
        Observers(makeObservers(Notes, Wanted)), Grid(Result.Start.Grid.Size),
        Warps(gpu::warpsIn(Result.Start.Block.Size)),
        IsGridCertain(Result.Start.Grid.provenance().isCertain()) {
    for (const auto &Next : Observers)
      Listeners.push_back(Next.get());
    if ((Wanted & observe::topic::Races) != 0)
      JumpRaces = observeRaces(Notes);
  }

  void run() {
    const Dim3 Inner = innerBlockOf(Grid);
    const double Others = Inner == First ? 0
                                         : std::clamp(static_cast<double>(Grid.volume()) - 1, 1.0,
                                                      tuning::MaxInnerBlocks);
    const double Share = 1 / (Others + 1) / Warps;
    const std::uint64_t Steps = runBlock({Inner, std::nullopt, Share * std::max(Others, 1.0)});
    const bool CanAfford = Steps <= tuning::ExtraBlockSteps;
    if (HasOpenJump && JumpRaces)
      exec::Block(Bound, devicePolicy(), {.Index = Inner, .TakesJumps = true}, {JumpRaces.get()})
          .run();
    runNeighbours(Inner);
    if (Inner != First) {
      // One warp stands for the first block, unless it needs what the others pass it.
      const bool IsWhole = Warps == 1 || (PassesValues && CanAfford);
      runBlock(
          {First, IsWhole ? std::nullopt : std::optional(0U), Share, true, /*IsExtra=*/!CanAfford});
      if (!IsWhole && (Notes.WantsFirstBlock || (CanAfford && hasSkippedArms())))
        runExtra(First, std::nullopt);
    }
    // The largest indices are in the last block, and so are the threads that a guard turns away.
    if (const Dim3 Last{Grid.X - 1, Grid.Y - 1, Grid.Z - 1};
        Last != Inner && (IsGridCertain || hasSkippedArms() || Notes.WantsGridEnd)) {
      const bool WantsAll = Notes.WantsLastBlock || hasSkippedArms();
      runExtra(Last, WantsAll && CanAfford ? std::nullopt : std::optional(Warps - 1));
      if (Notes.WantsLastBlock && !CanAfford && Warps > 1)
        Result.omit({Notes.Code.Functions[Result.Start.Kernel].Site,
                     "the kernel is too long to run all warps of the grid's last block",
                     observe::topic::Barriers | observe::topic::Masks});
    }
    if (IsGridCertain && WholeBlocks >= Grid.volume())
      std::erase_if(Result.SkippedArms,
                    [](const auto &Entry) { return Entry.second.Why == SkippedArm::InOtherBlock; });
    for (const auto &Next : Observers)
      Next->finish();
    if (JumpRaces)
      JumpRaces->finish();
    Result.finish();
  }

private:
  bool hasSkippedArms() const {
    return llvm::any_of(Result.SkippedArms, [](const auto &Entry) {
      return Entry.second.Why != SkippedArm::InOtherIteration;
    });
  }

  /// An address may leave out one axis of the grid, which only a step along that axis shows.
  void runNeighbours(Dim3 Of) {
    std::vector<exec::Observer *> Wanting;
    for (const auto &Next : Observers)
      if (Next->wantsNeighbours())
        Wanting.push_back(Next.get());
    const auto Beside = [](unsigned Index) { return Index == 0 ? 1 : Index - 1; };
    for (const Dim3 Index : {Dim3{Beside(Of.X), Of.Y, Of.Z}, Dim3{Of.X, Beside(Of.Y), Of.Z},
                             Dim3{Of.X, Of.Y, Beside(Of.Z)}})
      if (!Wanting.empty() && Index.X < Grid.X && Index.Y < Grid.Y && Index.Z < Grid.Z)
        exec::Block(Bound, devicePolicy(), {.Index = Index, .OnlyWarp = 0, .IsExtra = true},
                    Wanting)
            .run();
  }

  void runExtra(Dim3 Index, std::optional<unsigned> OnlyWarp) {
    runBlock({Index, OnlyWarp,
              1 / std::min(static_cast<double>(Grid.volume()), tuning::MaxInnerBlocks + 1) / Warps,
              true, /*IsExtra=*/true});
  }

  std::uint64_t runBlock(exec::BlockChoice Chosen) {
    Chosen.Exists = IsGridCertain || Chosen.Index == First;
    WholeBlocks += !Chosen.OnlyWarp || Warps == 1 ? 1 : 0;
    exec::Block Running(Bound, devicePolicy(), Chosen, Listeners);
    const std::uint64_t Steps = Running.run();
    Result.Steps += Steps;
    PassesValues |= Running.PassesValues;
    HasOpenJump |= Running.HasOpenJump;
    if (Result.Children.empty())
      Result.Children = std::move(Running.Children);
    return Steps;
  }

  observe::Trial &Result;
  const exec::BoundLaunch Bound;
  observe::Notebook Notes;
  const std::vector<std::unique_ptr<observe::Observer>> Observers;
  std::vector<exec::Observer *> Listeners;
  const Dim3 Grid;
  const unsigned Warps;
  const bool IsGridCertain;
  unsigned WholeBlocks = 0;
  bool PassesValues = false, HasOpenJump = false;
  std::unique_ptr<observe::Observer> JumpRaces; ///< For the run that takes jumps.
};

} // namespace

Dim3 innerBlockOf(Dim3 Grid) {
  return {std::min(Grid.X / 3, tuning::MaxInnerBlock.X),
          std::min(Grid.Y / 2, tuning::MaxInnerBlock.Y),
          std::min(Grid.Z / 2, tuning::MaxInnerBlock.Z)};
}

observe::Trial runTrial(exec::Program &World, const exec::Launch &Start, exec::Scenario Case,
                        observe::Topics Wanted) {
  observe::Trial Result{Start, Case};
  TrialRunner(World, Result, Wanted).run();
  return Result;
}

observe::Trial runDeepTrial(exec::Program &World, const exec::Launch &Start,
                            observe::Topics Wanted) {
  observe::Trial Result{.Start = Start, .IsDeep = true};
  const exec::BoundLaunch Bound(World, Result.Start, Result.Case);
  observe::Notebook Notes(World, Result);
  const auto Observers = makeObservers(Notes, Wanted);
  // A grid that is guessed may well reach beyond sizes that are small.
  exec::Block(Bound, deepPolicy(),
              {.Index = Start.Site ? innerBlockOf(Start.Grid.Size) : First, .IsDeep = true},
              llvm::map_to_vector(Observers,
                                  [](const auto &Next) -> exec::Observer * { return Next.get(); }))
      .run();
  for (const auto &Next : Observers)
    Next->finish();
  Result.finish();
  return Result;
}

} // namespace cudalint::study
