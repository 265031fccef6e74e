// Lowers inline PTX: its accesses, its barriers, and the integer arithmetic of its addresses.

#include "analyzer/gpu/Access.h"
#include "analyzer/lower/Constructs.h"
#include "analyzer/lower/PtxSteps.h"

#include <clang/AST/Attr.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint::lower {

using namespace clang;
using gpu::Operation;
using ir::Operator;
using ir::Ordering;
using ir::SizeType;
using ir::UnsignedType;
using ptx::Instruction;
using ptx::Operand;

namespace {

enum class Family : std::uint8_t {
  Unknown,
  Arithmetic, ///< It changes its first operand and nothing else.
  Collective, ///< The same, with the other lanes.
  Hint,       ///< It changes nothing that we follow.
  Access,
  Copy,
  Unmodelled, ///< It touches memory in a way that is not followed.
  Barrier,
  Coordination, ///< Of an mbarrier, or of an asynchronous operation other than a Copy.
  Fence,
  Branch,
  Exit,
  Trap,
};

Family familyOf(const Instruction &I) {
  if (I.Words[0] == "cp" || I.Words[0] == "wgmma")
    return I.has("fence") || I.has("prefetch") ? Family::Hint
           : I.has("ca") || I.has("cg")        ? Family::Copy
                                               : Family::Coordination;
  return llvm::StringSwitch<Family>(I.Words[0])
      .Cases({"abs",      "add",        "addc",      "and",   "bfe",      "bfi",   "bfind",
              "bmsk",     "brev",       "clz",       "cnot",  "copysign", "cos",   "createpolicy",
              "cvt",      "cvta",       "div",       "dp2a",  "dp4a",     "ex2",   "fma",
              "fns",      "getctarank", "isspacep",  "lg2",   "lop3",     "mad",   "mad24",
              "madc",     "mapa",       "max",       "min",   "mov",      "mul",   "mul24",
              "neg",      "not",        "or",        "popc",  "prmt",     "rcp",   "rem",
              "rsqrt",    "sad",        "selp",      "set",   "setp",     "shf",   "shl",
              "shr",      "sin",        "slct",      "sqrt",  "sub",      "subc",  "szext",
              "tanh",     "testp",      "tex",       "tld4",  "txq",      "suld",  "suq",
              "vabsdiff", "vabsdiff2",  "vabsdiff4", "vadd",  "vadd2",    "vadd4", "vavrg2",
              "vavrg4",   "vmad",       "vmax",      "vmax2", "vmax4",    "vmin",  "vmin2",
              "vmin4",    "vset",       "vset2",     "vset4", "vshl",     "vshr",  "vsub",
              "vsub2",    "vsub4",      "xor"},
             Family::Arithmetic)
      .Cases({"activemask", "elect", "match", "mma", "movmatrix", "redux", "shfl", "vote"},
             Family::Collective)
      .Cases({"applypriority", "brkpt", "discard", "griddepcontrol", "nanosleep", "pmevent",
              "prefetch", "prefetchu", "setmaxnreg", "sust", "sured"},
             Family::Hint)
      .Cases({"ld", "ldu", "atom", "ldmatrix", "stmatrix"}, Family::Access)
      .Cases({"st", "red"}, I.has("async") || I.has("bulk") ? Family::Unmodelled : Family::Access)
      .Cases({"multimem", "tcgen05", "tensormap", "wmma"}, Family::Unmodelled)
      .Cases({"bar", "barrier"}, Family::Barrier)
      .Case("mbarrier", Family::Coordination)
      .Cases({"membar", "fence"}, Family::Fence)
      .Case("bra", Family::Branch)
      .Case("exit", Family::Exit)
      .Case("trap", Family::Trap)
      .Default(Family::Unknown);
}

/// What `inspect` calls an instruction that has no cost in sectors or wavefronts. Mostly nothing.
std::string listedName(const Instruction &I) {
  const StringRef Name = I.Words[0];
  if (Name == "cp")
    return !I.has("bulk") || I.has("commit_group") || I.has("wait_group") ? ""
           : I.has("tensor")                                              ? "cp.async.bulk.tensor"
                                                                          : "cp.async.bulk";
  if (Name == "mma")
    return "mma";
  return llvm::is_contained({"wgmma", "wmma", "mbarrier", "tcgen05"}, Name) && I.Words.size() > 1
             ? (Name + "." + I.Words[1]).str()
             : "";
}

/// The type that a word such as "s32" names. A pair counts as one, and a float as its bits.
std::optional<Scalar> typeNamed(StringRef Word) {
  const unsigned Count = Word.consume_back("x2") ? 2 : 1;
  const StringRef Letters = Word.take_while(llvm::isAlpha);
  unsigned Bits = 0;
  if (Word == "pred")
    return ir::BoolType;
  if (!llvm::is_contained({"b", "s", "u", "f", "bf"}, Letters) ||
      Word.drop_front(Letters.size()).getAsInteger(10, Bits) ||
      !llvm::is_contained({8, 16, 32, 64, 128}, Bits))
    return std::nullopt;
  return Scalar{Letters == "s"                         ? Scalar::Signed
                : Letters.ends_with("f") || Count == 2 ? Scalar::Float
                                                       : Scalar::Unsigned,
                static_cast<std::uint8_t>(Count * Bits / 8)};
}

/// The bytes that an opcode such as `ld.global.v4.f32` moves for each lane.
unsigned bytesOf(const Instruction &I) {
  return (I.has("v8")   ? 8
          : I.has("v4") ? 4
          : I.has("v2") ? 2
                        : 1) *
         typeNamed(I.Words.back()).value_or(UnsignedType).Bytes;
}

class AsmLowering {
public:
  AsmLowering(Builder &B, const GCCAsmStmt *S)
      : B(B), S(S), Whole(B.Module.siteAt(S->getAsmLoc())) {}

  void run() {
    llvm::SmallVector<Place> Outputs;
    for (const auto [Index, Output] : llvm::enumerate(S->outputs())) {
      Outputs.push_back(lowerPlace(B, Output));
      if (S->isOutputPlusConstraint(Index))
        Values[std::to_string(Index)] =
            Inputs.emplace_back(B.load(Outputs.back(), B.typeOf(Output->getType()), Output));
    }
    for (const auto [Index, Input] : llvm::enumerate(S->inputs()))
      Values[std::to_string(Outputs.size() + Index)] = Inputs.emplace_back(lowerOperand(B, Input));
    // The host's assembly is no PTX.
    if (B.Function &&
        (B.Function->hasAttr<CUDADeviceAttr>() || B.Function->hasAttr<CUDAGlobalAttr>()))
      lowerText();
    else
      Values.clear();
    for (const auto [Index, Output] : llvm::enumerate(S->outputs())) {
      const Scalar Type = B.typeOf(Output->getType());
      const Reg Known = Values.lookup(std::to_string(Index));
      const Scalar Bits{Type.Kind == Scalar::Signed ? Type.Kind : Scalar::Unsigned, Type.Bytes};
      B.store(Outputs[Index], Type,
              Known != 0
                  ? B.convert(Known, SizeType, Bits)
                  : B.emit({.Code = Opcode::Derive,
                            .Type = Type,
                            .Operands = Inputs,
                            .Site = B.siteOf(Output),
                            .Flags = static_cast<std::uint16_t>(Polls ? ir::Op::Volatile : 0)}),
              Output);
    }
  }

private:
  void lowerText() {
    const std::string Text = S->getAsmString();
    auto Program = ptx::parse(Text);
    if (!Program) {
      Values.clear();
      B.gap(ir::GapKind::Access, Whole,
            "the inline PTX was not understood: " + llvm::toString(Program.takeError()));
      return;
    }
    B.run({Opcode::Spend, {}, {}, {}, 0, Program->size()});
    Spins = llvm::any_of(*Program, [](const Instruction &I) { return I.Words[0] == "bra"; });
    for (const Instruction &I : *Program) {
      HasBranched |= I.HasLabel;
      lowerInstruction(I);
    }
  }

  void lowerInstruction(const Instruction &I) {
    const Family Kind = familyOf(I);
    HasBranched |= Kind == Family::Branch;
    if (const std::string Name = listedName(I); !Name.empty()) {
      B.run({Opcode::Mention, {}, {}, Whole, ptx::tensorWorkOf(I), B.Module.Code.Reasons.size()});
      B.Module.Code.Reasons.push_back(Name);
    }
    if (Kind == Family::Collective || Kind == Family::Unmodelled)
      Inputs.push_back(readRegister(ir::Register::Lane));
    const bool IsComputed =
        Kind == Family::Arithmetic || I.Words[0] == "elect" || I.Words[0] == "shfl";
    Reg Result = !HasBranched && IsComputed ? compute(I) : 0;
    if (Result != 0 && I.Predicate)
      Result =
          choose(valueOf(*I.Predicate), I.Predicate->IsNegated, Result, valueOf(I.Operands[0]));
    if (Kind == Family::Arithmetic || Kind == Family::Hint || Kind == Family::Branch) {
      // No effect but its result.
    } else if (I.Predicate || (HasBranched && Kind >= Family::Exit)) {
      ir::Op Guard{Opcode::If};
      Guard.Regions.push_back(B.region([&] { B.run({Opcode::Test, {}, {predicateOf(I)}}); }));
      Guard.Regions.push_back(B.region([&] { lowerEffect(I, Kind); }));
      Guard.Regions.emplace_back();
      B.run(std::move(Guard));
    } else if (Kind == Family::Coordination) {
      Result = lowerCoordination(I);
    } else {
      lowerEffect(I, Kind);
    }
    const bool HasResult =
        Kind != Family::Hint && (Kind != Family::Barrier || I.has("red")) && !I.has("wait_group");
    if (I.Operands.empty() || I.Operands[0].Is == Operand::Address || !HasResult)
      return;
    for (const Operand &Part : I.Operands[0].Parts)
      Values.erase(Part.Text);
    // `elect` gives a lane and whether it is this one.
    if (I.Words[0] == "elect" && I.Operands[0].Parts.size() == 2 && Result != 0) {
      Values[I.Operands[0].Parts[0].Text] = B.constant(0, UnsignedType);
      Values[I.Operands[0].Parts[1].Text] = Result;
    } else {
      Values[I.Operands[0].Text] = Result;
    }
  }

  /// 0 unless all three are known.
  Reg choose(Reg Predicate, bool IsNegated, Reg Then, Reg Else) {
    if (Predicate == 0 || Then == 0 || Else == 0)
      return 0;
    const Reg Holds =
        B.fold(IsNegated ? Operator::Equal : Operator::NotEqual, Predicate, 0, SizeType);
    const Reg Gap = B.fold(Operator::Sub, Then, Else, SizeType);
    return B.fold(Operator::Add, Else, B.fold(Operator::Mul, Holds, Gap, SizeType), SizeType);
  }

  Reg predicateOf(const Instruction &I) {
    const Reg Known = I.Predicate && !HasBranched ? valueOf(*I.Predicate) : 0;
    if (Known == 0)
      return B.emit({Opcode::Derive, ir::BoolType, Inputs, Whole});
    return I.Predicate->IsNegated ? B.fold(Operator::Equal, Known, 0, ir::BoolType) : Known;
  }

  void synchronize(Ordering Whom) {
    B.run({Opcode::Synchronize, {}, {}, Whole, static_cast<unsigned>(Whom)});
  }

  void lowerEffect(const Instruction &I, Family Kind) {
    switch (Kind) {
    case Family::Collective:
      // A product of matrices passes on nothing that tells one lane where another is.
      return I.has("sync") && I.Words[0] != "mma" ? synchronize(Ordering::Exchange) : void();
    case Family::Access:
      return lowerAccess(I);
    case Family::Copy:
      // Its size is a constant, which may be an operand of the statement.
      access(I, 1, Operation::Load, 0, /*IsShared=*/false);
      return access(I, 0, Operation::Store, 0, /*IsShared=*/true);
    case Family::Barrier:
      return lowerBarrier(I);
    case Family::Coordination:
      lowerCoordination(I);
      return;
    case Family::Fence:
      return synchronize(Ordering::Fence);
    case Family::Exit:
      return B.run({Opcode::Exit});
    case Family::Trap:
      return B.run({Opcode::Trap});
    case Family::Unmodelled:
      return B.gap(ir::GapKind::Access, Whole,
                   "the accesses of the PTX instruction '" + I.Spelling + "' are not followed");
    default:
      return B.gap(ir::GapKind::Access, Whole,
                   "the PTX instruction '" + I.Spelling + "' is not known");
    }
  }

  Reg coordinate(const ptx::Step &Step) {
    ir::Op Next{Opcode::Coordinate,
                ir::BoolType,
                {},
                Whole,
                static_cast<unsigned>(Step.Does),
                static_cast<unsigned>(Step.On)};
    for (const Operand &Given : Step.Operands) {
      const Reg Known =
          Given.Is == Operand::Address ? addressOf(Given, Step.IsShared) : valueOf(Given);
      Next.Operands.push_back(Known != 0 ? Known
                                         : B.emit({Opcode::Derive, SizeType, Inputs, Whole}));
    }
    B.noteAccess(Whole);
    return B.emit(std::move(Next));
  }

  void lowerBarrier(const Instruction &I) {
    if (I.has("warp"))
      return synchronize(Ordering::Warp);
    if (I.has("cluster"))
      return I.has("wait") ? synchronize(Ordering::Blocks) : void();
    if (const auto Step = HasBranched ? std::nullopt : ptx::namedBarrierOf(I))
      coordinate(*Step);
    else
      synchronize(Ordering::Group);
  }

  /// Gives the result of a test, or 0.
  Reg lowerCoordination(const Instruction &I) {
    const auto Steps = ptx::stepsOf(I, Spins);
    if (!Steps) {
      lowerEffect(I, Family::Unmodelled);
      return 0;
    }
    Reg Result = 0;
    for (const ptx::Step &Next : *Steps)
      Result = coordinate(Next);
    return I.has("try_wait") || I.has("test_wait") ? Result : 0;
  }

  void lowerAccess(const Instruction &I) {
    const StringRef Name = I.Words[0];
    if (I.has("param") || I.has("const"))
      return;
    if (Name == "ldmatrix" || Name == "stmatrix")
      access(I, Name == "ldmatrix" ? 1 : 0,
             Name == "ldmatrix" ? Operation::MatrixLoad : Operation::Store, gpu::WidestAccess,
             /*IsShared=*/true,
             I.has("x4")   ? 32
             : I.has("x2") ? 16
                           : 8);
    else
      access(I, Name == "st" || Name == "red" ? 0 : 1,
             Name == "st"                      ? Operation::Store
             : Name == "atom" || Name == "red" ? Operation::Atomic
                                               : Operation::Load,
             bytesOf(I), I.has("shared"));
  }

  /// 0 if it is not known.
  Reg addressOf(const Operand &Where, bool IsShared) {
    Reg Pointer =
        Where.Is == Operand::Address && !Where.Parts.empty() ? valueOf(Where.Parts[0]) : 0;
    if (Pointer != 0 && IsShared)
      Pointer = B.emit({Opcode::FromWindow, ir::PointerType, {Pointer}});
    for (unsigned Index = 1; Pointer != 0 && Index < Where.Parts.size(); ++Index) {
      const Reg Offset = valueOf(Where.Parts[Index]);
      Pointer = Offset == 0 ? 0
                            : B.emit({.Code = Opcode::Element,
                                      .Operands = {Pointer, Offset},
                                      .Number = 1,
                                      .From = ir::LongType});
    }
    return Pointer;
  }

  /// The input of the statement that is the whole of an address, if one is.
  const Expr *inputIn(const Instruction &I, unsigned Position) const {
    unsigned Number = 0;
    if (Position >= I.Operands.size() || I.Operands[Position].Parts.size() != 1 ||
        I.Operands[Position].Parts[0].Text.getAsInteger(10, Number) ||
        Number < S->getNumOutputs() || Number - S->getNumOutputs() >= S->getNumInputs())
      return nullptr;
    return S->getInputExpr(Number - S->getNumOutputs());
  }

  /// With no \p Bytes, the third operand gives them.
  void access(const Instruction &I, unsigned Position, Operation Kind, unsigned Bytes,
              bool IsShared, std::uint8_t Lanes = gpu::WarpSize) {
    const Reg Pointer =
        Position < I.Operands.size() ? addressOf(I.Operands[Position], IsShared) : 0;
    if (Pointer == 0 || S->getNumInputs() == 0) {
      B.gap(ir::GapKind::Access, Whole,
            "the address of the PTX instruction '" + I.Spelling + "' is not known");
      return;
    }
    ir::Op Next{
        Opcode::Access, {}, {Pointer}, B.siteOf(S->getInputExpr(0)), static_cast<unsigned>(Kind),
        Bytes};
    if (Bytes == 0)
      Next.Operands.push_back(I.Operands.size() > 2 ? valueOf(I.Operands[2]) : 0);
    Next.Flags |= I.has("cg") && Bytes == 0 ? ir::Op::Uncached : 0;
    if (const Expr *Address = inputIn(I, Position);
        Address && !B.Module.isGuest() && !I.Predicate && !HasBranched)
      B.Module.Map.PtxAccesses[{Next.Site, Next.Index}] = {
          Address, Bytes == 0 && IsShared ? inputIn(I, 1) : nullptr};
    if (const Reg Source = Bytes == 0 && IsShared && I.Operands.size() > 1
                               ? addressOf(I.Operands[1], /*IsShared=*/false)
                               : 0)
      Next.Operands.push_back(Source);
    Next.From.Bytes = Lanes;
    // A copy happens later and may be shorter, and the rows of a matrix go to other lanes.
    if (HasBranched || Bytes == 0 || Kind == Operation::MatrixLoad)
      Next.Flags |= ir::Op::Modelled;
    if (I.has("volatile") || I.has("relaxed") || I.has("acquire") || I.has("release"))
      Next.Flags |= ir::Op::Volatile;
    Polls |= Kind == Operation::Atomic || (Kind == Operation::Load && Next.has(ir::Op::Volatile));
    Next.Flags |= Bytes == 0 ? ir::Op::Async : 0;
    Next.Flags |= I.Words[0].ends_with("matrix") ? ir::Op::Matrix : 0;
    B.noteAccess(Next.Site);
    B.run(std::move(Next));
    // It may wait for another thread's flag.
    if (Polls && Spins)
      synchronize(Ordering::Group);
  }

  Reg readRegister(ir::Register Which, unsigned Axis = 0) {
    return B.emit({Opcode::ReadRegister, UnsignedType, {}, {}, static_cast<unsigned>(Which), Axis});
  }

  Reg specialRegister(StringRef Name) {
    using ir::Register;
    const auto [Base, Axis] = Name.split('.');
    const auto Which = llvm::StringSwitch<std::optional<Register>>(Base)
                           .Case("tid", Register::ThreadIdx)
                           .Case("ctaid", Register::BlockIdx)
                           .Case("ntid", Register::BlockDim)
                           .Case("nctaid", Register::GridDim)
                           .Case("laneid", Register::Lane)
                           .Case("warpid", Register::Warp)
                           .Default(std::nullopt);
    if (Which)
      return readRegister(*Which, Axis == "y" ? 1 : Axis == "z" ? 2 : 0);
    if (!Name.consume_front("lanemask_") ||
        !llvm::is_contained({"eq", "lt", "le", "ge", "gt"}, Name))
      return 0;
    const Reg Lane = readRegister(Register::Lane);
    const Reg Bit =
        B.fold(Operator::Shl, B.constant(Name == "le" || Name == "gt" ? 2 : 1, UnsignedType), Lane,
               UnsignedType);
    if (Name == "eq")
      return Bit;
    return Name[0] == 'l' ? B.fold(Operator::Sub, Bit, B.constant(1, UnsignedType), UnsignedType)
                          : B.fold(Operator::Sub, 0, Bit, UnsignedType);
  }

  /// 0 if it is not known.
  Reg valueOf(const Operand &Source) {
    if (Source.Is == Operand::Number)
      return B.constant(Source.Value, ir::LongType);
    if (Source.Is != Operand::Name)
      return 0;
    const auto Entry = Values.find(Source.Text);
    return Entry != Values.end() ? Entry->second : specialRegister(Source.Text);
  }

  /// The result of \p I, or 0 if it is not worked out.
  Reg compute(const Instruction &I) {
    const StringRef Name = I.Words[0];
    // Any lane may be chosen, and nearly all code gives the full mask.
    if (Name == "elect")
      return B.fold(Operator::Equal, readRegister(ir::Register::Lane), 0, UnsignedType);
    if (Name == "selp" && I.Operands.size() == 4)
      return choose(valueOf(I.Operands[3]), I.Operands[3].IsNegated, valueOf(I.Operands[1]),
                    valueOf(I.Operands[2]));
    const auto Type = typeNamed(I.Words.back());
    const Reg Source = Type && I.Operands.size() > 1 && I.Operands[0].Is == Operand::Name
                           ? valueOf(I.Operands[1])
                           : 0;
    if (Source == 0 || Name == "mov")
      return Source;
    if (Name == "shfl") {
      const auto IsBelow = [&](unsigned Position, std::int64_t End) {
        const Operand &Given = I.Operands[Position];
        return Given.Is == Operand::Number && Given.Value >= 0 && Given.Value < End;
      };
      // The clamp is the last lane, and its higher bits would part the warp.
      const bool IsBroadcast = I.has("idx") && I.Operands.size() > 3 && IsBelow(3, gpu::WarpSize) &&
                               IsBelow(2, I.Operands[3].Value + 1);
      return IsBroadcast ? B.emit({Opcode::Broadcast,
                                   *Type,
                                   {Source},
                                   Whole,
                                   0,
                                   static_cast<std::uint64_t>(I.Operands[2].Value)})
                         : 0;
    }
    if (Name == "cvta")
      return I.has("shared")
                 ? B.emit({I.has("to") ? Opcode::ToWindow : Opcode::FromWindow, *Type, {Source}})
                 : Source;
    if (Type->Kind == Scalar::Float || I.has("sat") || I.has("hi") || I.has("wide") ||
        I.has("cc") || I.Operands[1].IsNegated)
      return 0;
    const Reg Left = B.convert(Source, SizeType, *Type);
    if (const auto Target =
            Name == "cvt" && I.Words.size() == 3 ? typeNamed(I.Words[1]) : std::nullopt)
      return Target->isInteger() ? B.convert(Left, *Type, *Target) : 0;
    const auto How = llvm::StringSwitch<std::optional<Operator>>(
                         Name == "setp" && I.Words.size() == 3 ? I.Words[1] : Name)
                         .Case("add", Operator::Add)
                         .Case("sub", Operator::Sub)
                         .Case("mul", Operator::Mul)
                         .Case("and", Operator::And)
                         .Case("or", Operator::Or)
                         .Case("xor", Operator::Xor)
                         .Case("shl", Operator::Shl)
                         .Case("shr", Operator::Shr)
                         .Case("eq", Operator::Equal)
                         .Case("ne", Operator::NotEqual)
                         .Case("lt", Operator::Less)
                         .Case("le", Operator::LessEqual)
                         .Case("gt", Operator::Greater)
                         .Case("ge", Operator::GreaterEqual)
                         .Default(std::nullopt);
    const Reg Other =
        How && I.Operands.size() == 3 && !I.Operands[2].IsNegated ? valueOf(I.Operands[2]) : 0;
    return Other == 0 ? 0 : B.fold(*How, Left, B.convert(Other, SizeType, *Type), *Type);
  }

  Builder &B;
  const GCCAsmStmt *S;
  const ir::SiteId Whole;
  /// By name: "0" for `%0`, and the registers that the text declares. 0 where it is not known.
  llvm::StringMap<Reg> Values;
  /// All that a result which is not worked out may rest on.
  llvm::SmallVector<Reg, 2> Inputs;
  /// From a label or a branch on, it is not known which instructions run.
  bool HasBranched = false;
  bool Spins = false; ///< The text has a branch, so a test in it is taken to be repeated.
  bool Polls = false; ///< It has read what another thread may change at any time.
};

} // namespace

void lowerAsm(Builder &B, const GCCAsmStmt *S) { AsmLowering(B, S).run(); }

bool mayExit(const GCCAsmStmt *S) {
  const std::string Text = S->getAsmString();
  const auto Program = llvm::expectedToOptional(ptx::parse(Text));
  return Program &&
         llvm::any_of(*Program, [](const Instruction &I) { return familyOf(I) == Family::Exit; });
}

} // namespace cudalint::lower
