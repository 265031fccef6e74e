#include "analyzer/exec/Interpreter.h"

#include "analyzer/exec/Branches.h"
#include "analyzer/exec/Calls.h"
#include "analyzer/exec/Loops.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <bit>

namespace cudalint::exec {

using gpu::Operation;
using ir::Op;
using ir::Opcode;

namespace {

/// A pointer to a type is aligned for that type, whatever else the compiler knows of it.
Value assumeAligned(Value Pointer, unsigned Alignment) {
  const unsigned Zeros = std::countr_zero(Alignment);
  if (Pointer.isConstant() || Pointer.Shape.Zeros >= Zeros)
    return Pointer;
  if (Pointer.Shape.Offset % Alignment != 0)
    Pointer.Shape = Form::opaque(Pointer.Shape.hash());
  Pointer.Shape.Zeros = Zeros;
  return Pointer;
}

Value comparePointers(Thread &T, const Op &Next, const Value &A, const Value &B) {
  const auto IsNull = [](const Value &V) { return V.isConstant() && V.Bits[0] == 0; };
  if (isEquality(Next.How) && (IsNull(A) || IsNull(B)))
    return apply(Next.How, testPointer(T, IsNull(A) ? B : A), Value(), ir::BoolType);
  Value Result = operate(T, Next.How, A, B, ir::PointerType, Next.Site);
  // Two pointers from outside may be the same one in truth.
  if (T.firstOf(A).base() != T.firstOf(B).base() && !Result.isConstant())
    Result.dependOn(testPointer(T, A));
  return Result;
}

Value distance(Thread &T, const Op &Next, const Value &A, const Value &B) {
  // One of them came from code that was not followed, so their addresses say nothing.
  if (T.firstOf(A).base() != T.firstOf(B).base())
    return derived(T, {A, B}, ir::LongType, Next.Site);
  return apply(Operator::Div, apply(Operator::Sub, A, B, ir::LongType),
               Value::constant(Next.Number), ir::LongType);
}

Value binary(Thread &T, const Op &Next, const Value &A, const Value &B) {
  if (Next.has(Op::Free))
    return apply(Next.How, A, B, Next.Type);
  if (Next.Type == ir::DoubleType && (!A.isConstant() || !B.isConstant()))
    T.Side.usedDouble(Next.Site);
  return operate(T, Next.How, A, B, Next.Type, Next.Site);
}

Value addressOfFunction(Thread &T, ir::FunctionId Id) {
  const Address At = T.World.objectFor(Space::Function, Id.key()).first;
  T.World.objectAt(At)->Function = Id;
  T.TakenFunctions.insert(Id);
  return Value::constant(At.bits());
}

Value broadcast(Thread &T, const Value &Sent, const Op &Next) {
  if (Sent.From.has(Provenance::Scattered)) {
    Value Shared = derived(T, {}, Next.Type, Next.Site);
    Shared.From.add(Provenance::Data | (Sent.From.flags() & Provenance::Polled));
    return Shared;
  }
  Value Result = Value::runtime(Sent.Bits[Next.Number], mix(Next.Site.key(), T.Clock));
  Result.From = Sent.From;
  Result.Undefined = gpu::hasLane(Sent.Undefined & T.Now.Active, Next.Number) ? AllLanes : 0;
  Result.Unsure = Sent.Unsure != 0 ? AllLanes : 0;
  return Result;
}

void request(Thread &T, const Op &Next, Operation Kind) {
  if (Next.has(Op::Free))
    return;
  const Request Whole{.Site = Next.Site,
                      .Op = Kind,
                      .Bytes = Next.has(Op::Packed) ? Next.From.Bytes : Next.Type.Bytes,
                      .IsVolatile = Next.has(Op::Volatile),
                      .Stored = Next.Code == Opcode::Store ? &operandOf(T, Next, 1) : nullptr};
  if (Next.has(Op::Packed))
    requestPieces(T, operandOf(T, Next, 0), Next.Type.Bytes, Whole);
  else
    T.Side.request(operandOf(T, Next, 0), Whole);
}

Value load(Thread &T, const Op &Next) {
  request(T, Next, Operation::Load);
  return (Next.has(Op::Volatile) ? poll : read)(T, operandOf(T, Next, 0), Next.Type, Next.Site);
}

void access(Thread &T, const Op &Next) {
  const Value &Pointer = operandOf(T, Next, 0);
  const auto Kind = static_cast<Operation>(Next.Index);
  const unsigned Bytes = Next.Number != 0
                             ? Next.Number
                             : std::clamp<std::uint64_t>(operandOf(T, Next, 1).Bits[0],
                                                         gpu::BankBytes, gpu::WidestAccess);
  T.Side.request(Pointer, {.Site = Next.Site,
                           .Op = Kind,
                           .Bytes = Bytes,
                           .IsVolatile = Next.has(Op::Volatile),
                           .IsModelled = Next.has(Op::Modelled),
                           .Among = gpu::firstLanes(Next.From.Bytes),
                           .IsAsync = Next.has(Op::Async),
                           .IsCollective = Next.has(Op::Matrix),
                           .IsAtomic = Next.has(Op::Volatile),
                           .Source = Next.Operands.size() > 2 ? &operandOf(T, Next, 2) : nullptr,
                           .IsUncached = Next.has(Op::Uncached)});
  if (Kind == Operation::Store || Kind == Operation::Atomic)
    forget(T, Pointer, Bytes);
}

llvm::SmallVector<Value, 3> operandsOf(Thread &T, const Op &Next) {
  return llvm::map_to_vector<3>(Next.Operands,
                                [&](ir::Reg Input) { return T.frame().Registers[Input]; });
}

Value evaluate(Thread &T, const Op &Next) {
  const auto Operand = [&](unsigned Index) -> const Value & { return operandOf(T, Next, Index); };
  const auto Bytes = static_cast<std::int64_t>(Next.Number);
  switch (Next.Code) {
  case Opcode::Constant:
    return Value::constant(Next.Number);
  case Opcode::Binary:
    return binary(T, Next, Operand(0), Operand(1));
  case Opcode::Convert: {
    Value Result = convert(Operand(0), Next.From, Next.Type);
    if (Meter *Timer = T.meter())
      Timer->convert(Next.From, Next.Type, Result);
    if (Next.Site) {
      T.Side.widened(Operand(0), Next);
      Result.From.remove(Provenance::Wrapped);
    }
    return Result;
  }
  case Opcode::Derive: {
    Value Result = derived(T, operandsOf(T, Next), Next.Type, Next.Site);
    Result.From.add(Next.has(Op::Volatile) ? Provenance::Polled : 0);
    return Result;
  }
  case Opcode::Broadcast:
    return broadcast(T, Operand(0), Next);
  case Opcode::ReadRegister:
    return T.Side.readRegister(static_cast<ir::Register>(Next.Index), Next.Number);
  case Opcode::Local:
    return Value::constant((T.addressOf(Next.Index) + Next.Number).bits());
  case Opcode::Global:
    return addressOfGlobal(T, {Next.Index});
  case Opcode::Function:
    return addressOfFunction(T, {Next.Index});
  case Opcode::Literal:
    if (T.World.Given.Arguments && Next.Number != 0)
      return Value::constant(T.World.textObject(T.Code.Texts[Next.Number - 1]).bits());
    return Value::constant(T.World.objectFor(Space::Static, Next.Site.key()).first.bits());
  case Opcode::This:
    return T.frame().This;
  case Opcode::ResultAddress:
    return T.frame().Destination;
  case Opcode::New:
    return T.Side.allocate(Next);
  case Opcode::Member:
    return advance(assumeAligned(Operand(0), Next.Index), Bytes);
  case Opcode::Element:
    T.Side.widened(Operand(1), Next);
    return offsetPointer(T, Operand(0), Operand(1), Bytes);
  case Opcode::IsSet:
    return testPointer(T, Operand(0));
  case Opcode::ComparePointers:
    return comparePointers(T, Next, Operand(0), Operand(1));
  case Opcode::Distance:
    return distance(T, Next, Operand(0), Operand(1));
  case Opcode::ToWindow:
    return toWindow(Operand(0));
  case Opcode::FromWindow:
    return fromWindow(Operand(0));
  case Opcode::Load:
    return load(T, Next);
  default:
    llvm_unreachable("the operation has no value");
  }
}

/// It is the most frequent operation, so a value that is there goes straight to its register.
void get(Thread &T, const Op &Next) {
  const Address At = T.addressOf(Next.Index) + Next.Number;
  const Contents *Held = T.Now.Locals.find(At.object());
  if (const Cell *Exact = Held ? Held->find(At.offset(), Next.Type) : nullptr)
    T.frame().resultOf(Next) = Exact->Held;
  else
    T.frame().resultOf(Next) = readCell(T, At, Next.Type);
}

void name(Thread &T, const Op &Next, const Value &New) {
  if (Next.has(Op::Named) && New.From.unknowns().size() == 1)
    T.Side.assigned(New, Next.Code == Opcode::Set
                             ? T.Code.Variables[T.slotAt(T.addressOf(Next.Index))->Variable].Name
                             : T.Code.Sites[Next.Site].Name);
}

Task perform(Thread &T, const Op &Next) {
  assert(!Next.isTest() && "a test stands only at the end of a condition");
  const auto Operand = [&](unsigned Index) -> const Value & { return operandOf(T, Next, Index); };
  switch (Next.Code) {
  case Opcode::Spend:
    T.spend(static_cast<double>(Next.Number));
    if (Meter *Timer = T.meter())
      Timer->issue(Next.Number, 0);
    break;
  case Opcode::Mention:
    T.Side.mentioned(Next.Site, T.Code.Reasons[Next.Number]);
    if (Meter *Timer = T.meter())
      Timer->issue(0, Next.Index);
    break;
  case Opcode::Declare:
    T.declare(Next.Index, {static_cast<std::uint32_t>(Next.Number)}, Next.Site);
    break;
  case Opcode::Initialized:
    T.slotAt(T.addressOf(Next.Index))->IsWritten = false;
    break;
  case Opcode::Release:
    T.release(Next.Index);
    break;
  case Opcode::Get:
    get(T, Next);
    break;
  case Opcode::Set:
    writeCell(T, T.addressOf(Next.Index) + Next.Number, Next.Type, Operand(0));
    name(T, Next, Operand(0));
    break;
  case Opcode::Store:
    request(T, Next, Operation::Store);
    write(T, Operand(0), Next.Type, Operand(1));
    name(T, Next, Operand(1));
    break;
  case Opcode::StoreBits:
    request(T, Next, Operation::Store);
    writeBits(T, Operand(0), Next.Type, Operand(1), Next.Number, Next.Index);
    break;
  case Opcode::Copy:
    copy(T, Operand(0), Operand(1), T.Code.Types[{Next.Index}], Next.Site,
         {static_cast<std::uint32_t>(Next.Number)}, Next.has(Op::Volatile));
    break;
  case Opcode::Zero:
    fillWithZeros(T, Operand(0), T.Code.Types[{Next.Index}]);
    break;
  case Opcode::Forget:
    (Next.has(Op::Modelled) ? distrust : forget)(T, Operand(0), Next.Number);
    break;
  case Opcode::Access:
    access(T, Next);
    break;
  case Opcode::If:
    return runIf(T, Next);
  case Opcode::Loop:
    return runLoop(T, Next);
  case Opcode::Switch:
    return runSwitch(T, Next);
  case Opcode::Label:
  case Opcode::Goto:
  case Opcode::Break:
  case Opcode::Continue:
  case Opcode::Return:
  case Opcode::Exit:
    runJump(T, Next);
    break;
  case Opcode::Trap:
    T.Now.Active = 0;
    break;
  case Opcode::Call:
    return runCall(T, Next);
  case Opcode::Launch:
    runLaunch(T, Next);
    break;
  case Opcode::Synchronize:
    return T.Side.synchronize(static_cast<ir::Ordering>(Next.Index), Next.Site);
  case Opcode::Coordinate:
    return T.Side.coordinate({static_cast<ir::Primitive>(Next.Index), Next.Site,
                              operandsOf(T, Next), static_cast<ir::Queue>(Next.Number)},
                             T.frame().resultOf(Next));
  case Opcode::Gap:
    T.Side.reportGap(static_cast<ir::GapKind>(Next.Index), Next.Site, T.Code.Reasons[Next.Number]);
    break;
  default:
    T.frame().resultOf(Next) = evaluate(T, Next);
  }
  return {};
}

/// Runs operations off the front of \p Ops until one leaves work to be awaited.
Task runUntilTask(Thread &T, llvm::ArrayRef<Op> &Ops) {
  while (!Ops.empty()) {
    const Op &Next = Ops.consume_front();
    // With no lane running, go only where lanes may be waiting. They may use a variable whose
    // declaration they jumped over.
    if (T.step() || Next.Code == Opcode::Label || Next.Code == Opcode::Declare) {
      if (Task Rest = perform(T, Next))
        return Rest;
    } else if (T.frame().Ahead.Waiting.empty()) {
      Ops = {};
    }
  }
  return {};
}

Task runAfter(Thread &T, Task Pending, llvm::ArrayRef<Op> Ops) {
  for (; Pending; Pending = runUntilTask(T, Ops))
    co_await Pending;
}

} // namespace

Task run(Thread &T, llvm::ArrayRef<Op> Ops) {
  Task Pending = runUntilTask(T, Ops);
  return Pending && !Ops.empty() ? runAfter(T, std::move(Pending), Ops) : std::move(Pending);
}

} // namespace cudalint::exec
