// Runs loops for enough turns to see what they do, and models how the compiler unrolls them.

#include "analyzer/warp/Interpreter.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace cudalint::warp {

using namespace clang;

namespace {

// When nvcc unrolls a loop with a constant trip count that has no pragma: a short one if its
// copies come to at most so many operations, and any other if they come to far fewer.
constexpr unsigned ShortLoopTrips = 32;
constexpr unsigned ShortLoopOperations = 8000;
constexpr unsigned LongLoopOperations = 1500;
/// It also unrolls a loop whose trip count is sure to be at most this.
constexpr unsigned BoundedTrips = 8;
/// It makes this many copies of a small body that it cannot unroll in full.
constexpr unsigned PartialCopies = 4;
constexpr unsigned SmallBodyOperations = 80;

/// The steps that one execution of a loop may take, beyond its least number of turns.
constexpr unsigned UnrolledSteps = 24'000;
constexpr unsigned RolledSteps = 6'000;
constexpr unsigned HostSteps = 1'500;
constexpr unsigned LaunchLoopSteps = 40'000;

/// Enough for a stride to double from 1 to any size.
constexpr unsigned OpenTurns = 40;
constexpr unsigned SampledTurns = 8;
constexpr unsigned DataTurns = 4;
/// The trip count that is supposed where data decides it.
constexpr unsigned DataTrips = 16;
constexpr unsigned MostTrips = 1U << 20;

void collectComparisons(const Expr *Condition,
                        llvm::SmallVectorImpl<const BinaryOperator *> &Tests) {
  const auto *Binary = dyn_cast<BinaryOperator>(unwrap(Condition)->IgnoreParenImpCasts());
  if (Binary && Binary->getOpcode() == BO_LAnd) {
    collectComparisons(Binary->getLHS(), Tests);
    collectComparisons(Binary->getRHS(), Tests);
  } else if (Binary && (Binary->isRelationalOp() || Binary->getOpcode() == BO_NE) &&
             !Binary->getLHS()->getType()->isFloatingType()) {
    Tests.push_back(Binary);
  }
}

} // namespace

struct Interpreter::Loop {
  const Stmt *Site = nullptr;
  const Stmt *ConditionVariable = nullptr;
  const Expr *Condition = nullptr;
  const Stmt *Element = nullptr; ///< The declaration in a range-based `for`.
  const Stmt *Body = nullptr;
  const Expr *Step = nullptr;
  std::optional<unsigned> UnrollCount;
};

struct Interpreter::TripEstimate {
  bool IsLinear = false; ///< Whether the gap closes evenly. If not, there are no counts.
  bool IsConstant = false;
  std::array<unsigned, WarpSize> Trips{};
  unsigned Most = 0;
  Origin From;
};

struct Interpreter::LoopPlan {
  TripEstimate Estimate;
  bool IsUnrolled = false;
  unsigned Copies = 1; ///< Of the body, if it is rolled.
  unsigned Turns = OpenTurns;
  double TurnWeight = 1;
  Origin From; ///< Of the tests so far.
  bool SplitsOnData = false;
};

void Interpreter::executeLoop(const Stmt *S, std::optional<unsigned> UnrollCount) {
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    execute(For->getInit());
    runLoop({S, For->getConditionVariableDeclStmt(), For->getCond(), nullptr, For->getBody(),
             For->getInc(), UnrollCount});
  } else if (const auto *While = dyn_cast<WhileStmt>(S)) {
    runLoop({S, While->getConditionVariableDeclStmt(), While->getCond(), nullptr, While->getBody(),
             nullptr, UnrollCount});
  } else if (const auto *Do = dyn_cast<DoStmt>(S)) {
    runLoop({S, nullptr, Do->getCond(), nullptr, Do->getBody(), nullptr, UnrollCount});
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(S)) {
    for (const Stmt *Setup : std::initializer_list<const Stmt *>{
             Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
      execute(Setup);
    runLoop({S, nullptr, Range->getCond(), Range->getLoopVarStmt(), Range->getBody(),
             Range->getInc(), UnrollCount});
  }
}

/// Steps the loop's head twice without its body, and sees how fast the two sides of \p Test close.
Interpreter::TripEstimate Interpreter::estimateTrips(const Loop &L, const BinaryOperator *Test) {
  const llvm::SaveAndRestore KeepState(Now);
  const llvm::SaveAndRestore KeepCost(Cost);
  const llvm::SaveAndRestore Mute(Muted, Muted + 1);
  const bool CountsDown = Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE;
  const bool IsInclusive = Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
  bool IsBounded = false;
  std::array<Value, 3> Gaps;
  for (Value &Gap : Gaps) {
    if (&Gap != Gaps.data())
      discard(L.Step);
    const Value Left = evaluate(Test->getLHS());
    Value Right = evaluate(Test->getRHS());
    if (&Gap == Gaps.data())
      IsBounded = !CountsDown && Left.isConstant() && Right.Shape.Bound != Form::Unbounded;
    // The compiler goes by the bound, whatever the limit is at run time.
    if (IsBounded && Right.Shape.Bound <= (L.UnrollCount == 0U ? ShortLoopTrips : BoundedTrips))
      Right = Value::constant(Right.Shape.Bound);
    Gap =
        CountsDown ? apply(Op::Sub, Left, Right, LongType) : apply(Op::Sub, Right, Left, LongType);
  }
  TripEstimate Estimate;
  Estimate.IsConstant =
      Gaps[0].isConstant() && Gaps[1].isConstant() && Gaps[0].Shape != Gaps[1].Shape;
  Estimate.From = Gaps[0].From | Gaps[1].From;
  for (const unsigned Lane : lanesOf(Now.Active)) {
    auto Gap = static_cast<std::int64_t>(Gaps[0].Bits[Lane]);
    auto Step = static_cast<std::int64_t>(Gaps[0].Bits[Lane] - Gaps[1].Bits[Lane]);
    if (Gaps[1].Bits[Lane] - Gaps[2].Bits[Lane] != static_cast<std::uint64_t>(Step))
      return Estimate;
    if (Test->getOpcode() == BO_NE && Step < 0 && Gap < 0 && Step > -std::int64_t{MostTrips}) {
      Gap = -std::max<std::int64_t>(Gap, -(std::int64_t{1} << 60));
      Step = -Step;
    }
    if (Step <= 0)
      return Estimate;
    const std::int64_t Trips =
        Gap < (IsInclusive ? 0 : 1) ? 0 : (Gap - (IsInclusive ? 0 : 1)) / Step + 1;
    Estimate.Trips[Lane] = std::min<std::int64_t>(Trips, MostTrips);
    Estimate.Most = std::max(Estimate.Most, Estimate.Trips[Lane]);
  }
  Estimate.IsLinear = true;
  return Estimate;
}

Interpreter::LoopPlan Interpreter::planLoop(const Loop &L) {
  LoopPlan Plan;
  llvm::SmallVector<const BinaryOperator *, 2> Tests;
  if (L.Condition && L.Step && !L.ConditionVariable)
    collectComparisons(L.Condition, Tests);
  for (const BinaryOperator *Test : Tests)
    if (const TripEstimate Next = estimateTrips(L, Test);
        std::tie(Next.IsConstant, Next.IsLinear) >=
            std::tie(Plan.Estimate.IsConstant, Plan.Estimate.IsLinear) &&
        (!Plan.Estimate.IsLinear || Next.IsConstant != Plan.Estimate.IsConstant ||
         Next.Most < Plan.Estimate.Most))
      Plan.Estimate = Next;

  const CodeSummary Body = Code.summarize(L.Body);
  const unsigned Trips = Plan.Estimate.Most;
  if (Plan.Estimate.IsLinear) {
    const std::uint64_t Size = std::uint64_t{Trips} * (Body.Size + 1);
    const bool Fits = L.UnrollCount ? *L.UnrollCount == 0 || Trips <= *L.UnrollCount
                                    : Size <= (Trips <= ShortLoopTrips ? ShortLoopOperations
                                                                       : LongLoopOperations);
    Plan.IsUnrolled = Plan.Estimate.IsConstant && Fits && (!isHost() || Trips <= ShortLoopTrips);
  } else {
    // Unrolled for as long as its tests turn out to be constants.
    Plan.IsUnrolled =
        L.Condition && L.UnrollCount != 1U && (Tests.empty() || Plan.Estimate.IsConstant);
  }
  if (L.UnrollCount.value_or(0) != 0)
    Plan.Copies = std::min(std::bit_floor(*L.UnrollCount), SampledTurns);
  else if (Plan.Estimate.IsLinear && !Body.HasLoop && !Body.HasBarrier &&
           Body.Size <= SmallBodyOperations)
    Plan.Copies = PartialCopies;
  return Plan;
}

/// Makes run-time values of the variables that a rolled loop's head steps. They keep their offsets,
/// so that the copies of a partly unrolled body can merge their accesses.
void Interpreter::markCounters(const Loop &L, const LoopPlan &Plan) {
  const Stamp Start = mark();
  State Stepped;
  {
    const llvm::SaveAndRestore KeepState(Now);
    const llvm::SaveAndRestore KeepCost(Cost);
    const llvm::SaveAndRestore Mute(Muted, Muted + 1);
    discard(L.Step);
    Stepped = std::move(Now);
  }
  for (const auto [Mine, Next] : llvm::zip(Now.Locals, Stepped.Locals)) {
    if (!Mine || !Next || Next->Changed <= Start)
      continue;
    for (Cell &Counter : makeWritable(Mine).Cells) {
      const llvm::ArrayRef<Cell> After = Next->overlapping(Counter.Offset, 1);
      if (After.empty() || After[0].Changed <= Start || (isHost() && Counter.Type == PointerType))
        continue;
      Form &Shape = Counter.Held.Shape;
      const Form &Moved = After[0].Held.Shape;
      unsigned Zeros =
          std::min<unsigned>(std::countr_zero(Moved.Offset - Shape.Offset), Moved.Zeros);
      const bool StepsByConstant = Moved.Root == Shape.Root;
      Zeros += StepsByConstant ? std::countr_zero(Plan.Copies) : 0;
      Shape.Root += mix(keyOf(L.Site), Clock++) | 1;
      Shape.Zeros = Plan.Estimate.IsLinear ? std::min<unsigned>({Shape.Zeros, Zeros, 63}) : 0;
      // Stepping on from `i * n` one by one makes n the length of a row.
      if (Counter.Held.From.has(Origin::Scaled) && StepsByConstant && Counter.Type.isInteger())
        Code.Unknown.mark(Counter.Held.From, Role::Extent);
      Counter.Held.From.add(Origin::Counter);
    }
  }
}

/// Decides after the first turn how many to run, and how many each of the others stands for.
void Interpreter::budgetTurns(const Loop &L, LoopPlan &Plan, unsigned StepsPerTurn) {
  const bool IsData = (Plan.From | Plan.Estimate.From).has(Origin::Scattered);
  unsigned Trips = Plan.Estimate.IsLinear ? std::max(Plan.Estimate.Most, 1U) : OpenTurns;
  unsigned Wanted = Plan.IsUnrolled || Trips <= OpenTurns ? Trips : SampledTurns;
  unsigned Least = Plan.IsUnrolled ? PartialCopies : 2;
  unsigned Steps = Plan.IsUnrolled ? UnrolledSteps : RolledSteps;
  if (isHost()) {
    const bool HasLaunch = Code.summarize(L.Body).HasLaunch;
    Least = HasLaunch ? 3 : 2;
    Wanted = Trips <= OpenTurns ? Trips : Least;
    Steps = HasLaunch ? LaunchLoopSteps : HostSteps;
  } else if (IsData && !Plan.IsUnrolled) {
    Trips = DataTrips;
    Wanted = DataTurns;
  } else if (!Plan.Estimate.IsLinear) {
    Least = Plan.IsUnrolled ? Least : 3;
    Steps = UnrolledSteps;
  }
  Plan.Turns = std::min(Wanted, isShortOfSteps() ? 1 : std::max(Steps / (StepsPerTurn + 1), Least));
  if (Plan.Turns < Trips && Plan.Turns > PartialCopies)
    Plan.Turns -= Plan.Turns % PartialCopies;
  if ((Plan.Estimate.IsLinear || IsData) && Plan.Turns > 1)
    Plan.TurnWeight = (Trips - 1.0) / (Plan.Turns - 1.0);
}

/// Moves the lanes that fail the loop's condition to \p Left.
void Interpreter::testLoop(const Loop &L, LoopPlan &Plan, unsigned Turn, State &Left) {
  if (!L.Condition || (Turn == 0 && isa<DoStmt>(L.Site)))
    return;
  const Path Before = Now.Way;
  const LaneMask Entered = Now.Active;
  execute(L.ConditionVariable);
  Fork Sides = fork(L.Condition);
  Plan.From |= Sides.From;
  if (!Plan.Estimate.IsLinear && (!Sides.IsConstant || Turn >= ShortLoopTrips))
    Plan.IsUnrolled = false;
  if (Sides.From.has(Origin::Scattered)) {
    Plan.SplitsOnData |= Sides.Truth != 0 && Sides.Truth != Entered;
  } else if (Sides.Truth != 0 || Turn > 0) {
    // The stand-ins decide when to stop, but the body is run once even against them.
    Sides.Then.Active &= Sides.Truth;
    Sides.Else.Active &= ~Sides.Truth;
    Sides.Then.Way.Likely = Sides.Else.Way.Likely = Before.Likely;
    Sides.Then.Way.Doubt = Sides.Else.Way.Doubt = Before.Doubt;
  }
  Left.join(std::move(Sides.Else), joinRules(Sides.From));
  Now = std::move(Sides.Then);
}

void Interpreter::runTurn(const Loop &L, State &Left) {
  Frame &Current = frame();
  State Continued;
  const llvm::SaveAndRestore BreakTarget(Current.Broken, &Left);
  const llvm::SaveAndRestore ContinueTarget(Current.Continued, &Continued);
  const llvm::SaveAndRestore Continues(Current.Continues, 0U);
  const Path Before = Now.Way;
  const unsigned Jumps = Current.Jumps;
  execute(L.Element);
  execute(L.Body);
  const JoinRules Rules = joinRules(Continued.Way.Mask);
  Now.join(std::move(Continued), Rules);
  Current.Jumps -= Current.Continues;
  if (Current.Jumps == Jumps)
    Now.Way = Before;
  if (L.Step)
    discard(L.Step);
}

/// What a loop that was cut short could still change is no longer known. What it changed in its
/// last turn is no guide even to the size of the result.
void Interpreter::cutLoop(const Loop &L, Stamp Since) {
  const CodeSummary Body = Code.summarize(L.Body);
  Now.Queue.Waited = Body.MayWait ? mark() : Now.Queue.Waited;
  if (isRecording() && Body.HasBarrier)
    Faults->loseCount();
  for (const ValueDecl *Variable : Code.effects(L.Body).Written) {
    const auto Entry = frame().Slots.find(Variable);
    if (Entry == frame().Slots.end() || Entry->second >= Now.Locals.size() ||
        !Now.Locals[Entry->second])
      continue;
    for (Cell &C : makeWritable(Now.Locals[Entry->second]).Cells)
      if (C.Type != PointerType && C.Held.From.isKnown()) {
        C.Held.From.add(Origin::Assumed);
        C.Held.Shape = Form::opaque(mix(C.Offset, Clock++));
        C.Held.Unsure = AllLanes;
      }
  }
  Now.revise(Since, [&](Cell &C, Contents &Owner) {
    Owner.HasGaps = true;
    if (C.Type == PointerType && isHost())
      return;
    if (C.Type.isInteger() && C.Held.Bits.isUniformIn(Now.Active) &&
        !C.Held.From.has(Origin::Thread | Origin::Scattered)) {
      const auto Index = static_cast<std::uint64_t>(
          llvm::find_if(Now.Locals, [&](const ContentsRef &R) { return R.get() == &Owner; }) -
          Now.Locals.begin());
      C.Held = unknown(mix(mix(keyOf(L.Site), Index), C.Offset), C.Type);
    }
    C.Held.From.add(Origin::Assumed);
    C.Held.Shape = Form::opaque(mix(C.Offset, Clock++));
    C.Held.Unsure = AllLanes;
  });
}

void Interpreter::runLoop(const Loop &L) {
  if (!Now.isLive())
    return;
  LoopPlan Plan = planLoop(L);
  if (!Plan.IsUnrolled && L.Step)
    markCounters(L, Plan);

  const Path Before = Now.Way;
  const LaneMask Entered = Now.Active;
  const unsigned Jumps = frame().Jumps;
  const unsigned OuterBreaks = std::exchange(frame().Breaks, 0);
  const std::uint64_t OuterCopy = Copy;
  const std::uint64_t OuterMoment = Moment;
  const double OuterWeight = Weight;
  const unsigned OuterDepth = RolledDepth;
  const Stamp Start = mark();
  Stamp LastTurn = Start;
  const double CostBefore = Cost;
  double FirstTurnCost = 0;
  std::array<unsigned, WarpSize> Trips{};
  State Left;
  bool IsInRegion = false;
  bool IsCut = false;
  for (unsigned Turn = 0; Now.isLive(); ++Turn) {
    if (!isHost())
      Copy = mix(mix(OuterCopy, keyOf(L.Site)), Plan.IsUnrolled ? Turn : Turn % Plan.Copies);
    Moment = mix(mix(OuterMoment, keyOf(L.Site)), Turn);
    testLoop(L, Plan, Turn, Left);
    if (!Now.isLive())
      break;
    if (Turn >= Plan.Turns) {
      IsCut = true;
      cutLoop(L, LastTurn);
      break;
    }
    if (!Plan.IsUnrolled && (!IsInRegion || Turn % Plan.Copies == 0)) {
      if (std::exchange(IsInRegion, true))
        leaveRegion();
      enterRegion();
      RolledDepth = OuterDepth + 1;
    }
    for (const unsigned Lane : lanesOf(Now.Active))
      ++Trips[Lane];
    LastTurn = mark();
    runTurn(L, Left);
    if (!Plan.IsUnrolled)
      demote(LastTurn, 0);
    if (!Plan.IsUnrolled && !L.Step && L.Condition)
      Now.revise(LastTurn, [](Cell &C, Contents &Owner) {
        if (Owner.Cells.size() == 1 && C.Type.isInteger() && !C.Held.isConstant())
          C.Held.From.add(Origin::Counter);
      });
    if (Turn == 0) {
      FirstTurnCost = (Cost - CostBefore) / Weight;
      budgetTurns(L, Plan, Clock - LastTurn);
      Weight *= Plan.TurnWeight;
    }
  }
  if (IsInRegion)
    leaveRegion();
  Copy = OuterCopy;
  Moment = OuterMoment;
  Weight = OuterWeight;
  // The turns that were left out may have ended in a barrier, and a loop on data may be a wait.
  if ((IsCut && Code.summarize(L.Body).HasBarrier) ||
      (Plan.From.has(Origin::Data) && !Plan.Estimate.IsLinear))
    orderBlock(L.Site);
  RolledDepth = OuterDepth;
  frame().Jumps -= std::exchange(frame().Breaks, OuterBreaks);

  Now.join(std::move(Left), joinRules(Plan.From));
  if (frame().Jumps == Jumps)
    Now.Way = Before;
  if (IsCut && Code.effects(L.Body).Leaves) {
    Now.Way.Mask.add(Origin::Assumed);
    ++frame().Jumps;
  }
  if (Plan.IsUnrolled && Plan.From.isCertain())
    return;
  // How often the loop ran is part of all that it changed.
  Now.revise(Start, [&](Cell &C, Contents &) {
    C.Held.From.add(Plan.From.isCertain() || (isHost() && C.Type == PointerType) ? 0
                                                                                 : Origin::Shaky);
    if (Plan.IsUnrolled || Plan.From.isKnown() || (isHost() && C.Held.isConstant()))
      return;
    if (C.Held.isConstant())
      C.Held.Shape = Form::opaque(Clock++);
    C.Held.From.add(Plan.From.flags() & Origin::Unknown);
    C.Held.Unsure = AllLanes;
  });

  if (Plan.IsUnrolled || !isRecording() || frame().Charged || Before.IsThin)
    return;
  const bool IsData = Plan.From.has(Origin::Scattered);
  if (IsData && (Plan.SplitsOnData || Plan.Estimate.IsLinear)) {
    for (const unsigned Lane : lanesOf(Entered))
      Trips[Lane] =
          mix(Plan.Estimate.IsLinear ? Plan.Estimate.Trips[Lane] : Lane, 0) % (2ULL * DataTrips);
  } else if (Plan.Estimate.IsLinear && IsCut) {
    Trips = Plan.Estimate.Trips;
  }
  Sink->recordLoop(L.Site, Plan.From, Entered, Trips, FirstTurnCost, Weight).IsInConstexpr =
      isInConstexpr();
}

} // namespace cudalint::warp
