// Observes how the lanes of a warp part at branches and loops, and what the idle ones could do.

#include "analyzer/observe/Observers.h"

namespace cudalint::observe {

using exec::Arm;
using gpu::lanesOf;
using gpu::WarpSize;

namespace {

/// A leader or a prefix of each row, as in `threadIdx.x < 4`, is a run too.
bool isOneRunPerRow(LaneMask Lanes, LaneMask Among, unsigned FirstRank, unsigned RowLength) {
  bool HasEnded = false;
  bool HasBegun = false;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (RowLength > 1 && (FirstRank + Lane) % RowLength == 0)
      HasBegun = HasEnded = false;
    if (gpu::hasLane(Lanes, Lane) && HasEnded)
      return false;
    HasBegun |= gpu::hasLane(Lanes, Lane);
    HasEnded |= HasBegun && gpu::hasLane(Among & ~Lanes, Lane);
  }
  return true;
}

class Divergence : public Observer {
public:
  using Observer::Observer;

  void onBranch(const Warp &W, const exec::BranchEvent &Event) override;
  void onLoop(const Warp &W, const exec::LoopEvent &Event) override;

private:
  bool admits(const Warp &W, ir::SiteId Site) {
    return !W.T.frame().Charged && Sample.admits(W, Site);
  }

  /// Counts an execution.
  BranchFact &factFor(const Warp &W, ir::SiteId Site, BranchKind Kind) {
    BranchFact &Fact =
        Result.Branches.insert({Site, {Site, Notes.Code.Sites[Site].Text, Kind}}).first->second;
    Fact.IsInConstexpr = W.T.frame().IsInConstexpr;
    Fact.Executions += W.weight();
    return Fact;
  }

  FairSample Sample;
};

void Divergence::onBranch(const Warp &W, const exec::BranchEvent &Event) {
  if (!admits(W, Event.Op.Site))
    return;
  const double Weight = W.weight();
  BranchFact &Fact = factFor(W, Event.Op.Site,
                             Event.Op.Code == ir::Opcode::If ? BranchKind::If : BranchKind::Switch);
  Fact.TestCost += Event.TestCost * W.Owner.Chosen.Share;
  llvm::SmallVector<Arm, 4> Taken;
  llvm::copy_if(Event.Arms, std::back_inserter(Taken), [](const Arm &A) { return A.Lanes != 0; });
  if (Taken.size() < 2)
    return;

  LaneMask Entered = 0;
  for (const Arm &A : Taken)
    Entered |= A.Lanes;
  double Cost = 0;
  double Longest = 0;
  unsigned Runs = 0;
  for (const Arm &A : Taken) {
    Cost += A.Cost;
    Longest = std::max(Longest, A.Cost);
    Fact.IdleCost += Weight * A.Cost * gpu::laneCount(Entered & ~A.Lanes) / gpu::laneCount(Entered);
    Runs += isOneRunPerRow(A.Lanes, Entered, W.Index * WarpSize, Result.Start.Block.Size.X) ? 1 : 0;
  }
  Fact.From |= Event.From;
  Fact.Splits += Weight;
  // One run in the middle of the warp leaves the other arm two.
  if (Runs + 1 < Taken.size()) {
    Fact.Interleaved += Weight;
    Fact.Densities |= gpu::laneBit(gpu::laneCount(Taken[0].Lanes));
  }
  Fact.Cost += Weight * Cost;
  Fact.LesserCost += Weight * (Cost - Longest);
  Fact.OwnCall = Fact.OwnCall ? Fact.OwnCall : W.T.frame().OwnCall;
  if (Fact.Arms.empty())
    for (const Arm &A : Taken)
      Fact.Arms.push_back(A.Lanes);
}

void Divergence::onLoop(const Warp &W, const exec::LoopEvent &Event) {
  if (!Event.IsRolled || Event.IsThin || !admits(W, Event.Site))
    return;
  const double Weight = W.weight();
  BranchFact &Fact = factFor(W, Event.Site, BranchKind::Loop);
  double Most = 0;
  double Mean = 0;
  for (const unsigned Lane : lanesOf(Event.Entered)) {
    Most = std::max<double>(Most, Event.Trips[Lane]);
    Mean += static_cast<double>(Event.Trips[Lane]) / gpu::laneCount(Event.Entered);
  }
  Result.MostTurns = std::max(Result.MostTurns, Most * W.T.Weight);
  // A strided loop's tail differs by one iteration.
  if (Mean >= tuning::EvenTrips * Most || Most - Mean <= 1)
    return;
  if (Fact.Splits == 0) {
    Fact.Trips = Event.Trips;
    Fact.Entered = Event.Entered;
    Fact.OwnCall = W.T.frame().OwnCall;
  }
  Fact.From |= Event.From;
  Fact.Splits += Weight;
  Fact.Cost += Weight * Event.IterationCost * Most;
  Fact.IdleCost += Weight * Event.IterationCost * (Most - Mean);
}

} // namespace

std::unique_ptr<Observer> observeDivergence(Notebook &Notes) {
  return std::make_unique<Divergence>(Notes);
}

} // namespace cudalint::observe
