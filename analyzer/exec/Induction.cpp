#include "analyzer/exec/Induction.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Interpreter.h"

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

/// Steps the loop's head twice, and sees how fast the two sides of \p Bound close.
Task countTripsTo(Thread &T, const Op &Loop, const ir::Region &Bound, TripCount &Count) {
  const Rehearsal Aside(T);
  const Op &Test = Bound.Ops.back();
  const bool CountsDown = Test.How == Operator::Greater || Test.How == Operator::GreaterEqual;
  bool IsBounded = false;
  std::array<Value, 3> Gaps;
  for (unsigned Index = 0; Index < Gaps.size(); ++Index) {
    if (Index != 0)
      co_await run(T, Loop.Regions[ir::Step].Ops);
    co_await run(T, llvm::ArrayRef(Bound.Ops).drop_back());
    const Value &Left = operandOf(T, Test, 0);
    Value Right = operandOf(T, Test, 1);
    if (Index == 0)
      IsBounded = !CountsDown && Left.isConstant() && Right.Shape.Bound != Form::Unbounded;
    // The compiler goes by the bound, whatever the limit is at run time.
    if (IsBounded &&
        T.Rules.Compiled.unrollsUpTo(T.frame().Code.Loops[Loop.Index], Right.Shape.Bound))
      Right = Value::constant(Right.Shape.Bound);
    Gaps[Index] = CountsDown ? apply(Operator::Sub, Left, Right, LongType)
                             : apply(Operator::Sub, Right, Left, LongType);
  }
  Count = tripsFrom(Gaps, Test.How, T.Now.Active);
}

/// The cell of \p Stepped that stands where \p Old stands in \p Slot, if it changed after \p Since.
const Cell *steppedCell(const State &Stepped, std::size_t Slot, const Cell &Old, Stamp Since) {
  const Contents *Next = Stepped.Locals.find(Slot);
  const llvm::ArrayRef<Cell> After =
      Next ? Next->overlapping(Old.Offset, 1) : llvm::ArrayRef<Cell>();
  return !After.empty() && After[0].Changed > Since ? &After[0] : nullptr;
}

/// Without an optimizer to model, a pointer stays a constant, so that what it leads to is followed.
bool staysConstant(const Thread &T, const Cell &C) {
  return !T.Is.IsOptimized && C.Type == ir::PointerType;
}

Contents *localAt(Thread &T, Address At) {
  return At.space() == Space::Local ? T.Now.Locals.amend(At.object()) : nullptr;
}

/// The object at \p Pointer may have been written, and so may those that it leads to.
void doubtObject(Thread &T, std::uint64_t Pointer, unsigned Depth) {
  Contents *Target = localAt(T, Address(Pointer));
  llvm::SmallVector<std::uint64_t> Inner;
  for (Cell &C :
       Target ? llvm::MutableArrayRef<Cell>(Target->Cells) : llvm::MutableArrayRef<Cell>())
    if (C.Type == ir::PointerType)
      Inner.push_back(C.Held.Bits[T.leader()]);
    else if (Depth > 0)
      C.Held.From.add(Provenance::Inexact);
  for (const std::uint64_t Next : Depth < 2 ? Inner : decltype(Inner)())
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
  const Stamp Start = T.mark();
  std::array<State, 2> Stepped;
  {
    const Rehearsal Aside(T);
    for (State &Next : Stepped) {
      co_await run(T, Loop.Regions[ir::Step].Ops);
      Next = T.Now;
    }
  }
  const Frame &Current = T.frame();
  for (const unsigned Slot : Stepped[0].Locals.changedAfter(Start)) {
    if (!T.Now.Locals.find(Slot) || Slot < Current.FirstSlot ||
        llvm::is_contained(Current.Code.Loops[Loop.Index].Written, Slot - Current.FirstSlot))
      continue;
    for (const Cell &C : T.Now.Locals.find(Slot)->Cells) {
      const Cell *Once = steppedCell(Stepped[0], Slot, C, Start);
      const Cell *Twice = steppedCell(Stepped[1], Slot, C, Start);
      if (!Once || !Twice || C.Type.Kind == Scalar::Float)
        continue;
      const Value Stride = apply(Operator::Sub, Once->Held, C.Held, LongType);
      const Value Next = apply(Operator::Sub, Twice->Held, Once->Held, LongType);
      if ((Next.Bits.differsFrom(Stride.Bits) & T.Now.Active) == 0)
        Counters.push_back(
            {Address(Space::Local, Slot) + C.Offset, C.Type,
             apply(Operator::Add, C.Held,
                   apply(Operator::Mul, Stride, Value::constant(Steps), LongType), C.Type)});
    }
  }
}

void forgetWritten(Thread &T, const ir::Loop &Effects) {
  for (const unsigned Slot : Effects.Written)
    if (Contents *Held = localAt(T, T.addressOf(Slot)))
      for (Cell &C : Held->Cells)
        if (C.Type != ir::PointerType && C.Held.From.isKnown())
          C.Held.weaken(mix(C.Offset, T.mark()));
  for (const unsigned Slot : Effects.WrittenThrough)
    doubtObject(T, T.addressOf(Slot).bits(), 0);
  if (Effects.WritesThis)
    doubtObject(T, T.firstOf(T.frame().This).bits(), 1);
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
