#include "analyzer/exec/device/Block.h"

#include "analyzer/exec/device/Warp.h"

#include <list>

namespace cudalint::exec {

/// Moves some of \p Waiting, which are all that have not ended, to \p Ready.
void Block::release(std::vector<Warp *> &Waiting, std::vector<Warp *> &Ready) {
  const auto PathOf = [](const Warp *W) -> const PathCondition & { return W->T.Now.Path; };
  const std::uint64_t Point = Waiting.front()->WaitsAt;
  // The hardware also pairs barriers at different places, where warps have jobs of their own.
  const bool Meet = llvm::all_of(Waiting, [&](const Warp *W) { return W->WaitsAt == Point; }) ||
                    (!HasSkippedBarriers && llvm::all_of(Waiting, [&](const Warp *W) {
                      return PathOf(W).Mask.isCertain() && PathOf(W).Parted.has(Provenance::Thread);
                    }));
  if (Meet) {
    Shared.meet();
    Initialized.meet();
    Ordered.meet(Point);
    for (Observer *Next : Observers)
      Next->onMeeting(Point);
    Ready = std::exchange(Waiting, {});
    return;
  }
  // The warps are apart because of a stand-in or of iterations that were left out, which says
  // nothing about the program. Those under a condition of their own catch up with the others.
  Shared.distrust();
  HasSkippedBarriers = true;
  const auto Behind = std::ranges::stable_partition(Waiting, [&](const Warp *W) {
    return !PathOf(W).Parted.has(Provenance::Thread | Provenance::Scattered);
  });
  const auto First = Behind.empty() ? Waiting.begin() : Behind.begin();
  Ready.assign(First, Waiting.end());
  Waiting.erase(First, Waiting.end());
  for (Warp *Next : Ready)
    Next->loseOrderAt(Next->WaitsAt);
}

void Block::signalled(const Warp &By, std::uint64_t Key) {
  // The lanes of a warp run their arms one after another here, and may overtake in truth.
  if (llvm::is_contained(Awaited, Key) && (By.T.Now.Active & Parked[By.Index]) != 0)
    Deadlock.reset();
}

void Block::noteDeadlock(llvm::ArrayRef<Warp *> Waiting) {
  // A barrier at which something has happened is likelier the cause than one behind it.
  const auto Rank = [&](const Warp *W) {
    const Barrier *Cause = W->Awaits ? &Gates[W->Awaits->Key] : nullptr;
    return !Cause ? 0 : Cause->Arrived == 0 ? 1 : Cause->Arrived < Cause->Expected ? 2 : 3;
  };
  if (!IsFaithful || !llvm::all_of(Waiting, [](const Warp *W) { return W->T.Now.Path.isLikely(); }))
    return;
  for (const Warp *Next : Waiting) {
    Parked[Next->Index] = Next->liveLanes() & ~Next->T.Now.Active;
    if (Next->Awaits)
      Awaited.push_back(Next->Awaits->Key);
  }
  const Warp *Stuck = *std::ranges::max_element(Waiting, {}, Rank);
  if (const std::optional<Wait> &Paused = Stuck->Awaits)
    Deadlock = {Paused->Site, Stuck->Index, Stuck->T.Now.Active, Gates[Paused->Key]};
}

/// Lets some of \p Waiting go on, of which one at least waits for a phase.
void Block::wake(std::vector<Warp *> &Waiting, std::vector<Warp *> &Ready) {
  const auto Move = [&](auto Goes) {
    const auto Going = std::ranges::stable_partition(
        Waiting, [&](const Warp *W) { return !W->Awaits || !Goes(*W->Awaits); });
    Ready.assign(Going.begin(), Going.end());
    Waiting.erase(Going.begin(), Going.end());
    return !Ready.empty();
  };
  if (Move([&](const Wait &Paused) { return Gates.isOver(Paused); }) ||
      Move([](const Wait &Paused) { return Paused.MayFail; }))
    return;
  noteDeadlock(Waiting);
  Gates.abandon();
  IsFaithful = false;
  Move([](const Wait &) { return true; });
}

std::uint64_t Block::run() {
  const unsigned Count = Chosen.OnlyWarp ? 1 : gpu::warpsIn(Bound.Start.Block.Size);
  if (Count < gpu::warpsIn(Bound.Start.Block.Size)) {
    Shared.abandon();
    Gates.abandon();
    Initialized.doubtAll(0);
  }
  IsFaithful = Bound.Start.Block.provenance().isCertain() && !Chosen.TakesJumps;
  std::list<Warp> Warps;
  std::vector<Warp *> Ready;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Warp &Next = Warps.emplace_back(*this, Chosen.OnlyWarp.value_or(Index));
    Next.T.MaxSteps = Chosen.MaxSteps;
    if (Chosen.IsDeep)
      Next.T.ScarceSteps = tuning::DeepSteps / std::max(Count, 8U);
    else if (Chosen.IsTimed)
      Next.T.ScarceSteps = Chosen.ScarceSteps;
    else if (Index != 0 || Chosen.IsExtra)
      Next.T.ScarceSteps = tuning::OtherWarpsSteps / std::max(Count - 1, 4U);
    Ready.push_back(&Next);
  }

  std::vector<Warp *> Waiting;
  while (!Ready.empty()) {
    for (Warp *Next : std::exchange(Ready, {})) {
      Next->T.resume();
      if (!Next->T.hasEnded())
        Waiting.push_back(Next);
    }
    std::ranges::sort(Waiting, {}, &Warp::Index);
    if (llvm::any_of(Waiting, [](const Warp *W) { return W->Awaits.has_value(); }))
      wake(Waiting, Ready);
    else if (!Waiting.empty())
      release(Waiting, Ready);
  }
  assert(Waiting.empty() && "each round lets some warp go on");
  Initialized.meet();
  for (const Warp &Next : Warps)
    if (Deadlock && Deadlock->Warp == Next.Index && !MeetsOtherBlocks)
      Next.emit(&Observer::onDeadlock, *Deadlock);
  for (Observer *Next : Observers)
    Next->endBlock(*this);
  std::uint64_t Steps = 0;
  for (const Warp &Next : Warps)
    Steps += Next.T.Clock;
  return Steps;
}

} // namespace cudalint::exec
