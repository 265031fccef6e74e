#include "analyzer/exec/Induction.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Interpreter.h"
#include "analyzer/exec/Memory.h"

#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace cudalint::exec {

using ir::LongType;
using ir::Op;

namespace {

/// While it lives, code runs only to be looked at.
struct Rehearsal {
  explicit Rehearsal(Thread &T) : Now(T.Now), Cost(T.Cost), Muted(T.Muted, T.Muted + 1) {}

  llvm::SaveAndRestore<State> Now;
  llvm::SaveAndRestore<double> Cost;
  llvm::SaveAndRestore<unsigned> Muted;
};

/// From the distances to the bound before three iterations.
TripCount tripsFrom(const std::array<Value, 3> &Gaps, Operator How, LaneMask Active) {
  const std::int64_t Least = How == Operator::LessEqual || How == Operator::GreaterEqual ? 0 : 1;
  TripCount Count{/*HasBound=*/true};
  Count.IsConstant = Gaps[0].isConstant() && Gaps[1].isConstant() && Gaps[0].Shape != Gaps[1].Shape;
  Count.HasConstantStep = Gaps[0].Shape.Root == Gaps[1].Shape.Root;
  Count.From = Gaps[0].From | Gaps[1].From;
  for (const unsigned Lane : lanesOf(Active)) {
    auto Gap = static_cast<std::int64_t>(Gaps[0].Bits[Lane]);
    auto Step = static_cast<std::int64_t>(Gaps[0].Bits[Lane] - Gaps[1].Bits[Lane]);
    if (Gaps[1].Bits[Lane] - Gaps[2].Bits[Lane] != static_cast<std::uint64_t>(Step))
      return Count;
    if (How == Operator::NotEqual && Step < 0 && Gap < 0 &&
        Step > -std::int64_t{tuning::MaxTrips}) {
      Gap = -std::max<std::int64_t>(Gap, -(std::int64_t{1} << 60));
      Step = -Step;
    }
    if (Step <= 0)
      return Count;
    Count.Trips[Lane] =
        Gap < Least ? 0 : std::min<std::int64_t>((Gap - Least) / Step, tuning::MaxTrips - 1) + 1;
    Count.Most = std::max(Count.Most, Count.Trips[Lane]);
  }
  Count.IsLinear = true;
  return Count;
}

bool countsDown(const Op &Test) {
  return Test.How == Operator::Greater || Test.How == Operator::GreaterEqual;
}

Value gapOf(const Op &Test, const Value &Left, const Value &Right) {
  return countsDown(Test) ? apply(Operator::Sub, Left, Right, LongType)
                          : apply(Operator::Sub, Right, Left, LongType);
}

/// Steps the loop's head twice, and sees how fast the two sides of \p Bound close.
Task countTripsTo(Thread &T, const Op &Loop, const ir::Region &Bound, TripCount &Count) {
  const Rehearsal Aside(T);
  const Op &Test = Bound.Ops.back();
  bool IsBounded = false;
  std::array<Value, 3> Gaps;
  for (unsigned Index = 0; Index < Gaps.size(); ++Index) {
    if (Index != 0)
      co_await run(T, Loop.Regions[ir::Step].Ops);
    co_await run(T, llvm::ArrayRef(Bound.Ops).drop_back());
    const Value &Left = operandOf(T, Test, 0);
    Value Right = operandOf(T, Test, 1);
    if (Index == 0)
      IsBounded = !countsDown(Test) && Left.isConstant() && Right.Shape.Bound != Form::Unbounded;
    // The compiler goes by the bound, whatever the limit is at run time.
    if (IsBounded &&
        T.Rules.Compiled.unrollsUpTo(T.frame().Code.Loops[Loop.Index], Right.Shape.Bound))
      Right = Value::constant(Right.Shape.Bound);
    Gaps[Index] = gapOf(Test, Left, Right);
  }
  Count = tripsFrom(Gaps, Test.How, T.Now.Active);
  Count.HasSignedStep =
      Test.Type == ir::IntType && llvm::all_of(Loop.Regions[ir::Step].Ops, [](const Op &Next) {
        return Next.Code != ir::Opcode::Binary || Next.Type == ir::IntType;
      });
}

/// The cell of \p Stepped that stands where \p Old stands in \p Slot, if it changed after \p Since.
const Cell *steppedCell(const State &Stepped, std::size_t Slot, const Cell &Old, Stamp Since) {
  const Contents *Next = Stepped.Locals.find(Slot);
  const llvm::ArrayRef<Cell> After =
      Next ? Next->overlapping(Old.Offset, 1) : llvm::ArrayRef<Cell>();
  return !After.empty() && After.front().Changed > Since ? &After.front() : nullptr;
}

/// Without an optimizer to model, a pointer stays a constant, so that what it leads to is followed.
bool staysConstant(const Thread &T, const Cell &C) {
  return !T.Is.IsOptimized && C.Type == ir::PointerType;
}

Contents *objectAt(Thread &T, Address At) {
  return isFollowed(At)
             ? (At.space() == Space::Local ? T.Now.Locals : T.Now.Statics).amend(At.object())
             : nullptr;
}

llvm::MutableArrayRef<Cell> cellsOf(Contents *Held) {
  return Held ? Held->Cells : llvm::MutableArrayRef<Cell>();
}

/// What the object at \p Pointer leads to may have been written. So may the object itself, if it
/// lies behind \p Depth pointers already.
void doubtObject(Thread &T, std::uint64_t Pointer, unsigned Depth) {
  llvm::SmallSetVector<std::uint64_t, 4> Inner;
  for (Cell &C : cellsOf(objectAt(T, Address(Pointer))))
    if (C.Type == ir::PointerType)
      Inner.insert(Address(C.Held.Bits[T.leader()]).base().bits());
    else if (Depth > 0)
      C.Held.From.add(Provenance::Inexact);
  if (Depth < tuning::MaxPointerHops)
    for (const std::uint64_t Next : Inner)
      doubtObject(T, Next, Depth + 1);
}

} // namespace

Task countTrips(Thread &T, const Op &Loop, TripCount &Count) {
  for (const ir::Region &Bound : llvm::drop_begin(Loop.Regions, ir::FirstBound)) {
    TripCount Next;
    co_await countTripsTo(T, Loop, Bound, Next);
    if (std::tie(Next.IsConstant, Next.IsLinear) >= std::tie(Count.IsConstant, Count.IsLinear) &&
        (!Count.IsLinear || Next.IsConstant != Count.IsConstant || Next.Most < Count.Most))
      Count = Next;
  }
}

Task measureGap(Thread &T, const Op &Loop, Value &Gap) {
  const Rehearsal Aside(T);
  const llvm::ArrayRef<Op> Bound = Loop.Regions[ir::FirstBound].Ops;
  co_await run(T, Bound.drop_back());
  Gap = gapOf(Bound.back(), operandOf(T, Bound.back(), 0), operandOf(T, Bound.back(), 1));
}

TripCount tripsByGaps(const Thread &T, const Op &Loop, const std::array<Value, 3> &Gaps) {
  return tripsFrom(Gaps, Loop.Regions[ir::FirstBound].Ops.back().How, T.Now.Active);
}

Task markCounters(Thread &T, const Op &Loop, const TripCount &Count, unsigned Copies) {
  const Stamp Start = T.mark();
  State Stepped;
  {
    const Rehearsal Aside(T);
    co_await run(T, Loop.Regions[ir::Step].Ops);
    Stepped = std::move(T.Now);
  }
  for (const unsigned Slot : Stepped.Locals.changedAfter(Start)) {
    Contents *Mine = T.Now.Locals.amend(Slot);
    if (!Mine)
      continue;
    for (Cell &C : Mine->Cells) {
      const Cell *After = steppedCell(Stepped, Slot, C, Start);
      if (!After || staysConstant(T, C))
        continue;
      Form &Shape = C.Held.Shape;
      const Form &Moved = After->Held.Shape;
      const bool StepsByConstant = Moved.Root == Shape.Root;
      const unsigned Zeros =
          std::min<unsigned>(std::countr_zero(Moved.Offset - Shape.Offset), Moved.Zeros) +
          (StepsByConstant ? std::countr_zero(Copies) : 0);
      Shape.Root += mix(Loop.Site.key(), T.mark()) | 1;
      Shape.Zeros = Count.IsLinear ? std::min<unsigned>({Shape.Zeros, Zeros, 63}) : 0;
      // Stepping on from `i * n` one by one makes n the length of a row.
      if (C.Held.From.has(Provenance::Scaled) && StepsByConstant && C.Type.isInteger())
        T.suggest(C.Held.From, Role::Extent);
      C.Held.From.add(Provenance::Counter);
    }
  }
}

Task advanceCounters(Thread &T, const Op &Loop, unsigned Steps, std::vector<Counter> &Counters) {
  const llvm::ArrayRef<Op> Step = Loop.Regions[ir::Step].Ops;
  // Two steps say nothing of the rest if the head can branch.
  if (llvm::any_of(Step, [](const Op &Next) {
        return !Next.Regions.empty() || Next.Code == ir::Opcode::Call;
      }))
    co_return;
  const Stamp Start = T.mark();
  std::array<State, 3> Stepped;
  {
    // With counters that are no constants, equal forms show a stride that is the same for any
    // value.
    const Rehearsal Aside(T);
    co_await markCounters(T, Loop, {}, 1);
    for (State &Next : Stepped) {
      Next = T.Now;
      co_await run(T, Step);
    }
  }
  const Frame &Current = T.frame();
  for (const unsigned Slot : Stepped[1].Locals.changedAfter(Start)) {
    if (!T.Now.Locals.find(Slot) || Slot < Current.FirstSlot ||
        llvm::is_contained(Current.Code.Loops[Loop.Index].Written, Slot - Current.FirstSlot))
      continue;
    for (const Cell &C : T.Now.Locals.find(Slot)->Cells) {
      const Cell *Once = steppedCell(Stepped[1], Slot, C, Start);
      const Cell *Twice = steppedCell(Stepped[2], Slot, C, Start);
      if (!Once || !Twice || C.Type.Kind == Scalar::Float)
        continue;
      const Value &Before = Stepped[0].Locals.find(Slot)->overlapping(C.Offset, 1).front().Held;
      const Value Stride = apply(Operator::Sub, Once->Held, Before, LongType);
      if (isSame(Stride, apply(Operator::Sub, Twice->Held, Once->Held, LongType)))
        Counters.push_back(
            {Address(Space::Local, Slot) + C.Offset, C.Type,
             apply(Operator::Add, C.Held,
                   apply(Operator::Mul, Stride, Value::constant(Steps), LongType), C.Type)});
    }
  }
}

void forgetWritten(Thread &T, const ir::Loop &Effects, Stamp Start) {
  for (const unsigned Slot : Effects.Written) {
    Contents *Held = objectAt(T, T.addressOf(Slot));
    // To write a reference is to write its object.
    if (Held && Held->Cells.size() == 1 && Held->Cells.front().Type == ir::PointerType &&
        llvm::is_contained(Effects.WrittenThrough, Slot))
      Held = objectAt(T, T.firstOf(Held->Cells.front().Held));
    for (Cell &C : cellsOf(Held))
      if (C.Type != ir::PointerType && C.Held.From.isKnown())
        C.Held.weaken(mix(C.Offset, T.mark()));
  }
  for (const unsigned Slot : Effects.WrittenThrough)
    doubtObject(T, T.addressOf(Slot).bits(), 0);
  if (Effects.WritesThis)
    doubtObject(T, T.firstOf(T.frame().This).bits(), 1);
  // Who has written some elements of an array, by whatever way, may go on to the others.
  for (ObjectTable *Objects : {&T.Now.Locals, &T.Now.Statics})
    for (const unsigned Index : Objects->changedAfter(Start))
      if (Objects == &T.Now.Statics || T.Slots[Index].HoldsArray)
        for (Cell &C : cellsOf(Objects->amend(Index)))
          C.Held.From.add(C.Type != ir::PointerType ? Provenance::Inexact : 0);
}

void doubtReachable(Thread &T, const ir::Loop &Effects) {
  for (const unsigned Slot : Effects.Followed)
    doubtObject(T, T.addressOf(Slot).bits(), 0);
  if (Effects.FollowsThis)
    doubtObject(T, T.firstOf(T.frame().This).bits(), 0);
  // A pointer keeps its number, as the best guess of the object that is meant.
  for (const unsigned Slot : Effects.Written)
    for (Cell &C : cellsOf(objectAt(T, T.addressOf(Slot))))
      if (C.Type == ir::PointerType && !llvm::is_contained(Effects.WrittenThrough, Slot))
        C.Held.From.add(Provenance::Inexact);
}

void forgetChanged(Thread &T, const Op &Loop, Stamp Since) {
  const auto Changed = T.Now.Locals.changedAfter(Since);
  T.Now.revise(Since, [&](Cell &C, Contents &Owner) {
    Owner.HasGaps = true;
    if (staysConstant(T, C))
      return;
    if (C.Type.isInteger() && C.Held.Bits.isUniformIn(T.Now.Active) &&
        !C.Held.From.has(Provenance::Thread | Provenance::Scattered)) {
      const auto *Slot = llvm::find_if(
          Changed, [&](unsigned Index) { return T.Now.Locals.find(Index) == &Owner; });
      C.Held = T.unknown(mix(mix(Loop.Site.key(), Slot != Changed.end() ? *Slot : ~0U), C.Offset),
                         C.Type);
    }
    C.Held.weaken(mix(C.Offset, T.mark()));
  });
}

} // namespace cudalint::exec
