#include "analyzer/proof/Ranges.h"

namespace cudalint {

using namespace clang;

namespace {

constexpr std::int64_t Largest = 1 << 24;

} // namespace

std::optional<Range> RangeProver::rangeOfRegister(const ir::Intrinsic &Read) const {
  if (Read.which() != ir::Register::ThreadIdx && Read.which() != ir::Register::BlockDim)
    return std::nullopt;
  Range Side{1, gpu::MaxBlockThreads};
  if (!Blocks.empty()) {
    const auto [Least, Most] =
        std::ranges::minmax(Blocks, {}, [&](gpu::Dim3 Block) { return Block[Read.Axis]; });
    Side = {Least[Read.Axis], Most[Read.Axis]};
  }
  return Read.which() == ir::Register::BlockDim ? Side : Range{0, Side.High - 1};
}

std::optional<Range> RangeProver::rangeOfCounter(const Expr *Use) {
  for (const Stmt *Inner = Use, *Outer = Parents.getParent(Use); Outer;
       Inner = Outer, Outer = Parents.getParent(Outer)) {
    // A lambda may run after the loop has moved on.
    if (isa<LambdaExpr>(Outer))
      break;
    const auto Loop = Tree.countedLoop(Outer);
    if (!Loop || Loop->Counter != variableOf(Use) || Inner != Loop->Loop->getBody())
      continue;
    const auto Start = rangeOf(Loop->Start);
    const auto Limit = rangeOf(Loop->Limit);
    const auto Step = Loop->Step ? rangeOf(Loop->Step) : Range{1, 1};
    if (!Start || !Limit || !Step)
      break;
    std::int64_t Last = Limit->High - (Loop->IsInclusive ? 0 : 1);
    if (Start->Low == Start->High && Step->Low == Step->High && Step->Low > 0 && Last >= Start->Low)
      Last -= (Last - Start->Low) % Step->Low;
    return Range{Start->Low, std::max(Last, Start->Low)};
  }
  return std::nullopt;
}

std::optional<Range> RangeProver::rangeOfBinary(const BinaryOperator *E) {
  const auto A = rangeOf(E->getLHS());
  const auto B = rangeOf(E->getRHS());
  if (E->getOpcode() == BO_And && (A || B))
    return Range{0, std::min(A ? A->High : Largest, B ? B->High : Largest)};
  if (E->getOpcode() == BO_Rem && B && B->Low > 0 && (A || E->getType()->isUnsignedIntegerType()))
    return Range{0, std::min(A ? A->High : Largest, B->High - 1)};
  if (!A || !B)
    return std::nullopt;
  switch (E->getOpcode()) {
  case BO_Add:
    return Range{A->Low + B->Low, A->High + B->High};
  case BO_Sub:
    return Range{A->Low - B->High, A->High - B->Low};
  case BO_Mul:
    return Range{A->Low * B->Low, A->High * B->High};
  case BO_Div:
    return B->Low > 0 ? std::optional(Range{A->Low / B->High, A->High / B->Low}) : std::nullopt;
  case BO_Shl:
    return B->High < 32 ? std::optional(Range{A->Low << B->Low, A->High << B->High}) : std::nullopt;
  case BO_Shr:
    return B->High < 32 ? std::optional(Range{A->Low >> B->High, A->High >> B->Low}) : std::nullopt;
  case BO_Or:
  case BO_Xor:
    return Range{0, static_cast<std::int64_t>(llvm::NextPowerOf2(std::max(A->High, B->High))) - 1};
  default:
    return std::nullopt;
  }
}

std::optional<Range> RangeProver::rangeOf(const Expr *E) {
  // The empty entry stands for a variable that initializes itself.
  if (const auto [Entry, IsNew] = Known.try_emplace(E); !IsNew)
    return Entry->second;
  std::optional<Range> Found;
  const Expr *Plain = Tree.resolve(E);
  if (const auto Number = Tree.constantOf(E))
    Found = Range{*Number, *Number};
  else if (const auto Read = Tree.registerOf(Plain))
    Found = rangeOfRegister(*Read);
  else if (const auto *Binary = dyn_cast<BinaryOperator>(Plain);
           Binary && Binary->getType()->isIntegerType())
    Found = rangeOfBinary(Binary);
  else if (variableOf(Plain))
    Found = rangeOfCounter(Plain);
  return Known[E] = Found && Found->Low >= 0 && Found->High <= Largest ? Found : std::nullopt;
}

} // namespace cudalint
