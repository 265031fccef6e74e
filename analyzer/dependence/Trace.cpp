#include "analyzer/dependence/Tracer.h"
#include "analyzer/tuning/Fixes.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace cudalint::dependence {

using ir::Op;
using ir::Opcode;
using ir::Operator;

namespace {

/// Null if \p Held is more than one scalar.
const Slot::Cell *scalarIn(const Slot &Held) {
  return Held.Cells.size() == 1 && Held.Cells.begin()->first == 0 ? &Held.Cells.begin()->second
                                                                  : nullptr;
}

std::optional<Term> countOf(const Atoms &Known, const Loop &Counted) {
  const auto Id = Counted.Condition.atom();
  if (!Id || Known[*Id].Is != Atom::Binary)
    return std::nullopt;
  const auto How = static_cast<Operator>(Known[*Id].Detail);
  if (How != Operator::Less && How != Operator::LessEqual)
    return std::nullopt;
  const auto [Step, Start] = (Known[*Id].Inputs[0] - Known[*Id].Inputs[1]).split(Counted.Trip);
  Term Span = Term(How == Operator::LessEqual ? 1 : 0) - Start;
  if (Step == 1)
    return Span;
  if (Step.constant() > 0 && Span.constant())
    return llvm::divideCeilSigned(*Span.constant(), *Step.constant());
  return std::nullopt;
}

} // namespace

std::vector<unsigned> Tracer::openLoops() const {
  std::vector<unsigned> Indices;
  Indices.reserve(Open.size());
  for (const OpenLoop &Next : Open)
    Indices.push_back(Next.Index);
  return Indices;
}

std::vector<Term> Tracer::trips() const {
  std::vector<Term> All;
  All.reserve(Open.size());
  for (const OpenLoop &Next : Open)
    All.push_back(Term::of(Made.Loops[Next.Index].Trip));
  return All;
}

Term Tracer::test(const ir::Region &Condition) {
  run(llvm::ArrayRef(Condition.Ops).drop_back());
  const Op &Last = Condition.Ops.back();
  if (Last.Code == Opcode::Test)
    return operand(Last, 0);
  if (Last.Code == Opcode::Compare)
    return binary(Last.How, operand(Last, 0), operand(Last, 1), Last.Type);
  const Term First = test(Last.Regions[0]);
  if (Last.Code == Opcode::Not)
    return binary(Operator::Equal, First, 0, ir::BoolType);
  Locals Skipped = Now;
  const Term Path = std::exchange(Now.Path, operation(0, {Now.Path, First}));
  const Term Second = test(Last.Regions[1]);
  Now.Path = Path;
  Now.join(Known, operation(0, {First}), std::move(Skipped));
  return binary(Last.Code == Opcode::And ? Operator::And : Operator::Or, First, Second,
                ir::BoolType);
}

Term Tracer::runChoice(const Op &Choice) {
  const Term Condition = test(Choice.Regions[0]);
  const Locals Before = Now;
  std::array<Locals, 2> Arms;
  std::array<Term, 2> Results;
  bool Jumps = false;
  for (const int Arm : {0, 1}) {
    Now = Before;
    const Term Path = Now.Path = operation(Arm, {Before.Path, Condition});
    run(Choice.Regions[1 + Arm].Ops);
    Jumps |= !Now.IsLive || Now.Path != Path;
    Results[Arm] = frame().Registers[Choice.Regions[1 + Arm].Result];
    Arms[Arm] = std::move(Now);
  }
  Now = std::move(Arms[0]);
  Now.join(Known, Condition, std::move(Arms[1]));
  Now.Path = Jumps ? Now.Path : Before.Path;
  return choose(Known, Condition, Results[0], Results[1]);
}

/// Gives the state at its end, by whatever way that was reached.
Locals Tracer::runIteration(const Op &Next, unsigned Index, Locals Start) {
  const ir::Loop &Shape = frame().Function.Loops[Next.Index];
  Now = std::move(Start);
  ++Version;
  Open.push_back({Index});
  const auto Test = [&] {
    const Term Condition = Shape.HasCondition ? test(Next.Regions[ir::Condition]) : 1;
    Made.Loops[Index].Condition = Condition;
    Now.Path = operation(0, {Now.Path, Condition});
  };
  const auto Gather = [&](std::vector<Locals> Others) {
    for (Locals &Other : Others) {
      const Term Way = Other.Path;
      Now.join(Known, operation(0, {Way}), std::move(Other));
    }
  };
  if (!Shape.RunsBodyFirst)
    Test();
  run(Next.Regions[ir::Body].Ops);
  Gather(std::move(Open.back().Continues));
  run(Next.Regions[ir::Step].Ops);
  if (Shape.RunsBodyFirst && Now.IsLive)
    Test();
  Gather(std::move(Open.back().Breaks));
  Open.pop_back();
  return std::move(Now);
}

/// The body is run three times: to see what it changes, then how, and then in earnest.
void Tracer::runLoop(const Op &Next) {
  const Locals Before = Now;
  const unsigned Index = Made.Loops.size();
  const AtomId Trip = Known.makeFresh({Atom::Trip, 0, trips()});
  Made.Loops.push_back(
      {Frames.size() == 1 ? Next.Site : ir::SiteId(), openLoops(), Trip, Before.Path});
  const auto Rehearse = [&](const Locals &Start) {
    const std::size_t Effects = Made.Effects.size(), Returns = frame().Returns.size();
    Locals End = runIteration(Next, Index, Start);
    Made.Effects.resize(Effects);
    Made.Loops.resize(Index + 1);
    frame().Returns.resize(Returns);
    return End;
  };
  Locals Start = Before, End;
  std::map<unsigned, Change> Changes;
  // `a = b; b = c` changes `a` only once `b` has changed.
  for (bool HasNew = true; HasNew && Made.IsWhole;) {
    End = Rehearse(Start);
    HasNew = false;
    for (auto &[Number, Held] : Start.Slots) {
      if (Changes.contains(Number) || !End.Slots.contains(Number) || End.Slots[Number] == Held)
        continue;
      HasNew = true;
      const Slot::Cell *Old = scalarIn(Held), *New = scalarIn(End.Slots[Number]);
      Change &Of = Changes[Number] = {Held.Variable, Old ? Old->Held : Held.whole(Known)};
      Of.Carried = Known.makeFresh({Atom::Carried, 0, {Term::of(Trip)}});
      Of.IsScalar = Old && New && Old->Bytes == New->Bytes &&
                    Known.rootOf(Old->Held) == Known.rootOf(New->Held);
      Of.Start = (Of.IsScalar ? Of.Entry : 0) + Term::of(Of.Carried);
      Held = Of.IsScalar ? Slot{Held.Variable, {{0, {Of.Start, Old->Bytes}}}}
                         : Slot{Held.Variable, {}, Of.Start};
    }
  }
  const auto EndOf = [&](unsigned Number) {
    const Slot::Cell *Only = scalarIn(End.Slots[Number]);
    return Only && Changes[Number].IsScalar ? Only->Held : End.Slots[Number].whole(Known);
  };
  for (auto &[Number, Of] : Changes) {
    const Term Step = EndOf(Number) - Of.Start;
    Of.IsInduction = Of.IsScalar && !Known.reaches(Step, [&](AtomId Id) { return Id == Trip; });
    if (Of.IsInduction)
      Start.Slots[Number].Cells[0].Held = Of.Start = Of.Entry + Step * Term::of(Trip);
  }
  End = runIteration(Next, Index, Start);
  Now = Before;
  ++Version;
  Loop &Done = Made.Loops[Index];
  Done.Count = countOf(Known, Done);
  const Term Ending = operation(0, {Done.Condition, Done.Leaves ? End.Path : 0});
  for (auto &[Number, Of] : Changes) {
    Of.End = EndOf(Number);
    Made.IsWhole &= !Of.IsScalar || Known.rootOf(Of.End) == Known.rootOf(Of.Entry);
    // What a sum gains does not rest on what it had.
    const bool IsSum = Of.IsScalar && !Known.reaches(Of.End - Of.Start,
                                                     [&](AtomId Id) { return Id == Of.Carried; });
    llvm::append_range(Known[Of.Carried].Inputs,
                       IsSum ? std::vector{Of.End - Of.Start} : std::vector{Of.Entry, Of.End});
    Of.Final = Known.makeFresh({Atom::Final, 0, {Term::of(Of.Carried), Ending}});
    const bool KeepsEntry = IsSum || (Of.IsScalar && Known.rootOf(Of.Entry));
    if (Slot &Held = Now.Slots[Number]; Of.IsScalar)
      Held.Cells[0].Held = (KeepsEntry ? Of.Entry : 0) + Term::of(Of.Final);
    else
      Held = {Held.Variable, {}, Term::of(Of.Final)};
    Done.Changes.push_back(std::move(Of));
  }
  if (frame().Function.Loops[Next.Index].Leaves)
    Now.Path = operation(0, {Now.Path, Ending});
}

void Tracer::jump(const Op &Next) {
  if (Next.Code == Opcode::Return) {
    for (const OpenLoop &Left : llvm::drop_begin(Open, frame().OuterLoops))
      Made.Loops[Left.Index].Leaves = true;
    frame().Returns.emplace_back(Now, Next.Operands.empty() ? 0 : operand(Next, 0));
  } else {
    Made.Loops[Open.back().Index].Leaves |= Next.Code == Opcode::Break;
    (Next.Code == Opcode::Break ? Open.back().Breaks : Open.back().Continues).push_back(Now);
  }
  Now.IsLive = false;
}

void Tracer::run(llvm::ArrayRef<Op> Ops) {
  for (const Op &Next : Ops) {
    Made.IsWhole &= ++Steps < tuning::TraceSteps;
    if (!Now.IsLive || !Made.IsWhole)
      return;
    Term Result;
    switch (Next.Code) {
    case Opcode::If:
      Result = runChoice(Next);
      break;
    case Opcode::Loop:
      runLoop(Next);
      break;
    case Opcode::Break:
    case Opcode::Continue:
    case Opcode::Return:
      jump(Next);
      break;
    case Opcode::Switch:
    case Opcode::Label:
    case Opcode::Goto:
    case Opcode::Exit:
    case Opcode::Gap:
      Made.IsWhole = false;
      break;
    default:
      Result = perform(Next);
    }
    if (Next.Result != 0)
      frame().Registers[Next.Result] = std::move(Result);
  }
}

Term Tracer::invoke(ir::FunctionId Callee, const Op &By, llvm::ArrayRef<Term> Arguments, Term This,
                    Term Destination) {
  const ir::Function &Target = Source.define(Callee);
  Made.IsWhole &=
      llvm::none_of(Frames, [&](const Frame &Outer) { return &Outer.Function == &Target; });
  OwnCall = Frames.size() == 1 ? By.Site : OwnCall;
  const unsigned FirstSlot = frame().FirstSlot + frame().Function.Slots;
  const Term Path = Now.Path;
  Frames.push_back({Target, FirstSlot, Open.size(), std::move(This), std::move(Destination),
                    std::vector<Term>(Target.Registers)});
  for (const auto [Index, Argument] :
       llvm::enumerate(Arguments.take_front(Target.Parameters.size())))
    if (const ir::Type &Type = Code.Types[Target.Parameters[Index].Type]; Type.IsScalar)
      store(addressOf(Index), Type.scalar().Bytes, {}, Argument);
    else
      copy(addressOf(Index), Argument, Type, {}, By.Site);
  run(Target.Body.Ops);
  Term Result;
  for (auto &[State, Returned] : frame().Returns) {
    const Term Way = operation(0, {State.Path});
    Result = Now.IsLive ? choose(Known, Way, Result, Returned) : Returned;
    Now.join(Known, Way, std::move(State));
  }
  Frames.pop_back();
  Now.Slots.erase(Now.Slots.lower_bound(FirstSlot), Now.Slots.end());
  Now.Path = Path;
  return Result;
}

void Tracer::traceKernel(ir::FunctionId Kernel) {
  const ir::Function &Function = Source.define(Kernel);
  Frames.push_back({Function, 0, 0, {}, {}, std::vector<Term>(Function.Registers)});
  for (const auto [Index, Parameter] : llvm::enumerate(Function.Parameters)) {
    Slot &Held = Now.Slots[Index] = {Parameter.Name};
    for (const ir::Leaf &Part : Code.Types[Parameter.Type].Leaves) {
      const Term Given =
          Known.make({Atom::Parameter, Index, {Part.Offset}, Part.Type == ir::PointerType});
      Held.write(Known, Part.Offset, Part.Type.Bytes, Given);
      if (Code.Variables[Parameter.Name].IsRestrict)
        Made.Exclusive.push_back(*Given.atom());
    }
  }
  for (const auto [Which, Axes] : llvm::enumerate(Made.Indices))
    for (const auto [Axis, Id] : llvm::enumerate(Axes))
      Id = *Known.make({Atom::Index, Which * 4 + Axis}).atom();
  run(Function.Body.Ops);
}

Trace traceKernel(ir::Source &Source, ir::FunctionId Kernel) {
  // The first walk finds what is written. It shares its atoms, so that the roots stay the same.
  Trace First;
  Tracer(Source, First, {}).traceKernel(Kernel);
  std::set<AtomId> Written;
  for (const Effect &Next : First.Effects)
    if (Next.Is == Effect::Store || Next.Is == Effect::Atomic)
      Written.insert(Next.Root);
  Trace Made{First.IsWhole, std::move(First.Known)};
  Tracer(Source, Made, std::move(Written)).traceKernel(Kernel);
  return Made;
}

} // namespace cudalint::dependence
