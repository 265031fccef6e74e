#include "analyzer/exec/Loops.h"

#include "analyzer/exec/Branches.h"
#include "analyzer/exec/Induction.h"
#include "analyzer/exec/Interpreter.h"
#include "analyzer/exec/Memory.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace cudalint::exec {
namespace {

/// One execution of a loop.
class LoopRun {
public:
  LoopRun(Thread &T, const ir::Op &Op)
      : T(T), Op(Op), Loop(T.frame().Code.Loops[Op.Index]), Entered(T.Now.Active),
        OuterCopy(mix(T.Copy, Op.Site.key())), OuterIterations(mix(T.Iterations, Op.Site.key())) {}

  Task run();

private:
  void number(unsigned Iteration);
  Task test(unsigned Iteration, State &Leavers);
  Task iterate(State &Leavers);
  void noteConstants();
  void restoreConstants();
  void markCarried(Stamp Since);
  void planRest(Stamp Since);
  Task extrapolate(unsigned Iteration);
  Task cut(unsigned Iteration, Stamp Since);
  bool wantsLastIteration();
  Task runLastIteration(const std::vector<Counter> &Counters);
  void markResults();
  void report(bool IsThin);

  bool synchronizes() const { return Loop.Body.HasBarrier || T.LastBarrier > Start; }
  bool hasUnrunCode() const { return T.LastUnrun > Start; }
  /// Warps that wait for each other in a loop must run the same iterations of it.
  unsigned agreed(unsigned Question, unsigned Choice) {
    return synchronizes() ? T.Side.agree(mix(mix(OuterIterations, OuterCopy), Question), Choice)
                          : Choice;
  }

  Thread &T;
  const ir::Op &Op;
  const ir::Loop &Loop;
  const LaneMask Entered;
  const bool IsNested = !T.IsWeightKnown;
  const std::uint64_t OuterCopy, OuterIterations;
  Stamp Start = 0;
  TripCount Count;
  Unrolling Unrolled;
  IterationBudget Budget{tuning::OpenIterations};
  Provenance From; ///< Of the tests so far.
  bool SplitsOnData = false, IsCut = false;
  std::array<unsigned, WarpSize> Trips{};
  double FirstCost = 0;
  std::array<Value, 3> Gaps; ///< To the bound, before the first iterations.
  bool IsExtrapolated = false;
  double OuterWeight = 1, Represented = 0; ///< The iterations that those so far stand for.
  /// The variables that a rolled loop writes and that are constants at its start, by their slots.
  std::vector<std::pair<unsigned, Cell>> Constants;
};

void LoopRun::number(unsigned Iteration) {
  if (T.Is.IsOptimized)
    T.Copy = mix(OuterCopy, Unrolled.IsFull ? Iteration : Iteration % Unrolled.Copies);
  T.Iterations = mix(OuterIterations, Iteration);
  T.Position.back().Iteration = Iteration;
}

/// Moves the lanes that fail the condition to \p Leavers.
Task LoopRun::test(unsigned Iteration, State &Leavers) {
  const LaneMask Likely = T.Now.Path.Likely;
  const unsigned Doubt = T.Now.Path.Doubt;
  const std::uint32_t Against = T.Now.Path.Against;
  const LaneMask Tested = T.Now.Active;
  const Stamp Polled = T.LastPolledTest;
  Fork Sides;
  {
    // The copies of a body share one test.
    const llvm::SaveAndRestore Timer(T.Timer,
                                     Iteration % Unrolled.Overlap == 0 ? T.Timer : nullptr);
    co_await fork(T, Op.Regions[ir::Condition], Sides);
  }
  T.IsWeightKnown &= Sides.From.isKnown();
  // A loop with a barrier in it waits for no flag.
  T.LastPolledTest = Loop.Body.HasBarrier ? Polled : T.LastPolledTest;
  From |= Sides.From;
  if (!Count.IsLinear && (!Sides.IsConstant || Iteration >= Unrolled.OpenIterations))
    Unrolled.IsFull = false;
  if (Sides.Truth == 0 && Iteration < tuning::LeastIterations && Loop.Body.HasBarrier &&
      isOnSharedData(Sides) && T.Side.takesJump())
    Sides.Truth = Tested;
  if (Sides.From.has(Provenance::Scattered)) {
    SplitsOnData |= Sides.Truth != 0 && Sides.Truth != Tested;
  } else if (Sides.Truth != 0 || Iteration > 0) {
    // The stand-ins decide when to stop, but the body is run once even against them.
    Sides.Then.Active &= Sides.Truth;
    Sides.Else.Active &= ~Sides.Truth;
    Sides.Then.Path.Likely = Sides.Else.Path.Likely = Likely;
    Sides.Then.Path.Doubt = Sides.Else.Path.Doubt = Doubt;
    Sides.Then.Path.Against = Sides.Else.Path.Against = Against;
  }
  Leavers.join(std::move(Sides.Else), T.joinRules(Sides.From));
  T.Now = std::move(Sides.Then);
  if (Iteration != 0)
    co_return;
  if (!T.Now.isLive())
    T.skipCode(Sides.From, Sides.IsConstant);
  if (const ir::SiteId Guarded = Op.Regions[ir::Body].Guarded;
      Guarded && !T.frame().Charged && !Sides.IsConstant)
    T.Side.passedArm({Guarded, T.Now.isLive(), false, Sides.From});
}

Task LoopRun::iterate(State &Leavers) {
  Frame &Current = T.frame();
  State Continued;
  const llvm::SaveAndRestore BreakTarget(Current.Broken, &Leavers);
  const llvm::SaveAndRestore ContinueTarget(Current.Continued, &Continued);
  const llvm::SaveAndRestore Continues(Current.Ahead.Continues, 0U);
  const PathCondition Before = T.Now.Path;
  const unsigned Jumps = T.jumps();
  co_await exec::run(T, Op.Regions[ir::Body].Ops);
  const JoinRules Rules = T.joinRules(Continued.Path.Mask);
  T.Now.join(std::move(Continued), Rules);
  Current.Ahead.Count -= Current.Ahead.Continues;
  if (T.jumps() == Jumps)
    T.Now.Path = Before;
  co_await exec::run(T, Op.Regions[ir::Step].Ops);
}

void LoopRun::noteConstants() {
  for (const unsigned Written : Loop.Written) {
    const unsigned Slot = T.frame().FirstSlot + Written;
    if (const Contents *Held = T.Now.Locals.find(Slot); Held && Held->Cells.size() == 1 &&
                                                        Held->Cells.front().Held.isConstant() &&
                                                        Held->Cells.front().Type.isInteger())
      Constants.emplace_back(Slot, Held->Cells.front());
  }
}

/// The compiler sees that a variable is still a constant if each iteration leaves it as it found
/// it, such as the index of a double buffer that is flipped twice.
void LoopRun::restoreConstants() {
  llvm::erase_if(Constants, [&](const std::pair<unsigned, Cell> &Entry) {
    const auto &[Slot, First] = Entry;
    const Contents *Held = T.Now.Locals.find(Slot);
    const Cell *Now = Held && Held->Cells.size() == 1 ? &Held->Cells.front() : nullptr;
    if (!Now || Now->Changed == First.Changed || !Now->Held.isConstant() ||
        Now->Held.Bits[0] != First.Held.Bits[0] || T.LastRunTimeSkip > Start)
      return true;
    T.Now.Locals.amend(Slot)->Cells.front() = First;
    return false;
  });
}

/// What an iteration of a rolled loop has changed is a run-time value in the next.
void LoopRun::markCarried(Stamp Since) {
  restoreConstants();
  demote(T, Since, Provenance::Carried);
  if (!Loop.HasStep && Loop.HasCondition)
    T.Now.revise(Since, [](Cell &C, Contents &Owner) {
      if (Owner.Cells.size() == 1 && C.Type.isInteger() && !C.Held.isConstant())
        C.Held.From.add(Provenance::Counter);
    });
}

void LoopRun::planRest(Stamp Since) {
  const LoopSample Sample{Loop,
                          Count,
                          Unrolled.IsFull,
                          (From | Count.From).has(Provenance::Scattered),
                          IsNested,
                          T.isShortOfSteps() || T.Late != 0};
  const Sampler &Sampled = T.Rules.Sampled;
  Budget = Sampled.budget(Sample, agreed(0, Sampled.affordable(Sample, T.Clock - Since)));
  T.Weight *= Budget.Weight;
  // A sample has to hold one group of them at least.
  if (Budget.Weight > 1)
    Unrolled.Overlap = std::min(Unrolled.Overlap, std::bit_floor(Budget.Iterations - 1));
}

Task LoopRun::extrapolate(unsigned Iteration) {
  co_await measureGap(T, Op, Gaps[Iteration]);
  if (Iteration + 1 < Gaps.size())
    co_return;
  const TripCount Seen = tripsByGaps(T, Op, Gaps);
  const unsigned Sampled =
      std::clamp(Budget.Iterations, Iteration + 1, Iteration + tuning::SampledIterations);
  if (!Seen.IsLinear || Seen.From.has(Provenance::Scattered) || Seen.Most <= Budget.Iterations ||
      Seen.Most <= Sampled)
    co_return;
  IsExtrapolated = true;
  Budget.Iterations = Sampled;
  Unrolled.Overlap = std::min(T.Rules.Compiled.unroll(Loop, Seen).Overlap, tuning::Round);
  T.Weight = OuterWeight * (Seen.Most - Iteration) / (Sampled - Iteration);
}

bool LoopRun::wantsLastIteration() {
  if (!Count.IsLinear || T.Muted != 0 || Count.From.has(Provenance::Scattered))
    return false;
  const LoopEnd End{Loop, Loop.IsCounted && !Loop.Leaves && !Loop.Breaks && From.isCertain(),
                    T.Now.Path.Mask.isCertain(),
                    T.LastSkip > Start || (Unrolled.IsFull && T.LastConstantSkip > Start),
                    hasUnrunCode()};
  const bool Wants = !T.isShortOfSteps() && T.Rules.Sampled.runsLastIteration(End) &&
                     T.LateLoops.insert(mix(T.keyAt(Op.Site), T.Late) >> 1).second;
  return agreed(1, Wants ? 1 : 0) != 0;
}

/// The state goes on from where the loop was cut, so this leaves no trace but its events.
Task LoopRun::runLastIteration(const std::vector<Counter> &Counters) {
  const llvm::SaveAndRestore Now(T.Now);
  const llvm::SaveAndRestore Ahead(T.frame().Ahead);
  const llvm::SaveAndRestore Exits(T.Exits);
  const llvm::SaveAndRestore Exited(T.Exited);
  const llvm::SaveAndRestore Cost(T.Cost);
  const llvm::SaveAndRestore Tests(From);
  const llvm::SaveAndRestore Late(T.Late, T.Late + 1);
  for (const Counter &Next : Counters)
    writeCell(T, Next.At, Next.Type, Next.Held);
  if (!Loop.IsCounted || Loop.Leaves || Loop.Breaks)
    T.Now.Path.Mask.add(Provenance::Assumed);
  number(Count.Most - 1);
  State Leavers;
  co_await test(Count.Most - 1, Leavers);
  T.Now.Active &=
      lanesWhere(Entered, [&](unsigned Lane) { return Count.Trips[Lane] == Count.Most; });
  T.Side.enterRegion();
  co_await iterate(Leavers);
  T.Side.leaveRegion();
}

Task LoopRun::cut(unsigned Iteration, Stamp Since) {
  IsCut = true;
  forgetWritten(T, Loop, Start);
  for (const auto &[Slot, First] : Constants)
    if (Contents *Held = T.Now.Locals.amend(Slot))
      Held->Cells = {First};
  if (hasUnrunCode())
    doubtReachable(T, Loop);
  std::vector<Counter> Counters;
  if (Iteration < Count.Most && wantsLastIteration())
    co_await advanceCounters(T, Op, Count.Most - 1 - Iteration, Counters);
  forgetChanged(T, Op, Since);
  const CutEvent Event{Op.Site,
                       Loop,
                       Count,
                       Start,
                       Unrolled.IsFull,
                       synchronizes(),
                       hasUnrunCode(),
                       false,
                       Represented / Iteration};
  if (!Counters.empty()) {
    const llvm::SaveAndRestore Copy(T.Copy);
    const llvm::SaveAndRestore Iterations(T.Iterations);
    number(Count.Most);
    T.Side.cutLoop(Event);
    co_await runLastIteration(Counters);
  }
  CutEvent Last = Event;
  Last.HasRunLast = !Counters.empty();
  T.Side.cutLoop(Last);
}

/// How often the loop ran is part of all that it changed.
void LoopRun::markResults() {
  if (From.isCertain())
    return;
  T.Now.revise(Start, [&](Cell &C, Contents &) {
    if (T.Is.IsOptimized || C.Type != ir::PointerType)
      C.Held.From.add(Provenance::Inexact);
    if (Unrolled.IsFull || From.isKnown() || (!T.Is.IsOptimized && C.Held.isConstant()))
      return;
    if (C.Held.isConstant())
      C.Held.Shape = Form::opaque(T.mark());
    C.Held.From.add(From.flags() & Provenance::Unknown);
    C.Held.Unsure = AllLanes;
  });
}

void LoopRun::report(bool IsThin) {
  if (From.has(Provenance::Scattered) && (SplitsOnData || Count.IsLinear)) {
    for (const unsigned Lane : lanesOf(Entered))
      Trips[Lane] = mix(Count.IsLinear ? Count.Trips[Lane] : Lane, 0) % (2ULL * tuning::DataTrips);
  } else if (Count.IsLinear && IsCut) {
    Trips = Count.Trips;
  }
  T.Side.endedLoop({Op.Site, From, Entered, Trips, FirstCost, !Unrolled.IsFull, IsThin,
                    Count.IsLinear && !Loop.Breaks && !Loop.Leaves, Start,
                    IsCut && !Count.IsLinear && !IsExtrapolated});
}

Task LoopRun::run() {
  if (Op.Regions.size() > ir::FirstBound && Loop.HasStep)
    co_await countTrips(T, Op, Count);
  Unrolled = T.Rules.Compiled.unroll(Loop, Count);
  if (!Unrolled.IsFull && Loop.HasStep)
    co_await markCounters(T, Op, Count, Unrolled.Copies);
  if (!Unrolled.IsFull && T.Is.IsOptimized)
    noteConstants();

  Jumps &Ahead = T.frame().Ahead;
  const PathCondition Before = T.Now.Path;
  const unsigned Jumps = T.jumps();
  const unsigned OuterBreaks = std::exchange(Ahead.Breaks, 0);
  State Leavers;
  {
    const llvm::SaveAndRestore Copy(T.Copy);
    const llvm::SaveAndRestore Iterations(T.Iterations);
    const llvm::SaveAndRestore Weight(T.Weight);
    const llvm::SaveAndRestore IsWeightKnown(T.IsWeightKnown);
    llvm::SaveAndRestore Depth(T.RolledDepth);
    OuterWeight = T.Weight;
    const double CostBefore = T.Cost;
    Stamp Last = Start = T.mark();
    bool IsInRegion = false;
    T.Position.push_back({Op.Site, T.frame().Id});
    for (unsigned Iteration = 0; T.Now.isLive(); ++Iteration) {
      number(Iteration);
      if (Iteration < Gaps.size() && !Count.IsLinear && Op.Regions.size() > ir::FirstBound &&
          T.Rules.Sampled.extrapolates())
        co_await extrapolate(Iteration);
      if (Loop.HasCondition && (Iteration > 0 || !Loop.RunsBodyFirst))
        co_await test(Iteration, Leavers);
      if (!T.step())
        break;
      if (Iteration >= Budget.Iterations) {
        co_await cut(Iteration, Last);
        break;
      }
      if (!Unrolled.IsFull && (!IsInRegion || Iteration % Unrolled.Copies == 0)) {
        if (std::exchange(IsInRegion, true))
          T.Side.leaveRegion();
        T.Side.enterRegion();
        T.RolledDepth = Depth.get() + 1;
      }
      if (Meter *Timer = T.meter(); Timer && !Unrolled.IsFull && Iteration % Unrolled.Overlap == 0)
        Timer->repeat();
      Represented += T.Weight / OuterWeight;
      for (const unsigned Lane : lanesOf(T.Now.Active))
        ++Trips[Lane];
      Last = T.mark();
      co_await iterate(Leavers);
      if (!Unrolled.IsFull)
        markCarried(Last);
      if (Iteration == 0) {
        FirstCost = (T.Cost - CostBefore) / T.Weight;
        planRest(Last);
      }
    }
    T.Position.pop_back();
    if (IsInRegion)
      T.Side.leaveRegion();
  }
  Ahead.Count -= std::exchange(Ahead.Breaks, OuterBreaks);

  T.Now.join(std::move(Leavers), T.joinRules(From));
  if (T.jumps() == Jumps)
    T.Now.Path = Before;
  if (IsCut && Loop.Leaves) {
    T.Now.Path.Mask.add(Provenance::Assumed);
    ++(Loop.Body.MayExit ? T.Exits : Ahead.Count);
  }
  markResults();
  report(Before.IsThin);
}

} // namespace

Task runLoop(Thread &T, const ir::Op &Op) { co_await LoopRun(T, Op).run(); }

} // namespace cudalint::exec
