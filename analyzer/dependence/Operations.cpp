#include "analyzer/dependence/Tracer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace cudalint::dependence {

using ir::Op;
using ir::Opcode;
using ir::Operator;
using ir::Scalar;

namespace {

/// A product of longer sums is no index.
constexpr std::size_t MaxParts = 64;

/// Whether a conversion keeps the number, but for its rounding and for sizes that no index has.
bool keepsNumber(Scalar From, Scalar To) {
  if (From.Kind == Scalar::Float || To.Kind == Scalar::Float)
    return From.Kind == To.Kind;
  return From == To || (To.isInteger() && To.Bytes >= 4 && From.Kind != Scalar::Pointer);
}

} // namespace

Effect &Tracer::note(Effect::Kind Is, ir::SiteId Site, Term Value) {
  Version += Is == Effect::Load ? 0 : 1;
  const bool IsInCallee = Frames.size() > 1;
  return Made.Effects.emplace_back(Is, IsInCallee ? OwnCall : Site, IsInCallee, openLoops(),
                                   Now.Path, std::move(Value));
}

Slot *Tracer::slotAt(const Term &Address) {
  const auto Root = Known.rootOf(Address);
  return Root && Known[*Root].Is == Atom::Slot ? &Now.Slots[Known[*Root].Detail] : nullptr;
}

Term Tracer::access(Effect::Kind Is, const Term &Address, std::int64_t Bytes, ir::SiteId Site,
                    Term Value, bool IsPointer) {
  const auto Root = Known.rootOf(Address);
  const Atom::Kind From = Root ? Known[*Root].Is : Atom::Operation;
  const bool IsFollowed = From == Atom::Parameter || From == Atom::Variable || From == Atom::Load;
  Term Result;
  if (Is != Effect::Store) {
    Atom Loaded{Atom::Load, static_cast<std::uint64_t>(Bytes), {Address}, IsPointer};
    if (!IsFollowed || Written.contains(*Root)) {
      llvm::append_range(Loaded.Inputs, trips());
      Loaded.Inputs.emplace_back(Version);
    }
    Result = Known.make(std::move(Loaded));
  }
  if (!IsFollowed) {
    // It may even be a variable of the thread.
    Made.IsWhole &= Is == Effect::Load;
    note(Effect::Unknown, Site, Address);
    return Result;
  }
  Effect &Noted = note(Is, Site, Is == Effect::Load ? Result : std::move(Value));
  std::tie(Noted.Root, Noted.Offset, Noted.Bytes) =
      std::tuple(*Root, Address - Term::of(*Root), Bytes);
  return Result;
}

Term Tracer::load(const Term &Address, std::int64_t Bytes, ir::SiteId Site, bool IsPointer) {
  if (const Slot *Held = slotAt(Address))
    return Held->read(Known, Address - Term::of(*Known.rootOf(Address)), Bytes, IsPointer);
  return access(Effect::Load, Address, Bytes, Site, {}, IsPointer);
}

void Tracer::store(const Term &Address, std::int64_t Bytes, ir::SiteId Site, const Term &Value) {
  if (Slot *Held = slotAt(Address))
    Held->write(Known, Address - Term::of(*Known.rootOf(Address)), Bytes, Value);
  else
    access(Effect::Store, Address, Bytes, Site, Value);
}

void Tracer::copy(const Term &To, const Term &From, const ir::Type &Type, ir::SiteId Stored,
                  ir::SiteId Loaded) {
  const auto Bytes = static_cast<std::int64_t>(Type.Bytes);
  const Term Whole = load(From, Bytes, Loaded);
  std::int64_t Covered = 0;
  for (const ir::Leaf &Part : Type.Leaves)
    Covered += Part.Type.Bytes;
  if (!slotAt(To) || Covered != Bytes)
    store(To, Bytes, Stored, Whole);
  for (const ir::Leaf &Part :
       slotAt(To) ? llvm::ArrayRef(Type.Leaves) : llvm::ArrayRef<ir::Leaf>()) {
    const bool IsPointer = Part.Type == ir::PointerType;
    store(To + Part.Offset, Part.Type.Bytes, Stored,
          slotAt(From) ? load(From + Part.Offset, Part.Type.Bytes, Loaded, IsPointer)
                       : Known.make({Atom::Load, 0, {Whole, Part.Offset}, IsPointer}));
  }
}

Term Tracer::binary(Operator How, const Term &A, const Term &B, Scalar Type) {
  const bool IsIndex = Type.isInteger() && Type.Bytes >= 4;
  if (How <= Operator::Sub && (IsIndex || Type.Kind == Scalar::Float))
    return How == Operator::Add ? A + B : A - B;
  if (IsIndex && How == Operator::Mul && A.parts().size() * B.parts().size() <= MaxParts)
    return A * B;
  if (IsIndex && How == Operator::Shl && B.constant() >= 0 && B.constant() < 32)
    return A * (std::int64_t{1} << *B.constant());
  if (IsIndex && How == Operator::Div && A.constant() >= 0 && B.constant() > 0)
    return *A.constant() / *B.constant();
  return Known.make({Atom::Binary, static_cast<unsigned>(How), {A, B}});
}

Term Tracer::callUnknown(const Op &Next, const ir::Call &Shape, llvm::ArrayRef<Term> Arguments,
                         const Term &Destination) {
  const ir::Function &Target = Code.Functions[Shape.Callee];
  const ir::Intrinsic &Is = Target.Builtin;
  const auto BytesOf = [&](ir::TypeId Type) {
    return static_cast<std::int64_t>(Code.Types[Type].Bytes);
  };
  std::vector<Term> Inputs;
  for (const auto [Given, Argument] : llvm::zip(Arguments, Shape.Arguments))
    if (!Argument.IsObject)
      Inputs.push_back(slotAt(Given) ? slotAt(Given)->whole(Known) : Given);
    else if (Argument.IsRead)
      Inputs.push_back(load(Given, BytesOf(Argument.Type), Argument.Site));
  Term Result =
      operation(Shape.Callee.key(), Inputs, Code.Types[Shape.Result].scalar() == ir::PointerType);
  bool HasOutput = BytesOf(Shape.Result) != 0;
  bool IsPure =
      !Target.IsInProject && !Target.IsNoReturn &&
      (Is.isArithmetic() ||
       llvm::is_contained({ir::Effect::None, ir::Effect::Opaque, ir::Effect::Random}, Is.Does));
  for (const auto [Given, Argument] : llvm::zip(Arguments, Shape.Arguments))
    if (Argument.IsObject && Argument.IsWritable) {
      store(Given, BytesOf(Argument.Type), Argument.Site, operation(0, {Result}));
      HasOutput = true;
    } else if (Slot *Lent = slotAt(Given); Lent && Argument.Lent != 0) {
      *Lent = {Lent->Variable, {}, operation(0, {Result})};
      HasOutput = true;
    } else if (!Argument.IsObject && Code.Types[Argument.Type].scalar() == ir::PointerType &&
               !Lent) {
      IsPure = false;
    }
  // One that gives nothing is called for something else.
  if (!IsPure || !HasOutput) {
    note(Is.Does == ir::Effect::Print  ? Effect::Print
         : Is.Does == ir::Effect::Trap ? Effect::Stop
         : Is.isCollective()           ? Effect::Meeting
                                       : Effect::Unknown,
         Next.Site, Result);
    Inputs = trips();
    Inputs.push_back(Result);
    Result = Term::of(Known.makeFresh({Atom::Operation, 0, std::move(Inputs)}));
  }
  if (Shape.HasDestination)
    store(Destination, BytesOf(Shape.Result), Next.Site, Result);
  return Shape.ReturnsReference && Shape.HasReceiver ? Arguments.front() : Result;
}

Term Tracer::call(const Op &Next) {
  const ir::Call &Shape = frame().Function.Calls[Next.Index];
  const ir::Function &Target = Code.Functions[Shape.Callee];
  Made.IsWhole &= static_cast<bool>(Shape.Callee);
  std::vector<Term> Operands;
  for (unsigned Index = Shape.Callee ? 0 : 1; Index < Next.Operands.size(); ++Index)
    Operands.push_back(operand(Next, Index));
  llvm::ArrayRef<Term> Arguments = Operands;
  const Term Destination = Shape.HasDestination ? Arguments.consume_front() : 0;
  if (Target.HasBody && Target.Builtin.Does == ir::Effect::None && !Target.IsNoReturn)
    return invoke(Shape.Callee, Next, Arguments.drop_front(Shape.HasReceiver ? 1 : 0),
                  Shape.HasReceiver ? Arguments.front() : 0, Destination);
  const ir::Type &Result = Code.Types[Shape.Result];
  const bool TakesValues =
      !Shape.HasDestination && llvm::none_of(Shape.Arguments, std::mem_fn(&ir::Argument::IsObject));
  const auto Pointee = [&] {
    return static_cast<std::int64_t>(Code.Types[Shape.Arguments[0].Pointee].Bytes);
  };
  switch (TakesValues ? Target.Builtin.Does : ir::Effect::None) {
  case ir::Effect::Min:
  case ir::Effect::Max:
    return binary(Target.Builtin.Does == ir::Effect::Min ? Operator::Min : Operator::Max,
                  Arguments[0], Arguments[1], Result.scalar());
  case ir::Effect::Multiply:
  case ir::Effect::MultiplyAdd:
    return binary(Operator::Mul, Arguments[0], Arguments[1], Result.scalar()) +
           (Arguments.size() > 2 ? Arguments[2] : 0);
  case ir::Effect::Load:
    if (Target.Builtin.detail<bool>())
      break;
    return load(Arguments[0], Pointee(), Next.Site, Result.scalar() == ir::PointerType);
  case ir::Effect::Atomic:
    return access(Effect::Atomic, Arguments[0], Pointee(), Next.Site,
                  operation(0, Arguments.drop_front()));
  default:
    break;
  }
  if (Target.Builtin.Does == ir::Effect::Identity && Shape.ReturnsReference)
    return Arguments[0];
  if (Target.Builtin.Does != ir::Effect::Load || !Shape.HasDestination)
    return callUnknown(Next, Shape, Arguments, Destination);
  copy(Destination, Arguments[0], Result, Next.Site, Next.Site);
  return {};
}

Term Tracer::perform(const Op &Next) {
  const auto Operand = [&](unsigned Index) { return operand(Next, Index); };
  const auto Number = static_cast<std::int64_t>(Next.Number);
  const bool IsPointer = Next.Type == ir::PointerType;
  const unsigned Own = frame().FirstSlot + Next.Index;
  std::vector<Term> Inputs;
  Inputs.reserve(Next.Operands.size());
  for (unsigned Index = 0; Index < Next.Operands.size(); ++Index)
    Inputs.push_back(Operand(Index));
  if (Next.has(Op::Volatile))
    note(Effect::Meeting, Next.Site, operation(0, Inputs));
  switch (Next.Code) {
  case Opcode::Constant:
    if (Next.Type.Kind == Scalar::Float && Number != 0)
      return operation(Next.Type.Bytes, {Number});
    return Next.Type.Bytes == 4 ? llvm::SignExtend64<32>(Number) : Number;
  case Opcode::Binary:
  case Opcode::ComparePointers:
    return binary(Next.How, Inputs[0], Inputs[1], Next.Type);
  case Opcode::Convert:
    return keepsNumber(Next.From, Next.Type) || Inputs[0] == 0
               ? Inputs[0]
               : operation(ir::mix(Next.Type.Kind, Next.Type.Bytes), Inputs, IsPointer);
  case Opcode::IsSet:
  case Opcode::Distance:
    return operation(ir::mix(static_cast<unsigned>(Next.Code), Number), Inputs);
  case Opcode::ReadRegister:
    return Known.make({Atom::Index, Next.Index * 4 + Next.Number});
  case Opcode::Local:
    return addressOf(Next.Index) + Number;
  case Opcode::Global:
  case Opcode::Literal: {
    // All dynamic shared arrays are one.
    const bool IsOwn = Next.Code == Opcode::Global &&
                       Code.Variables[{Next.Index}].Home != ir::Storage::DynamicShared;
    const Term Address = Known.make({Atom::Variable,
                                     IsOwn ? Next.Index : 0,
                                     {Next.Code == Opcode::Global ? 0 : 1},
                                     /*IsPointer=*/true});
    if (Next.Code == Opcode::Literal || Code.Variables[{Next.Index}].Home != ir::Storage::Device)
      Made.Exclusive.push_back(*Address.atom());
    return Address;
  }
  case Opcode::This:
    return frame().This;
  case Opcode::ResultAddress:
    return frame().Destination;
  case Opcode::Member:
    return Inputs[0] + Number;
  case Opcode::Element:
    return Inputs[0] + Inputs[1] * Number;
  case Opcode::Declare:
    Now.Slots[Own] = {{static_cast<std::uint32_t>(Next.Number)}};
    return {};
  case Opcode::Release:
    Now.Slots.erase(Now.Slots.lower_bound(Own), Now.Slots.end());
    return {};
  case Opcode::Get:
    return Now.Slots[Own].read(Known, Number, Next.Type.Bytes, IsPointer);
  case Opcode::Set:
    Now.Slots[Own].write(Known, Number, Next.Type.Bytes, Inputs[0]);
    return {};
  case Opcode::Load:
    return load(Inputs[0], Next.Type.Bytes, Next.Site, IsPointer);
  case Opcode::Store:
    store(Inputs[0], Next.Type.Bytes, Next.Site, Inputs[1]);
    return {};
  case Opcode::StoreBits:
    store(Inputs[0], Next.Type.Bytes, Next.Site,
          operation(0, {load(Inputs[0], Next.Type.Bytes, Next.Site), Inputs[1]}));
    return {};
  case Opcode::Copy:
    copy(Inputs[0], Inputs[1], Code.Types[{Next.Index}], Next.Site,
         {static_cast<std::uint32_t>(Next.Number)});
    return {};
  case Opcode::Zero:
    store(Inputs[0], static_cast<std::int64_t>(Code.Types[{Next.Index}].Bytes), Next.Site, 0);
    return {};
  case Opcode::Call:
    return call(Next);
  case Opcode::Initialized:
    return {};
  default:
    note(Next.Code == Opcode::Synchronize ? Effect::Meeting : Effect::Unknown, Next.Site,
         operation(0, Inputs));
    llvm::append_range(Inputs, trips());
    return Term::of(Known.makeFresh({Atom::Operation, 0, std::move(Inputs), IsPointer}));
  }
}

} // namespace cudalint::dependence
