// Conditions, and the statements and operators that branch on them.

#include "analyzer/warp/Interpreter.h"

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr unsigned MaxUsefulBound = 32;

/// The test inside `(bool)(int)(a && b)` and the like.
const Expr *innermostTest(const Expr *E) {
  for (E = unwrap(E); isa<CastExpr>(E);) {
    const Expr *Inner = unwrap(cast<CastExpr>(E)->getSubExpr());
    if (!Inner->isPRValue() || !Inner->isKnownToHaveBooleanValue())
      break;
    E = Inner;
  }
  return E;
}

/// Marks an arm that all lanes take only because the condition is unknown.
void weighArm(State &Arm, LaneMask Truth, LaneMask Lean, const Value &Condition, bool IsMatch) {
  Arm.Way.Likely &= Lean;
  Arm.Way.Doubt += (Lean & Arm.Active) == 0 ? 1 : 0;
  if (Condition.From.has(Origin::Scattered)) {
    Arm.Way.IsThin |= IsMatch;
  } else if ((Truth & Arm.Active) == 0) {
    Arm.Way.Contradicted |= Condition.From;
    Arm.Way.IsThin |= Condition.From.has(Origin::Thread);
  }
}

/// Under `case 128:`, each copy of the unknown that was tested is 128, such as a block's size.
void assumeEqual(State &Arm, const Value &Tested, const Value &Number) {
  if (Tested.Unsure == 0 || Tested.From.unknowns().empty())
    return;
  for (ContentsRef &Local : Arm.Locals) {
    const auto IsCopy = [&](const Cell &C) {
      return C.Held.Shape == Tested.Shape && C.Type.isInteger();
    };
    if (!Local || llvm::none_of(Local->Cells, IsCopy))
      continue;
    // It keeps its unknowns, or it would pass for a default when the arms join.
    for (Cell &C : llvm::make_filter_range(makeWritable(Local).Cells, IsCopy)) {
      C.Held.Bits = normalize(Number.Bits[0], C.Type);
      C.Held.From.remove(Origin::Uncertain);
      C.Held.Unsure = 0;
    }
  }
}

/// The statement that a run of labels leads to.
const Stmt *targetOf(const SwitchCase *Label) {
  while (const auto *Next = dyn_cast_or_null<SwitchCase>(Label->getSubStmt()))
    Label = Next;
  return Label;
}

} // namespace

void Interpreter::enterRegion() {
  if (isRecording())
    Stream->enterRegion();
}

void Interpreter::leaveRegion() {
  if (isRecording())
    Stream->leaveRegion();
}

void Interpreter::demote(Stamp Since, unsigned Flags) {
  if (isHost() && Flags == 0)
    return;
  Now.revise(Since, [&](Cell &C, Contents &) {
    if (C.Held.isConstant() && (!isHost() || C.Type != PointerType))
      C.Held.Shape = Form::opaque(mix(C.Held.Shape.Offset, Clock++));
    if (!C.Held.isConstant())
      C.Held.From.add(Flags);
  });
}

void Interpreter::part(State &Side, LaneMask Entered, const Origin &Condition) {
  if (Condition.has(Origin::Thread | Origin::Scattered))
    Side.Way.Parted |= Condition;
  Side.Way.MayPart |= Condition.has(Origin::Scattered);
  if (Condition.isCertain())
    Side.Way.Excluded |= Entered & ~Side.Active;
}

Interpreter::Fork Interpreter::split(const Value &Condition, const Expr *Test) {
  const LaneMask Truth = Condition.Bits.nonZero() & Now.Active;
  const LaneMask Unsure = Condition.Unsure & Now.Active;
  const LaneMask Then = Truth | Unsure;
  const LaneMask Else = (Now.Active & ~Truth) | Unsure;
  Fork Sides{{}, {}, Truth, Condition.From, Condition.isConstant()};
  Now.Way.Mask |= Condition.From;
  frame().HasBranched |= !Condition.isConstant();
  if (Then != 0 && Else != 0)
    Sides.Then = Now;
  (Else != 0 ? Sides.Else : Sides.Then) = std::exchange(Now, {});
  Sides.Then.Active = Then;
  Sides.Else.Active = Else;
  for (State *Side : {&Sides.Then, &Sides.Else})
    part(*Side, Then | Else, Condition.From);
  if (Unsure == 0)
    return Sides;

  const auto *Comparison = dyn_cast_or_null<BinaryOperator>(Test);
  const BinaryOperatorKind Kind = Comparison ? Comparison->getOpcode() : BO_Comma;
  // No stand-in is 0 or hits a particular number, so one scenario takes flags the other way.
  const bool IsFlag = !BinaryOperator::isRelationalOp(Kind) &&
                      !Condition.From.has(Origin::Position | Origin::Scattered);
  const LaneMask Lean = IsFlag && Case == Scenario::Benign && !isHost() ? ~Truth : Truth;
  weighArm(Sides.Then, Truth, Lean, Condition, Kind == BO_EQ);
  weighArm(Sides.Else, ~Truth, ~Lean, Condition, Kind == BO_NE);
  return Sides;
}

/// The compiler unrolls a loop up to a variable that has been clamped.
void Interpreter::assumeAtMost(State &Arm, const Expr *Variable, std::uint64_t Bound) {
  const auto *Name = dyn_cast<DeclRefExpr>(Variable->IgnoreParenImpCasts());
  const auto Entry = frame().Slots.find(Name ? Name->getDecl() : nullptr);
  if (Bound > MaxUsefulBound || Entry == frame().Slots.end() || Entry->second >= Arm.Locals.size())
    return;
  ContentsRef &Held = Arm.Locals[Entry->second];
  if (Held && Held->Cells.size() == 1 && Held->Cells[0].Type.isInteger() &&
      Held->Cells[0].Held.Shape.limit() > Bound)
    makeWritable(Held).Cells[0].Held.Shape.Bound = Bound;
}

/// Each side of a comparison with a constant learns something about the other operand.
Interpreter::Fork Interpreter::forkOnComparison(const BinaryOperator *Test) {
  const Value Left = evaluate(Test->getLHS());
  const Value Right = evaluate(Test->getRHS());
  const Op Operation = operationOf(Test->getOpcode());
  const Scalar Type = typeOf(Test->getLHS()->getType());
  Fork Sides = split(operate(Operation, Left, Right, Type, Test), Test);
  if (const LaneMask Entered = Sides.Then.Active | Sides.Else.Active;
      !Sides.From.isKnown() &&
      (!Left.Bits.isUniformIn(Entered) || !Right.Bits.isUniformIn(Entered)))
    Sides.Then.Way.MayPart = Sides.Else.Way.MayPart = true;
  if (Left.isConstant() || !Right.isConstant())
    return Sides;
  if (isHost() && isEquality(Operation))
    assumeEqual(Operation == Op::Equal ? Sides.Then : Sides.Else, Left, Right);
  else if (!isHost() && !isEquality(Operation) && !Left.From.has(Origin::Counter))
    assumeAtMost(Operation == Op::Less || Operation == Op::LessEqual ? Sides.Then : Sides.Else,
                 Test->getLHS(), Right.Bits[0]);
  return Sides;
}

Interpreter::Fork Interpreter::fork(const Expr *Condition) {
  Condition = innermostTest(Condition);
  const LaneMask Entered = Now.Active;
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition); Not && Not->getOpcode() == UO_LNot) {
    Fork Sides = fork(Not->getSubExpr());
    std::swap(Sides.Then, Sides.Else);
    Sides.Truth = Entered & ~Sides.Truth;
    return Sides;
  }
  const auto *Logical = dyn_cast<BinaryOperator>(Condition);
  if (Logical && Logical->isComparisonOp() && Logical->getOpcode() != BO_Cmp &&
      Logical->getLHS()->getType()->isIntegerType())
    return forkOnComparison(Logical);
  if (!Logical || !Logical->isLogicalOp()) {
    const Value Result = evaluateAs(Condition, BoolType);
    return split(Result, Condition);
  }

  const bool IsAnd = Logical->getOpcode() == BO_LAnd;
  Fork Left = fork(Logical->getLHS());
  Now = std::move(IsAnd ? Left.Then : Left.Else);
  State Decided = std::move(IsAnd ? Left.Else : Left.Then);
  Fork Right = fork(Logical->getRHS());
  const bool RightDecides = Right.IsConstant && (IsAnd ? Right.Else : Right.Then).isLive();
  Right.From |= Left.From;
  (IsAnd ? Right.Else : Right.Then).join(std::move(Decided), joinRules(Right.From));
  Right.Truth = IsAnd ? Left.Truth & Right.Truth : Left.Truth | Right.Truth;
  Right.IsConstant = RightDecides || (Left.IsConstant && Right.IsConstant);
  return Right;
}

Value Interpreter::choose(const Expr *Condition, const Stmt *Site,
                          llvm::function_ref<Value(bool)> RunArm) {
  const Path Before = Now.Way;
  const LaneMask Entered = Now.Active;
  const unsigned Jumps = frame().Jumps;
  const double CostBeforeTest = Cost;
  Fork Sides = fork(Condition);
  const double TestCost = Cost - CostBeforeTest;
  const bool BothRun = Sides.Then.isLive() && Sides.Else.isLive();
  const Stamp Start = mark();

  std::array<Value, 2> Results;
  std::array<Arm, 2> Arms{{{Sides.Truth, 0}, {Entered & ~Sides.Truth, 0}}};
  for (const unsigned Side : {0, 1}) {
    State &Lanes = Side == 0 ? Sides.Then : Sides.Else;
    if (!Lanes.isLive())
      continue;
    Now = std::move(Lanes);
    const double CostBefore = Cost;
    if (!Sides.IsConstant)
      enterRegion();
    UnsureDepth += BothRun ? 1 : 0;
    Results[Side] = RunArm(Side == 0);
    UnsureDepth -= BothRun ? 1 : 0;
    if (!Sides.IsConstant)
      leaveRegion();
    Arms[Side].Cost = (Cost - CostBefore) / Weight;
    Lanes = std::exchange(Now, {});
  }

  const JoinRules Rules = joinRules(Sides.From);
  Value Result = Sides.Then.isLive() && Sides.Else.isLive()
                     ? Sides.Then.joinValues(Results[0], Sides.Else, Results[1], Rules)
                     : Results[Sides.Then.isLive() ? 0 : 1];
  Now = std::move(Sides.Then);
  Now.join(std::move(Sides.Else), Rules);
  if (frame().Jumps == Jumps) {
    Now.Way = Before;
  } else if (Frames.size() == 1) {
    const LaneMask Returned = frame().Returned.Active & Entered & ~Now.Active;
    Now.Way.Gone |= Returned & Now.Way.Excluded;
    Now.Way.Excluded &= ~Returned;
  }
  if (Sides.From.has(Origin::Shaky)) {
    Result.From.add(Origin::Shaky);
    Now.revise(Start, [](Cell &C, Contents &) { C.Held.From.add(Origin::Shaky); });
  }
  if (Sides.IsConstant)
    return Result;

  // The compiler does not know that this warp takes one arm only.
  if (!BothRun)
    demote(Start, 0);
  if (Result.isConstant() && !isHost() && (!BothRun || Results[0].Shape != Results[1].Shape))
    Result.Shape = Form::opaque(mix(keyOf(Condition), Clock));
  if (!Result.isConstant())
    Result.From.add(Sides.From.flags() & Origin::Uncertain);
  if (Site && isRecording() && !frame().Charged && !Before.IsThin) {
    BranchFact &Fact = Sink->recordBranch(Site, BranchKind::If, Sides.From, Arms, Weight);
    Fact.IsInConstexpr = isInConstexpr();
    Fact.TestCost += TestCost * Sink->warpShare();
  }
  return Result;
}

Value Interpreter::evaluateConditional(const AbstractConditionalOperator *E,
                                       llvm::function_ref<Value(const Expr *)> RunArm) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
    Value Common = operand(Short->getCommon());
    frame().Opaque[Short->getOpaqueValue()] = std::move(Common);
  }
  return choose(E->getCond(), nullptr,
                [&](bool Holds) { return RunArm(Holds ? E->getTrueExpr() : E->getFalseExpr()); });
}

void Interpreter::executeIf(const IfStmt *S) {
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  if (!S->getCond())
    return;
  if (S->isConstexpr() && !S->getCond()->isValueDependent()) {
    execute(S->getNondiscardedCase(Code.Context).value_or(nullptr));
    return;
  }
  choose(S->getCond(), S, [&](bool Holds) {
    execute(Holds ? S->getThen() : S->getElse());
    return Value();
  });
}

void Interpreter::executeSwitch(const SwitchStmt *S) {
  execute(S->getInit());
  execute(S->getConditionVariableDeclStmt());
  const Value Selector = evaluate(S->getCond());
  const Scalar Type = typeOf(S->getCond()->getType());
  const Path Before = Now.Way;
  const unsigned Jumps = frame().Jumps;
  const Stamp Start = mark();

  llvm::MapVector<const Stmt *, LaneMask> Targets;
  llvm::SmallPtrSet<const Stmt *, 4> Shared;
  const Stmt *Default = nullptr;
  LaneMask Unmatched = Now.Active;
  for (const SwitchCase *Label = S->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    if (targetOf(Label) != Label)
      Shared.insert(targetOf(Label));
    const auto *Numbered = dyn_cast<CaseStmt>(Label);
    if (!Numbered) {
      Default = targetOf(Label);
      continue;
    }
    const Value Low = evaluate(Numbered->getLHS());
    const Value High = Numbered->getRHS() ? evaluate(Numbered->getRHS()) : Low;
    const LaneMask Matched = Now.Active &
                             apply(Op::GreaterEqual, Selector, Low, Type).Bits.nonZero() &
                             apply(Op::LessEqual, Selector, High, Type).Bits.nonZero();
    Targets[targetOf(Label)] |= Matched;
    Unmatched &= ~Matched;
  }
  Targets[Default] |= Unmatched;

  frame().HasBranched |= !Selector.isConstant();
  State Left;
  llvm::SmallVector<Arm> Arms;
  const bool IsData =
      Selector.From.has(Origin::Scattered) && !Selector.Bits.isUniformIn(Now.Active);
  for (const auto &[Index, Target] : llvm::enumerate(Targets)) {
    State Lanes = Now;
    Lanes.Active &= Target.second | Selector.Unsure;
    Lanes.Way.Mask |= Selector.From;
    part(Lanes, Now.Active, Selector.From);
    if ((Selector.Unsure & Now.Active) != 0)
      weighArm(Lanes, Target.second, Target.second, Selector, /*IsMatch=*/true);
    if (const auto *Only = dyn_cast_or_null<CaseStmt>(Target.first);
        isHost() && Only && !Only->getRHS() && !Shared.contains(Only))
      assumeEqual(Lanes, Selector, evaluate(Only->getLHS()));
    // Random numbers would all miss the cases, where real data is spread over them.
    LaneMask Share = IsData ? 0 : Target.second;
    for (const unsigned Lane : lanesOf(IsData ? Now.Active : 0))
      Share |= Selector.Bits[Lane] % Targets.size() == Index ? gpu::laneBit(Lane) : 0;
    Arms.push_back({Share, Lanes.isLive() && Target.first ? 1.0 : 0.0});
    if (Target.first)
      wait(Target.first, std::move(Lanes));
    else
      Left = std::move(Lanes);
  }

  Now = {};
  const double CostBefore = Cost;
  State *Outer = std::exchange(frame().Broken, &Left);
  const unsigned Breaks = std::exchange(frame().Breaks, 0);
  enterRegion();
  UnsureDepth += Selector.Unsure != 0 ? 1 : 0;
  execute(S->getBody());
  UnsureDepth -= Selector.Unsure != 0 ? 1 : 0;
  leaveRegion();
  frame().Broken = Outer;
  frame().Jumps -= std::exchange(frame().Breaks, Breaks);
  Now.join(std::move(Left), joinRules(Selector.From));
  if (frame().Jumps == Jumps)
    Now.Way = Before;
  if (Selector.isConstant())
    return;
  demote(Start, 0);
  if (!isRecording() || frame().Charged || Before.IsThin)
    return;
  const auto Ran = llvm::count_if(Arms, [](const Arm &A) { return A.Cost > 0; });
  for (Arm &A : Arms)
    A.Cost *= (Cost - CostBefore) / Weight / std::max(1.0, static_cast<double>(Ran));
  Sink->recordBranch(S, BranchKind::Switch, Selector.From, Arms, Weight).IsInConstexpr =
      isInConstexpr();
}

} // namespace cudalint::warp
