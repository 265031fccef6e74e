// Reads the common instructions of inline PTX. The outputs of the others count as data.

#include "analyzer/warp/Interpreter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::warp {

using namespace clang;
using gpu::Operation;

namespace {

/// The bytes that an opcode such as `ld.global.v4.f32` moves for each lane.
unsigned bytesOf(llvm::ArrayRef<llvm::StringRef> Parts) {
  unsigned Count = 1;
  unsigned Bits = 32;
  for (llvm::StringRef Part : Parts) {
    unsigned Number = 0;
    const unsigned Pair = Part.consume_back("x2") ? 2 : 1;
    const llvm::StringRef Digits = Part.drop_while(llvm::isAlpha);
    if (Digits.getAsInteger(10, Number))
      continue;
    if (Part.front() == 'v')
      Count = Number;
    else if (llvm::StringRef("bsuf").contains(Part.front()))
      Bits = Number * Pair;
  }
  return std::max(Count * Bits / 8, 1U);
}

/// Splits at the commas that lie outside braces.
llvm::SmallVector<llvm::StringRef> splitOperands(llvm::StringRef Text) {
  llvm::SmallVector<llvm::StringRef> Operands;
  while (!(Text = Text.trim(", \t\r\n")).empty()) {
    const std::size_t End = Text.find(',', Text.front() == '{' ? Text.find('}') : 0);
    Operands.push_back(Text.take_front(End).trim());
    Text = Text.substr(End);
  }
  return Operands;
}

} // namespace

struct Interpreter::AsmOperands {
  const Expr *Site = nullptr;
  /// By name: "%0" and the registers that the text declares.
  llvm::StringMap<Value> Values;

  std::optional<Value> get(llvm::StringRef Text) const {
    if (std::int64_t Number = 0; !Text.getAsInteger(0, Number))
      return Value::constant(Number);
    const auto Entry = Values.find(Text);
    return Entry == Values.end() ? std::nullopt : std::optional(Entry->second);
  }
};

void Interpreter::executePtx(llvm::StringRef Instruction, AsmOperands &Operands) {
  Instruction = Instruction.ltrim("{} \t\r\n");
  const bool IsPredicated = Instruction.starts_with("@");
  if (IsPredicated)
    Instruction = llvm::getToken(Instruction).second;
  const auto [Opcode, Rest] = llvm::getToken(Instruction);
  llvm::SmallVector<llvm::StringRef> Parts;
  Opcode.split(Parts, '.');
  const llvm::SmallVector<llvm::StringRef> List = splitOperands(Rest);
  const llvm::StringRef Name = Parts.front();
  spend(1);
  if (Name == "bar" || Name == "barrier" || Name == "membar" || Name == "fence")
    barrier();
  if (List.size() < 2)
    return;

  const auto Touch = [&](llvm::StringRef Text, bool IsShared, unsigned Bytes, Operation Kind,
                         LaneMask Among = AllLanes) {
    const auto [Base, Offset] = Text.trim("[] ").split('+');
    const auto Pointer = Operands.get(Base.trim());
    if (Pointer && Operands.Site && Text.starts_with("["))
      touch(advance(IsShared ? fromSharedWindow(*Pointer) : *Pointer,
                    Operands.get(Offset.trim()).value_or(Value()), 1),
            Bytes, Kind, Operands.Site, Among);
  };
  const bool IsShared = Opcode.contains(".shared");
  const auto Source = Operands.get(List[1]);
  std::optional<Value> Result;
  if (Name == "ld" || Name == "ldu") {
    Touch(List[1], IsShared, bytesOf(Parts), Operation::Load);
  } else if (Name == "st") {
    Touch(List[0], IsShared, bytesOf(Parts), Operation::Store);
  } else if (Name == "atom" || Name == "red") {
    Touch(List[Name == "atom" ? 1 : 0], IsShared, bytesOf(Parts), Operation::Atomic);
  } else if (Name == "ldmatrix") {
    const unsigned Matrices = Opcode.contains(".x4") ? 4 : Opcode.contains(".x2") ? 2 : 1;
    Touch(List[1], true, gpu::WidestAccess, Operation::MatrixLoad, gpu::firstLanes(8 * Matrices));
  } else if (Name == "cp" && !Opcode.contains("bulk") && List.size() > 2) {
    const unsigned Bytes =
        std::clamp<std::uint64_t>(Operands.get(List[2]).value_or(Value()).Bits[0], 4, 16);
    Touch(List[1], false, Bytes, Operation::Load);
    Touch(List[0], true, Bytes, Operation::Store);
  } else if (Name == "cvta" && Source) {
    Result = !IsShared                 ? *Source
             : Opcode.contains(".to.") ? toSharedWindow(*Source)
                                       : fromSharedWindow(*Source);
  } else if ((Name == "mov" || (Name == "cvt" && !Opcode.contains('f'))) && Source) {
    Result = Source;
  } else if (Name == "mov") {
    const llvm::StringRef Special = List[1].ltrim('%');
    const Value Lane = specialRegister(Register::Lane, 0);
    const auto Below = [&](std::uint64_t Start) {
      return apply(Op::Sub, apply(Op::Shl, Value::constant(Start), Lane, UnsignedType),
                   Value::constant(1), UnsignedType);
    };
    const auto Not = [](const Value &V) {
      return apply(Op::Xor, V, Value::constant(AllLanes), UnsignedType);
    };
    Result = llvm::StringSwitch<std::optional<Value>>(Special)
                 .Case("laneid", Lane)
                 .Case("warpid", Value::runtime(WarpIndex, 0, Origin::Thread))
                 .Case("tid.x", specialRegister(Register::ThreadIdx, 0))
                 .Case("ctaid.x", specialRegister(Register::BlockIdx, 0))
                 .Case("lanemask_eq", apply(Op::Shl, Value::constant(1), Lane, UnsignedType))
                 .Case("lanemask_lt", Below(1))
                 .Case("lanemask_le", Below(2))
                 .Case("lanemask_ge", Not(Below(1)))
                 .Case("lanemask_gt", Not(Below(2)))
                 .Default(std::nullopt);
  } else if (Name == "add" && Source && List.size() == 3 && !Opcode.contains('f')) {
    if (const auto Other = Operands.get(List[2]))
      Result = apply(Op::Add, *Source, *Other, LongType);
  }

  if (List[0].starts_with("["))
    return;
  llvm::SmallVector<llvm::StringRef> Targets;
  llvm::SplitString(List[0], Targets, "{}|, \t");
  for (const llvm::StringRef Target : Targets)
    Operands.Values.erase(Target);
  if (Result && Targets.size() == 1 && !IsPredicated)
    Operands.Values[Targets.front()] = *Result;
}

void Interpreter::executeAsm(const GCCAsmStmt *S) {
  if (isHost())
    return;
  AsmOperands Operands;
  const auto NameOf = [](unsigned Index) { return "%" + std::to_string(Index); };
  llvm::SmallVector<Place> Outputs;
  llvm::SmallVector<Value> Inputs;
  for (const auto [Index, Output] : llvm::enumerate(S->outputs())) {
    Outputs.push_back(place(Output));
    if (S->isOutputPlusConstraint(Index))
      Operands.Values[NameOf(Index)] =
          Inputs.emplace_back(load(Outputs.back(), typeOf(Output->getType()), Output));
  }
  for (const auto [Index, Input] : llvm::enumerate(S->inputs())) {
    Operands.Values[NameOf(Outputs.size() + Index)] = Inputs.emplace_back(operand(Input));
    if (!Operands.Site)
      Operands.Site = Input;
  }

  const std::string Text = S->getAsmString();
  if (Text.find("bar") != std::string::npos)
    orderBlock(S);
  else if (isRecording() && Text.find("sync") != std::string::npos)
    Faults->orderWarp();
  for (const llvm::StringRef Instruction : llvm::split(Text, ';')) {
    // Its predicates are not followed.
    const llvm::SaveAndRestore Model(Inexact, Inexact + 1);
    executePtx(Instruction, Operands);
  }
  if (Text.find("mma") != std::string::npos || Text.find("shfl") != std::string::npos)
    Inputs.push_back(specialRegister(Register::Lane, 0));
  for (const auto [Index, Output] : llvm::enumerate(S->outputs())) {
    const Scalar Type = typeOf(Output->getType());
    auto Result = Operands.get(NameOf(Index));
    if (Result)
      Result->Bits = Result->Bits.map([&](std::uint64_t Bits) { return normalize(Bits, Type); });
    store(Outputs[Index], Type, Result ? *Result : derived(Inputs, Type, Output), Output);
  }
}

} // namespace cudalint::warp
