#include "analyzer/exec/Branches.h"

#include "analyzer/exec/Interpreter.h"
#include "analyzer/exec/StandIns.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::exec {

using ir::Op;
using ir::Opcode;

namespace {

/// Marks an arm that all lanes take only because the condition is unknown.
void weighArm(State &Arm, LaneMask Truth, LaneMask Lean, const Value &Condition, bool IsMatch,
              const void *Branch) {
  Arm.Path.Likely &= Lean;
  if ((Lean & Arm.Active) == 0)
    Arm.Path.Against =
        mix(Arm.Path.Doubt++ != 0 ? Arm.Path.Against : 0, std::bit_cast<std::uintptr_t>(Branch));
  if (Condition.From.has(Provenance::Scattered)) {
    Arm.Path.IsThin |= IsMatch;
  } else if ((Truth & Arm.Active) == 0) {
    Arm.Path.Contradicted |= Condition.From;
    Arm.Path.IsThin |= Condition.From.has(Provenance::Thread);
  }
}

/// Notes on one side of a condition which lanes went the other way.
void part(State &Side, LaneMask Entered, const Provenance &Condition) {
  if (Condition.has(Provenance::Thread | Provenance::Scattered))
    Side.Path.Parted |= Condition;
  Side.Path.MayPart |= Condition.has(Provenance::Scattered);
  if (Condition.isCertain())
    Side.Path.Excluded |= Entered & ~Side.Active;
}

void split(Thread &T, const Value &Condition, const Op &Test, Fork &Sides) {
  const Operator How = Test.How;
  const LaneMask Truth = Condition.Bits.nonZero() & T.Now.Active;
  const LaneMask Unsure = Condition.Unsure & T.Now.Active;
  const LaneMask Then = Truth | Unsure;
  const LaneMask Else = (T.Now.Active & ~Truth) | Unsure;
  Sides = {{}, {}, Truth, Condition.From, Condition.isConstant()};
  if (Meter *Timer = T.meter())
    Timer->branch(Condition);
  T.Now.Path.Mask |= Condition.From;
  T.frame().HasBranched |= !Condition.isConstant();
  T.LastPolledTest = Condition.From.has(Provenance::Polled) ? T.Clock : T.LastPolledTest;
  if (Then != 0 && Else != 0)
    Sides.Then = T.Now;
  (Else != 0 ? Sides.Else : Sides.Then) = std::exchange(T.Now, {});
  Sides.Then.Active = Then;
  Sides.Else.Active = Else;
  for (State *Side : {&Sides.Then, &Sides.Else})
    part(*Side, Then | Else, Condition.From);
  if (Unsure == 0)
    return;

  // No stand-in is 0 or hits a particular number, so one scenario takes flags the other way.
  const bool IsFlag = (!isComparison(How) || isEquality(How)) &&
                      !Condition.From.has(Provenance::Position | Provenance::Scattered);
  const LaneMask Lean = IsFlag && T.Case == Scenario::Benign && T.Is.VariesFlags ? ~Truth : Truth;
  weighArm(Sides.Then, Truth, Lean, Condition, How == Operator::Equal, &Test);
  weighArm(Sides.Else, ~Truth, ~Lean, Condition, How == Operator::NotEqual, &Test.Regions);
}

/// Each side of a comparison with a constant learns something about the other operand.
void splitOnComparison(Thread &T, const Op &Test, Fork &Sides) {
  const Value &Left = operandOf(T, Test, 0);
  const Value &Right = operandOf(T, Test, 1);
  split(T, operate(T, Test.How, Left, Right, Test.Type, Test.Site), Test, Sides);
  if (const LaneMask Entered = Sides.Then.Active | Sides.Else.Active;
      !Sides.From.isKnown() && !Left.Bits.zip(Right.Bits, std::minus()).isUniformIn(Entered))
    Sides.Then.Path.MayPart = Sides.Else.Path.MayPart = true;
  if (!Sides.From.isKnown() && !isEquality(Test.How) && !Sides.From.has(Provenance::Block) &&
      Sides.From.has(Provenance::Thread | Provenance::Counter))
    Sides.Then.Path.IsBounded = Sides.Else.Path.IsBounded = true;
  if (Left.isConstant() || !Right.isConstant())
    return;
  const bool IsThen =
      Test.How == Operator::Equal || Test.How == Operator::Less || Test.How == Operator::LessEqual;
  T.Side.refine(
      {IsThen ? Sides.Then : Sides.Else,
       isEquality(Test.How) ? Operator::Equal : Operator::LessEqual, Left, Right.Bits[0],
       Test.Index != 0 ? std::optional(T.frame().FirstSlot + Test.Index - 1) : std::nullopt,
       Test.How == Operator::Less || Test.How == Operator::GreaterEqual});
}

void passArm(Thread &T, const ArmEvent &Event) {
  if (!Event.Guarded || T.frame().Charged || T.Muted != 0)
    return;
  if (!Event.IsTaken &&
      (Event.IsConstant || Event.From.has(Provenance::Counter | Provenance::Carried)))
    (Event.IsConstant ? T.LastConstantSkip : T.LastSkip) = T.Clock;
  T.Side.passedArm(Event);
}

Task forkOnLogic(Thread &T, const Op &Test, Fork &Sides) {
  const LaneMask Entered = T.Now.Active;
  co_await fork(T, Test.Regions[0], Sides);
  if (Test.Code == Opcode::Not) {
    std::swap(Sides.Then, Sides.Else);
    Sides.Truth = Entered & ~Sides.Truth;
    co_return;
  }
  const bool IsAnd = Test.Code == Opcode::And;
  Fork Left = std::move(Sides);
  T.Now = std::move(IsAnd ? Left.Then : Left.Else);
  Sides = {};
  passArm(T, {Test.Regions[1].Guarded, T.Now.isLive(), Left.IsConstant, Left.From});
  if (T.Now.isLive())
    co_await fork(T, Test.Regions[1], Sides);
  else
    T.skipCode(Left.From, Left.IsConstant);
  const bool RightDecides = Sides.IsConstant && (IsAnd ? Sides.Else : Sides.Then).isLive();
  Sides.From |= Left.From;
  (IsAnd ? Sides.Else : Sides.Then)
      .join(std::move(IsAnd ? Left.Else : Left.Then), T.joinRules(Sides.From));
  Sides.Truth = IsAnd ? Left.Truth & Sides.Truth : Left.Truth | Sides.Truth;
  Sides.IsConstant = RightDecides || (Left.IsConstant && Sides.IsConstant);
}

Task forkOnTest(Thread &T, const Op &Test, Fork &Sides) {
  assert(Test.isTest() && "a condition ends in a test");
  if (!T.step())
    Sides = {};
  else if (Test.Code == Opcode::Test)
    split(T, operandOf(T, Test, 0), Test, Sides);
  else if (Test.Code == Opcode::Compare)
    splitOnComparison(T, Test, Sides);
  else
    return forkOnLogic(T, Test, Sides);
  return {};
}

Task forkAfter(Thread &T, Task Operands, const Op &Test, Fork &Sides) {
  co_await Operands;
  co_await forkOnTest(T, Test, Sides);
}

/// Only stand-ins keep some lanes out of \p Ops, so they too may have done what those do. A
/// `break` or `continue` counts only if it leaves them.
void passOver(Thread &T, llvm::ArrayRef<Op> Ops, unsigned Doubt, State &Lanes, bool Breaks = true,
              bool Continues = true) {
  Jumps &Ahead = T.frame().Ahead;
  for (const Op &Next : Ops) {
    for (const ir::Region &Inner : Next.Regions)
      passOver(T, Inner.Ops, Doubt, Lanes,
               Breaks && Next.Code != Opcode::Loop && Next.Code != Opcode::Switch,
               Continues && Next.Code != Opcode::Loop);
    const unsigned Slot = T.frame().FirstSlot + Next.Index;
    if ((Next.Code == Opcode::Set || Next.Code == Opcode::Local) && Lanes.Locals.find(Slot))
      for (Cell &C : Lanes.Locals.amend(Slot)->Cells)
        if (C.Type != ir::PointerType || Next.Code == Opcode::Set)
          C.Held.doubt(Doubt);
    const bool IsBreak = Breaks && Next.Code == Opcode::Break;
    const bool IsContinue = Continues && Next.Code == Opcode::Continue;
    Ahead.Breaks += IsBreak ? 1 : 0;
    Ahead.Continues += IsContinue ? 1 : 0;
    Ahead.Count +=
        IsBreak || IsContinue || Next.Code == Opcode::Return || Next.Code == Opcode::Goto ? 1 : 0;
    T.Exits += Next.Code == Opcode::Exit ? 1 : 0;
  }
}

/// The lanes that a certain condition led out of the kernel are not missed at a barrier.
void noteLeavers(Thread &T, LaneMask Entered) {
  const LaneMask Left = (T.Exited | (T.Frames.size() == 1 ? T.frame().Ahead.Returned.Active : 0)) &
                        Entered & ~T.Now.Active;
  T.Now.Path.Gone |= Left & T.Now.Path.Excluded;
  T.Now.Path.Excluded &= ~Left;
}

/// A jump on data that the lanes share passes by the barriers behind it. If they also ran those, as
/// on any other unknown, it would never show.
void settleJump(Thread &T, const Op &If, Fork &Sides) {
  if (!isOnSharedData(Sides) || Sides.From.has(Provenance::Polled))
    return;
  const auto Jumps = [](const ir::Region &Arm) {
    return llvm::any_of(Arm.Ops, [](const Op &Next) {
      return Next.Code == Opcode::Continue || Next.Code == Opcode::Break;
    });
  };
  const bool IsThen = Jumps(If.Regions[1]);
  if (IsThen != Jumps(If.Regions[2]) && T.Side.takesJump())
    (IsThen ? Sides.Else : Sides.Then) = {};
}

/// Of the lanes that test their own data, those that are supposed to take one arm of \p If.
float shareOfArm(const Thread &T, const Op &If) {
  return T.Iterations != 0 && If.Regions[2].Ops.empty() ? tuning::FilterShare : 0.5F;
}

void joinInto(Thread &T, State &Target, State Lanes) {
  const JoinRules Rules = T.joinRules(Lanes.Path.Mask);
  Target.join(std::move(Lanes), Rules);
}

auto findWaiting(Thread &T, unsigned Label) {
  return std::ranges::find(T.frame().Ahead.Waiting, Label, &Jumps::AtLabel::Label);
}

void waitAt(Thread &T, unsigned Label, ir::SiteId Site, State Lanes) {
  std::vector<Jumps::AtLabel> &Waiting = T.frame().Ahead.Waiting;
  if (const auto Entry = findWaiting(T, Label); Entry != Waiting.end())
    joinInto(T, Entry->Lanes, std::move(Lanes));
  else if (Lanes.isLive())
    Waiting.push_back({Label, Site, std::move(Lanes)});
}

void passLabel(Thread &T, const Op &Label) {
  const auto Entry = findWaiting(T, Label.Index);
  if (Entry == T.frame().Ahead.Waiting.end())
    return;
  if (Label.has(Op::Case)) {
    T.Side.leaveRegion();
    T.Side.enterRegion();
    T.Occasion = mix(T.Occasion, T.Clock);
  }
  joinInto(T, T.Now, std::move(Entry->Lanes));
  T.frame().Ahead.Waiting.erase(Entry);
}

struct Target {
  LaneMask Lanes = 0;
  const ir::Case *Label = nullptr;
  bool IsOneNumber = false; ///< No other leads there.
};

/// By label, where 0 leads past the switch.
llvm::MapVector<unsigned, Target> targetsOf(Thread &T, const Op &Switch) {
  const ir::Switch &Cases = T.frame().Code.Switches[Switch.Index];
  const Value &Selector = operandOf(T, Switch, 0);
  const auto Holds = [&](Operator How, std::uint64_t Number) {
    return apply(How, Selector, Value::constant(normalize(Number, Switch.Type)), Switch.Type)
        .Bits.nonZero();
  };
  llvm::MapVector<unsigned, Target> Targets;
  LaneMask Unmatched = T.Now.Active;
  for (const ir::Case &Next : Cases.Cases) {
    const LaneMask Matched = T.Now.Active & Holds(Operator::GreaterEqual, Next.Low) &
                             Holds(Operator::LessEqual, Next.High);
    Target &Entry = Targets[Next.Label];
    Entry = {Entry.Lanes | Matched, &Next, !Entry.Label && Next.Low == Next.High};
    Unmatched &= ~Matched;
  }
  Target &Default = Targets[Cases.Default.Label];
  Default = {Default.Lanes | Unmatched, &Cases.Default};
  return Targets;
}

/// Sends the running lanes to wait at their labels, and those that have none into \p Left.
llvm::SmallVector<Arm> dispatchCases(Thread &T, const Op &Switch, State &Left) {
  const Value &Selector = operandOf(T, Switch, 0);
  const auto Targets = targetsOf(T, Switch);
  const State Entered = std::exchange(T.Now, {});
  const bool IsData =
      Selector.From.has(Provenance::Scattered) && !Selector.Bits.isUniformIn(Entered.Active);
  llvm::SmallVector<Arm> Arms;
  for (const auto &[Label, Next] : Targets) {
    const LaneMask Active = Entered.Active & (Next.Lanes | Selector.Unsure);
    passArm(T, {Next.Label->Guarded, Active != 0, Selector.isConstant(), Selector.From});
    // Random numbers would all miss the cases, where real data is spread over them.
    const auto IsSpreadHere = [&](unsigned Lane) {
      return Selector.Bits[Lane] % Targets.size() == Arms.size();
    };
    Arms.push_back({IsData ? lanesWhere(Entered.Active, IsSpreadHere) : Next.Lanes,
                    Active != 0 && Label != 0 ? 1.0 : 0.0});
    if (Active == 0) {
      if (Label != 0)
        T.skipCode(Selector.From, Selector.isConstant());
      continue;
    }
    State Lanes = Entered;
    Lanes.Active = Active;
    Lanes.Path.Mask |= Selector.From;
    part(Lanes, Entered.Active, Selector.From);
    if ((Selector.Unsure & Entered.Active) != 0)
      weighArm(Lanes, Next.Lanes, Next.Lanes, Selector, /*IsMatch=*/true, Next.Label);
    if (Next.IsOneNumber)
      T.Side.refine({Lanes, Operator::Equal, Selector, Next.Label->Low, std::nullopt});
    if (Label != 0)
      waitAt(T, Label, Switch.Site, std::move(Lanes));
    else
      Left = std::move(Lanes);
  }
  return Arms;
}

} // namespace

void demote(Thread &T, Stamp Since, unsigned Flags) {
  if (!T.Is.IsOptimized)
    return;
  T.Now.revise(Since, [&](Cell &C, Contents &) {
    if (C.Held.isConstant())
      C.Held.Shape = Form::opaque(mix(C.Held.Shape.Offset, T.mark()));
    C.Held.From.add(Flags);
  });
}

Task fork(Thread &T, const ir::Region &Condition, Fork &Sides) {
  if (Task Operands = run(T, llvm::ArrayRef(Condition.Ops).drop_back()))
    return forkAfter(T, std::move(Operands), Condition.Ops.back(), Sides);
  return forkOnTest(T, Condition.Ops.back(), Sides);
}

Task runIf(Thread &T, const Op &Op) {
  const PathCondition Before = T.Now.Path;
  const LaneMask Entered = T.Now.Active;
  const unsigned Jumps = T.jumps();
  const double CostBeforeTest = T.Cost;
  Fork Sides;
  co_await fork(T, Op.Regions[0], Sides);
  const double TestCost = T.Cost - CostBeforeTest;
  settleJump(T, Op, Sides);
  const bool BothRun = Sides.Then.isLive() && Sides.Else.isLive();
  const LaneMask Overlap = Sides.Then.Active & Sides.Else.Active;
  const Stamp Start = T.mark();

  std::array<Value, 2> Results;
  std::array<Arm, 2> Arms{{{Sides.Truth, 0}, {Entered & ~Sides.Truth, 0}}};
  for (unsigned Side = 0; Side < 2; ++Side) {
    State &Lanes = Side == 0 ? Sides.Then : Sides.Else;
    const ir::Region &Body = Op.Regions[1 + Side];
    passArm(T, {Body.Guarded, Lanes.isLive(), Sides.IsConstant, Sides.From});
    Lanes.Path.IsCounterGuarded |= Overlap != 0 && Sides.From.has(Provenance::Counter);
    if (!Lanes.isLive() || Body.Ops.empty()) {
      if (!Body.Ops.empty())
        T.skipCode(Sides.From, Sides.IsConstant);
      Results[Side] = T.frame().Registers[Body.Result];
      continue;
    }
    T.Now = std::move(Lanes);
    if (Overlap != 0 && Sides.From.has(Provenance::Scattered))
      T.Now.Path.LaneShare *= shareOfArm(T, Op);
    const double CostBefore = T.Cost;
    if (!Sides.IsConstant)
      T.Side.enterRegion();
    const llvm::SaveAndRestore Occasion(T.Occasion,
                                        BothRun ? mix(T.Occasion, T.Clock) : T.Occasion);
    T.UnsureDepth += BothRun ? 1 : 0;
    co_await run(T, Body.Ops);
    T.UnsureDepth -= BothRun ? 1 : 0;
    if (!Sides.IsConstant)
      T.Side.leaveRegion();
    Results[Side] = T.frame().Registers[Body.Result];
    Arms[Side].Cost = (T.Cost - CostBefore) / T.Weight;
    Lanes = std::exchange(T.Now, {});
  }

  if (Overlap != 0 && Sides.Then.isLive() != Sides.Else.isLive() &&
      (Sides.Then.isLive() ? Sides.Then : Sides.Else).Path.Doubt > Before.Doubt)
    T.Side.rejected(Sides.From);

  // Each arm has had only the lanes that the stand-ins sent there.
  const bool IsGuessed = !Sides.From.isCertain() && T.Is.HasLanes && Overlap == 0 &&
                         !Sides.From.has(Provenance::Scattered);
  const JoinRules Rules = T.joinRules(Sides.From);
  Value &Result = T.frame().resultOf(Op);
  Result = Sides.Then.isLive() && Sides.Else.isLive()
               ? Sides.Then.joinValues(Results[0], Sides.Else, Results[1], Rules)
               : Results[Sides.Then.isLive() ? 0 : 1];
  T.Now = std::move(Sides.Then);
  T.Now.join(std::move(Sides.Else), Rules);
  for (const ir::Region &Body :
       llvm::ArrayRef(Op.Regions).drop_front(IsGuessed ? 1 : Op.Regions.size()))
    passOver(T, Body.Ops, Sides.From.flags() & (Provenance::Assumed | Provenance::Inexact), T.Now);
  if (T.jumps() == Jumps)
    T.Now.Path = Before;
  else
    noteLeavers(T, Entered);
  if (Sides.From.has(Provenance::Inexact)) {
    Result.From.add(Provenance::Inexact);
    T.Now.revise(Start, [](Cell &C, Contents &) { C.Held.From.add(Provenance::Inexact); });
  }
  if (Sides.IsConstant)
    co_return;

  // The compiler does not know that this warp takes one arm only.
  if (!BothRun)
    demote(T, Start, Sides.From.flags() & Provenance::Thread);
  if (Result.isConstant() && T.Is.IsOptimized && (!BothRun || Results[0].Shape != Results[1].Shape))
    Result.Shape = Form::opaque(mix(Op.Result, T.Clock));
  if (!Result.isConstant())
    Result.From.add(Sides.From.flags() &
                    (Provenance::Uncertain | Provenance::Polled | Provenance::Thread));
  if (Op.Site && !Before.IsThin)
    T.Side.branched({Op, Sides.From, Arms, TestCost});
}

Task runSwitch(Thread &T, const Op &Op) {
  Frame &Current = T.frame();
  const Value Selector = operandOf(T, Op, 0);
  const PathCondition Before = T.Now.Path;
  const unsigned Jumps = T.jumps();
  const Stamp Start = T.mark();
  Current.HasBranched |= !Selector.isConstant();
  State Left;
  llvm::SmallVector<Arm> Arms = dispatchCases(T, Op, Left);

  const double CostBefore = T.Cost;
  State *Outer = std::exchange(Current.Broken, &Left);
  const unsigned Breaks = std::exchange(Current.Ahead.Breaks, 0);
  T.Side.enterRegion();
  const llvm::SaveAndRestore Occasion(T.Occasion);
  T.UnsureDepth += Selector.Unsure != 0 ? 1 : 0;
  co_await run(T, Op.Regions[0].Ops);
  T.UnsureDepth -= Selector.Unsure != 0 ? 1 : 0;
  T.Side.leaveRegion();
  Current.Broken = Outer;
  Current.Ahead.Count -= std::exchange(Current.Ahead.Breaks, Breaks);
  T.Now.join(std::move(Left), T.joinRules(Selector.From));
  if (T.jumps() == Jumps)
    T.Now.Path = Before;
  if (Selector.isConstant())
    co_return;
  demote(T, Start);
  const auto Ran = llvm::count_if(Arms, [](const Arm &A) { return A.Cost > 0; });
  for (Arm &A : Arms)
    A.Cost *= (T.Cost - CostBefore) / T.Weight / std::max(1.0, static_cast<double>(Ran));
  if (!Before.IsThin)
    T.Side.branched({Op, Selector.From, Arms});
}

void runJump(Thread &T, const Op &Op) {
  Frame &Current = T.frame();
  Jumps &Ahead = Current.Ahead;
  if (Op.Code == Opcode::Label)
    return passLabel(T, Op);
  if (Op.Code == Opcode::Exit || (Op.Code == Opcode::Return && T.Frames.size() == 1))
    T.Side.leftKernel();
  ++(Op.Code == Opcode::Exit ? T.Exits : Ahead.Count);
  State *Target = nullptr;
  switch (Op.Code) {
  case Opcode::Goto:
    return waitAt(T, Op.Index, Op.Site, std::exchange(T.Now, {}));
  case Opcode::Break:
    ++Ahead.Breaks;
    Target = Current.Broken;
    break;
  case Opcode::Continue:
    ++Ahead.Continues;
    Target = Current.Continued;
    break;
  case Opcode::Return: {
    const Value &Result = Current.Registers[Op.Operands.empty() ? 0 : Op.Operands[0]];
    Ahead.Result = Ahead.Returned.isLive() ? Ahead.Returned.joinValues(Ahead.Result, T.Now, Result,
                                                                       T.joinRules(T.Now.Path.Mask))
                                           : Result;
    T.release(0);
    Target = &Ahead.Returned;
    break;
  }
  default:
    T.Exited |= T.Now.Active;
  }
  if (State Lanes = std::exchange(T.Now, {}); Target)
    joinInto(T, *Target, std::move(Lanes));
}

} // namespace cudalint::exec
