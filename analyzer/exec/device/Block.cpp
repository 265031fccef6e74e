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
}

std::uint64_t Block::run() {
  const unsigned Count = Chosen.OnlyWarp ? 1 : gpu::warpsIn(Bound.Start.Block.Size);
  if (Count < gpu::warpsIn(Bound.Start.Block.Size))
    Shared.abandon();
  std::list<Warp> Warps;
  std::vector<Warp *> Ready;
  for (unsigned Index = 0; Index < Count; ++Index) {
    Warp &Next = Warps.emplace_back(*this, Chosen.OnlyWarp.value_or(Index));
    if (Index != 0 || Chosen.IsExtra)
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
    if (!Waiting.empty())
      release(Waiting, Ready);
  }
  assert(Waiting.empty() && "each round lets some warp go on");
  for (Observer *Next : Observers)
    Next->endBlock();
  std::uint64_t Steps = 0;
  for (const Warp &Next : Warps)
    Steps += Next.T.Clock;
  return Steps;
}

} // namespace cudalint::exec
