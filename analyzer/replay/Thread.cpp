#include "analyzer/replay/Thread.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/gpu/Access.h"
#include "analyzer/replay/Library.h"
#include "analyzer/tuning/Tuning.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

namespace cudalint::replay {

using ir::Effect;
using ir::Op;
using ir::Opcode;
using ir::Ordering;

namespace {

/// All the local memory that a thread can have.
constexpr std::int64_t MaxLocalBytes = 512 << 10;

/// Copies take place at once, so a thread need not wait for its own.
bool isAboutCopies(ir::Primitive Does) { return Does >= ir::Primitive::Commit; }

} // namespace

std::uint8_t *Thread::localBytes(Address At, unsigned Count) {
  if (At.object() >= Slots.size() || At.offset() < 0 || At.offset() > MaxLocalBytes) {
    Gpu.fail("it leaves a local array for the inputs that were tried");
    return nullptr;
  }
  auto &Bytes = Slots[At.object()];
  Bytes.resize(std::max<std::size_t>(Bytes.size(), At.offset() + Count));
  return Bytes.data() + At.offset();
}

Word Thread::load(Word Where, Scalar Type) {
  if (Address(Where).space() != Space::Local)
    return Gpu.Given.read(Gpu.memoryAt(Where), Where, Type);
  Word Number = 0;
  if (const std::uint8_t *Bytes = localBytes(Address(Where), Type.Bytes))
    std::memcpy(&Number, Bytes, std::min<std::size_t>(Type.Bytes, sizeof Number));
  return exec::normalize(Number, Type);
}

void Thread::store(Word Where, Scalar Type, Word Number, bool IsAtomic) {
  if (Address(Where).space() != Space::Local)
    Gpu.memoryAt(Where).write(Where, Type, Number, IsAtomic);
  else if (std::uint8_t *Bytes = localBytes(Address(Where), Type.Bytes))
    std::memcpy(Bytes, &Number, std::min<std::size_t>(Type.Bytes, sizeof Number));
}

void Thread::copy(Word To, Word From, std::uint64_t Bytes, llvm::ArrayRef<ir::Leaf> Leaves) {
  // Members go by their types, so that inputs are made up to suit them.
  for (std::uint64_t Done = 0; Done < Bytes && Gpu.step();) {
    Leaves = Leaves.drop_while([&](const ir::Leaf &L) { return std::cmp_less(L.Offset, Done); });
    const bool IsLeaf = !Leaves.empty() && std::cmp_equal(Leaves.front().Offset, Done) &&
                        Leaves.front().Type.Bytes <= std::min(sizeof(Word), Bytes - Done);
    const Scalar Type = IsLeaf ? Leaves.front().Type : ir::CharType;
    store(To + Done, Type, load(From + Done, Type));
    Done += Type.Bytes;
  }
}

void Thread::enter(ir::FunctionId Function, llvm::ArrayRef<Word> Arguments, Word This,
                   Word Destination) {
  const Steps &Code = Gpu.stepsOf(Function);
  Frames.push_back({&Code, 0, static_cast<unsigned>(Registers.size()),
                    static_cast<unsigned>(Slots.size()), This, Destination});
  Registers.resize(Registers.size() + Code.Source.Registers);
  Slots.resize(Slots.size() + Code.Source.Slots);
  if (Frames.size() > tuning::MaxCallDepth)
    Gpu.fail("its recursion is too deep");
  for (const auto [Index, Parameter] : llvm::enumerate(Code.Source.Parameters)) {
    const ir::Type &Type = Gpu.Code.Types[Parameter.Type];
    if (Index < Arguments.size() && Type.IsScalar)
      store(addressOf(Index), Type.scalar(), Arguments[Index]);
    else if (Index < Arguments.size())
      copy(addressOf(Index), Arguments[Index], Type.Bytes, Type.Leaves);
  }
}

void Thread::leave(Word Result) {
  Registers.resize(Frames.back().FirstRegister);
  Slots.resize(Frames.back().FirstSlot);
  Frames.pop_back();
  if (!hasEnded())
    resume(Result);
}

void Thread::resume(Word Result) {
  Waits.reset();
  if (const ir::Reg Into = Frames.back().Code->List[Frames.back().Next - 1].Op->Result; Into != 0)
    reg(Into) = Result;
}

Word Thread::readRegister(ir::Register Which, unsigned Axis) const {
  switch (Which) {
  case ir::Register::ThreadIdx:
    return Gpu.Start.Block.position(Rank)[Axis];
  case ir::Register::BlockIdx:
    return Block[Axis];
  case ir::Register::BlockDim:
    return Gpu.Start.Block[Axis];
  case ir::Register::GridDim:
    return Gpu.Start.Grid[Axis];
  default:
    return Which == ir::Register::Lane ? lane() : Rank / gpu::WarpSize;
  }
}

Word Thread::evaluate(const Op &Next) {
  const auto Operand = [&](unsigned Index) { return operand(Next, Index); };
  switch (Next.Code) {
  case Opcode::Constant:
    return Next.Type.isInteger() ? Gpu.sized(Next.Number) : Next.Number;
  case Opcode::Binary:
  case Opcode::Compare:
    return apply(Next.How, Operand(0), Operand(1), Next.Type);
  case Opcode::Test:
    return Operand(0);
  case Opcode::Convert:
    return exec::convert(Operand(0), Next.From, Next.Type);
  case Opcode::Derive: {
    // The address that PTX loads from may move, and its outputs stay the same.
    Word Hash = Loaded.value_or(0);
    for (const ir::Reg Input : Loaded ? llvm::ArrayRef<ir::Reg>() : Next.Operands)
      Hash = ir::mix(Hash, reg(Input));
    return exec::convert(ir::mix(Hash, Next.Result) % 64, ir::SizeType, Next.Type);
  }
  case Opcode::ReadRegister:
    return readRegister(static_cast<ir::Register>(Next.Index), Next.Number);
  case Opcode::Local:
    return addressOf(Next.Index, Next.Number);
  case Opcode::Global:
    return Gpu.addressOf({Next.Index});
  case Opcode::Function:
    return Address(Space::Function, Next.Index).bits();
  case Opcode::Literal:
    return Gpu.Given.objectNamed(Space::Static, "\"").bits();
  case Opcode::This:
    return Frames.back().This;
  case Opcode::ResultAddress:
    return Frames.back().Destination;
  case Opcode::Member:
    return (Address(Operand(0)) + Next.Number).bits();
  case Opcode::Element:
    return (Address(Operand(0)) + Operand(1) * Next.Number).bits();
  case Opcode::IsSet:
    return Operand(0) != 0 ? 1 : 0;
  case Opcode::ComparePointers:
    return apply(Next.How, Operand(0), Operand(1), ir::SizeType);
  case Opcode::Distance:
    return apply(ir::Operator::Div, Operand(0) - Operand(1), Next.Number, ir::LongType);
  case Opcode::ToWindow:
    return exec::toWindow(exec::Value::constant(Operand(0))).Bits[0];
  case Opcode::FromWindow:
    return exec::fromWindow(exec::Value::constant(Operand(0))).Bits[0];
  case Opcode::Get:
    return load(addressOf(Next.Index, Next.Number), Next.Type);
  case Opcode::Load:
    return load(Operand(0), Next.Type);
  default:
    Gpu.fail("it allocates memory, launches a kernel or passes values by inline PTX");
    return 0;
  }
}

void Thread::dispatch(const Step &Current) {
  const Steps &Code = *Frames.back().Code;
  const ir::Switch &Targets = Code.Source.Switches[Current.Op->Index];
  const Word Selector = operand(*Current.Op, 0);
  const auto Hit = llvm::find_if(Targets.Cases, [&](const ir::Case &Next) {
    return Selector - Next.Low <= Next.High - Next.Low;
  });
  const auto Label = Code.Labels.find((Hit != Targets.Cases.end() ? *Hit : Targets.Default).Label);
  Frames.back().Next = Code.Positions[Label != Code.Labels.end() ? Label->second : Current.First];
}

void Thread::call(const Op &Next) {
  const ir::Call &Shape = Frames.back().Code->Source.Calls[Next.Index];
  llvm::ArrayRef<ir::Reg> Operands = Next.Operands;
  ir::FunctionId Callee = Shape.Callee;
  if (!Callee) {
    const Address Pointer(reg(Operands.consume_front()));
    if (Pointer.space() != Space::Function)
      return Gpu.fail("it calls through a pointer that it is given");
    Callee = {Pointer.object()};
  }
  Call C{&Shape, &Gpu.Code.Functions[Callee],
         Shape.HasDestination ? reg(Operands.consume_front()) : 0};
  for (const ir::Reg Argument : Operands)
    C.Arguments.push_back(reg(Argument));
  const ir::Intrinsic &Does = C.Target->Builtin;
  if (C.Target->IsNoReturn || Does.Does == Effect::Trap) {
    Frames.clear();
  } else if (Does.isCollective() || Does.Orders == Ordering::Block) {
    Waits = {&Next, Does, std::move(C)};
  } else if (Does.Does == Effect::Coordinate && isAboutCopies(Does.detail<ir::Primitive>())) {
    resume(0);
  } else if (C.Target->HasBody && (Does.Does == Effect::None || Does.needsArguments())) {
    enter(Callee, llvm::ArrayRef(C.Arguments).drop_front(Shape.HasReceiver ? 1 : 0),
          Shape.HasReceiver ? C.Arguments.front() : 0, C.Destination);
  } else {
    resume(callLibrary(*this, C));
  }
}

void Thread::access(const Op &Next) {
  const auto Kind = static_cast<gpu::Operation>(Next.Index);
  const std::uint64_t Bytes = Next.Number != 0 ? Next.Number : operand(Next, 1);
  if (Next.Operands.size() > 2)
    return copy(operand(Next, 0), operand(Next, 2), Bytes);
  if (Kind == gpu::Operation::Store || Kind == gpu::Operation::Atomic)
    return Gpu.fail("it stores by inline PTX");
  Loaded = 0;
  for (unsigned Index = 0; Index < Bytes && lane() < Next.From.Bytes && Next.Number != 0; ++Index)
    Loaded = ir::mix(*Loaded, load(operand(Next, 0) + Index, ir::CharType));
}

void Thread::perform(const Step &Current) {
  const Op &Next = *Current.Op;
  const auto Operand = [&](unsigned Index) { return operand(Next, Index); };
  switch (Next.Code) {
  case Opcode::Declare:
    return Slots[Frames.back().FirstSlot + Next.Index].clear();
  case Opcode::Set:
    return store(addressOf(Next.Index, Next.Number), Next.Type, Operand(0));
  case Opcode::Store:
    return store(Operand(0), Next.Type, Operand(1));
  case Opcode::StoreBits: {
    const Word Mask = llvm::maskTrailingOnes<Word>(Next.Index) << Next.Number;
    return store(Operand(0), Next.Type,
                 (load(Operand(0), Next.Type) & ~Mask) | (Operand(1) << Next.Number & Mask));
  }
  case Opcode::Copy:
    return copy(Operand(0), Operand(1), Gpu.Code.Types[{Next.Index}].Bytes,
                Gpu.Code.Types[{Next.Index}].Leaves);
  case Opcode::Zero:
    for (Word Index = 0; Index < Gpu.Code.Types[{Next.Index}].Bytes && Gpu.step(); ++Index)
      store(Operand(0) + Index, ir::CharType, 0);
    return;
  case Opcode::Forget:
    // A long string or array, whose contents are the same in both versions.
    for (Word Index = 0; Index < Next.Number && Gpu.step(); ++Index)
      store(Operand(0) + Index, ir::CharType, ir::mix(Index, 0) % 64);
    return;
  case Opcode::Spend:
    return Loaded.reset();
  case Opcode::Access:
    return access(Next);
  case Opcode::Switch:
    return dispatch(Current);
  case Opcode::Return:
    return leave(Next.Operands.empty() ? 0 : Operand(0));
  case Opcode::Exit:
  case Opcode::Trap:
    return Frames.clear();
  case Opcode::Call:
    return call(Next);
  case Opcode::Synchronize:
    Waits = {&Next, {Effect::Barrier, static_cast<Ordering>(Next.Index)}};
    return;
  case Opcode::Coordinate:
    if (!isAboutCopies(static_cast<ir::Primitive>(Next.Index)))
      Gpu.fail("it uses a named barrier, an mbarrier or a bulk copy");
    return;
  case Opcode::Gap:
    return Gpu.fail(Gpu.Code.Reasons[Next.Number]);
  default:
    return resume(evaluate(Next));
  }
}

void Thread::run() {
  while (!hasEnded() && !Waits && Gpu.step()) {
    Frame &Now = Frames.back();
    if (Now.Next == Now.Code->List.size()) {
      leave(0);
      continue;
    }
    const Step &Current = Now.Code->List[Now.Next++];
    switch (Current.Does) {
    case Step::Perform:
      perform(Current);
      break;
    case Step::Jump:
      Now.Next = Now.Code->Positions[Current.First];
      break;
    case Step::Branch:
      Now.Next = Now.Code->Positions[evaluate(*Current.Op) != 0 ? Current.First : Current.Second];
      break;
    case Step::Move:
      reg(Current.Op->Result) = reg(Current.First);
    }
  }
}

} // namespace cudalint::replay
