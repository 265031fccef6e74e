#include "analyzer/ir/Printer.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <array>
#include <bit>

namespace cudalint::ir {
namespace {

constexpr std::array OpcodeNames{"const",
                                 "",
                                 "convert",
                                 "derive",
                                 "broadcast",
                                 "register",
                                 "spend",
                                 "mention",
                                 "local",
                                 "global",
                                 "function",
                                 "literal",
                                 "this",
                                 "result",
                                 "new",
                                 "member",
                                 "element",
                                 "is_set",
                                 "compare_pointers",
                                 "distance",
                                 "to_window",
                                 "from_window",
                                 "declare",
                                 "initialized",
                                 "release",
                                 "get",
                                 "set",
                                 "load",
                                 "store",
                                 "store_bits",
                                 "copy",
                                 "zero",
                                 "forget",
                                 "access",
                                 "test",
                                 "compare",
                                 "and",
                                 "or",
                                 "not",
                                 "if",
                                 "loop",
                                 "switch",
                                 "label",
                                 "goto",
                                 "break",
                                 "continue",
                                 "return",
                                 "exit",
                                 "trap",
                                 "call",
                                 "launch",
                                 "synchronize",
                                 "coordinate",
                                 "gap"};
static_assert(OpcodeNames.size() == static_cast<unsigned>(Opcode::Gap) + 1);
constexpr std::array OperatorNames{"add", "sub",     "mul",    "div", "rem", "shl",
                                   "shr", "bit_and", "bit_or", "xor", "min", "max",
                                   "lt",  "gt",      "le",     "ge",  "eq",  "ne"};
constexpr std::array OrderingNames{"none",   "exchange", "warp",  "block",
                                   "blocks", "group",    "fence", "device"};
constexpr std::array PrimitiveNames{"named_sync",
                                    "named_arrive",
                                    "initialize",
                                    "arrive",
                                    "arrive_and_drop",
                                    "arrive_and_wait",
                                    "expect",
                                    "complete",
                                    "track_copies",
                                    "arrive_after_copies",
                                    "wait",
                                    "wait_parity",
                                    "try_wait",
                                    "try_parity",
                                    "bulk_load",
                                    "bulk_store",
                                    "read_matrix",
                                    "commit",
                                    "wait_groups",
                                    "wait_oldest",
                                    "wait_all"};
static_assert(PrimitiveNames.size() == static_cast<unsigned>(Primitive::WaitAll) + 1);
constexpr std::array RegisterNames{"threadIdx", "blockIdx", "blockDim", "gridDim", "lane", "warp"};
constexpr std::array FlagNames{"free",     "volatile",   "named",       "heap",  "case",
                               "modelled", "fixed_grid", "fixed_block", "async", "uncosted"};

template <typename Names, typename Enum> const char *nameIn(const Names &All, Enum Which) {
  return All.at(static_cast<unsigned>(Which));
}

std::string nameOf(Scalar Type) {
  if (Type.Kind == Scalar::Bool || Type.Kind == Scalar::Pointer)
    return Type.Kind == Scalar::Bool ? "bool" : "ptr";
  return " iuf"[Type.Kind] + std::to_string(8 * Type.Bytes);
}

class Printer {
public:
  Printer(const Module &Code, const Function &Owner, llvm::raw_ostream &Out)
      : Code(Code), Owner(Owner), Out(Out) {}

  void print() {
    Out << (Owner.IsKernel ? "kernel " : "function ") << Owner.Name << '(';
    llvm::ListSeparator Comma;
    for (const auto [Slot, Next] : llvm::enumerate(Owner.Parameters))
      Out << Comma << '$' << Slot << ' ' << Code.Variables[Next.Name].Name << ": "
          << typeName(Next.Type);
    Out << ") {\n";
    print(Owner.Body, 2);
    Out << "}\n\n";
  }

private:
  std::string typeName(TypeId Id) const {
    const Type &Named = Code.Types[Id];
    return Named.IsScalar ? nameOf(Named.scalar()) : "[" + std::to_string(Named.Bytes) + " bytes]";
  }

  void print(const Region &Ops, unsigned Indent) {
    for (const Op &Next : Ops.Ops)
      print(Next, Indent);
    if (Ops.Result != 0)
      Out.indent(Indent) << "yield %" << Ops.Result << '\n';
  }

  void print(const Op &Next, unsigned Indent) {
    Out.indent(Indent);
    if (Next.Result != 0)
      Out << '%' << Next.Result << " = ";
    Out << (Next.Code == Opcode::Binary ? nameIn(OperatorNames, Next.How)
                                        : nameIn(OpcodeNames, Next.Code));
    printDetails(Next);
    llvm::ListSeparator Comma(",");
    for (const Reg Operand : Next.Operands)
      Out << Comma << " %" << Operand;
    for (const auto [Bit, Name] : llvm::enumerate(FlagNames))
      if ((Next.Flags >> Bit & 1) != 0)
        Out << ' ' << Name;
    if (Next.Site)
      Out << " @" << Code.Sites[Next.Site].Line;
    for (const auto [Index, Inner] : llvm::enumerate(Next.Regions)) {
      if (Next.Code == Opcode::If && Index > 0)
        Out << (Index == 1 ? " then" : " else");
      else if (Next.Code == Opcode::Loop)
        Out << std::array{" while", " do", " step",
                          " bound"}[std::min<std::size_t>(Index, FirstBound)];
      Out << " {\n";
      print(Inner, Indent + 2);
      Out.indent(Indent) << '}';
    }
    Out << '\n';
  }

  void printConstant(const Op &Next) {
    if (Next.Type.Kind != Scalar::Float)
      Out << static_cast<std::int64_t>(Next.Number);
    else
      Out << llvm::format("%g",
                          Next.Type.Bytes >= 8
                              ? std::bit_cast<double>(Next.Number)
                              : std::bit_cast<float>(static_cast<std::uint32_t>(Next.Number)));
  }

  void printCall(const Call &Made) {
    const Function &Target = Code.Functions[Made.Callee];
    Out << (!Made.Callee                          ? " indirect"
            : Target.Builtin.Does == Effect::None ? " "
                                                  : " intrinsic ")
        << Target.Name;
    if (Target.Builtin.Orders != Ordering::None)
      Out << " orders " << nameIn(OrderingNames, Target.Builtin.Orders);
  }

  void printCases(const Switch &Targets) {
    for (const Case &Next : Targets.Cases) {
      Out << " [" << static_cast<std::int64_t>(Next.Low);
      if (Next.High != Next.Low)
        Out << ".." << static_cast<std::int64_t>(Next.High);
      Out << ": ^" << Next.Label << ']';
    }
    if (Targets.Default.Label != 0)
      Out << " [default: ^" << Targets.Default.Label << ']';
  }

  void printDetails(const Op &Next) {
    const auto Bytes = static_cast<std::int64_t>(Next.Number);
    const std::string Type = "." + nameOf(Next.Type);
    const std::string Slot = " $" + std::to_string(Next.Index);
    const std::string Place = Slot + (Bytes != 0 ? "+" + std::to_string(Bytes) : "");
    switch (Next.Code) {
    case Opcode::Constant:
      Out << Type << ' ';
      printConstant(Next);
      break;
    case Opcode::Binary:
    case Opcode::Derive:
    case Opcode::Broadcast:
    case Opcode::Load:
    case Opcode::Store:
      Out << Type;
      break;
    case Opcode::Convert:
      Out << Type << '.' << nameOf(Next.From);
      break;
    case Opcode::ReadRegister:
      Out << ' ' << nameIn(RegisterNames, Next.Index);
      if (static_cast<Register>(Next.Index) < Register::Lane)
        Out << '.' << "xyz"[Next.Number];
      break;
    case Opcode::Spend:
    case Opcode::Member:
    case Opcode::Element:
    case Opcode::Distance:
    case Opcode::Forget:
      Out << ' ' << Bytes;
      break;
    case Opcode::Global:
      Out << ' ' << Code.Variables[{Next.Index}].Name;
      break;
    case Opcode::Function:
      Out << ' ' << Code.Functions[{Next.Index}].Name;
      break;
    case Opcode::Declare:
      Out << Slot << ' '
          << (Bytes != 0 ? Code.Variables[{static_cast<std::uint32_t>(Bytes)}].Name : "temporary");
      break;
    case Opcode::Local:
    case Opcode::Initialized:
    case Opcode::Release:
      Out << Place;
      break;
    case Opcode::Get:
    case Opcode::Set:
      Out << Type << Place;
      break;
    case Opcode::StoreBits:
      Out << Type << ' ' << Next.Index << " from " << Bytes;
      break;
    case Opcode::Copy:
    case Opcode::Zero:
      Out << ' ' << typeName({Next.Index});
      break;
    case Opcode::Access:
      Out << ' ' << nameIn(std::array{"load", "store", "atomic", "ldmatrix"}, Next.Index) << ' '
          << Bytes;
      break;
    case Opcode::Compare:
    case Opcode::ComparePointers:
      Out << '.' << nameIn(OperatorNames, Next.How) << Type;
      break;
    case Opcode::Loop:
      if (const unsigned Pragma = Owner.Loops[Next.Index].Pragma; Pragma != NoPragma)
        Out << " unroll " << (Pragma == UnrollFully ? "all" : std::to_string(Pragma));
      break;
    case Opcode::Switch:
      printCases(Owner.Switches[Next.Index]);
      break;
    case Opcode::Label:
    case Opcode::Goto:
      Out << " ^" << Next.Index;
      break;
    case Opcode::Call:
    case Opcode::Launch:
      printCall(Owner.Calls[Next.Index]);
      break;
    case Opcode::Synchronize:
      Out << ' ' << nameIn(OrderingNames, Next.Index);
      break;
    case Opcode::Coordinate:
      Out << ' ' << nameIn(PrimitiveNames, Next.Index);
      if (static_cast<Primitive>(Next.Index) >= Primitive::BulkStore)
        Out << ' ' << nameIn(std::array{"copies", "bulk_stores", "matrices"}, Next.Number);
      break;
    case Opcode::Gap:
    case Opcode::Mention:
      Out << " \"" << Code.Reasons[Next.Number] << '"';
      break;
    default:
      break;
    }
  }

  const Module &Code;
  const Function &Owner;
  llvm::raw_ostream &Out;
};

} // namespace

void print(const Module &Code, llvm::raw_ostream &Out) {
  for (const Function &Next : Code.Functions.Entries)
    if (Next.IsLowered)
      Printer(Code, Next, Out).print();
}

} // namespace cudalint::ir
