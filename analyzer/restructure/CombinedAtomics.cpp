// Gathers what a block sends to one address in a register of each thread, and makes one atomic.

#include "analyzer/restructure/Reductions.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using ir::Operator;
using ir::Register;
using llvm::formatv;

namespace {

/// The statements of the kernel's own block that the atomics move behind. All threads come to its
/// end, once its early returns are conditions.
struct Region {
  llvm::ArrayRef<Stmt *> Statements;
  std::vector<const IfStmt *> Exits;
};

std::optional<Region> regionOf(Patch &P, const Stmt *Atomic) {
  const llvm::ArrayRef<Stmt *> All(P.Body->body_begin(), P.Body->size());
  const auto *Own = llvm::find_if(All, [&](const Stmt *Next) { return P.isWithin(Atomic, Next); });
  const auto *Exit = llvm::find_if(All, asEarlyReturn);
  Region Found{Exit < Own ? llvm::ArrayRef(Exit, All.end()) : llvm::ArrayRef(Own, 1)};
  for (const Stmt *Next : llvm::ArrayRef(All.begin(), Found.Statements.end()))
    if (const IfStmt *Leaves = asEarlyReturn(Next))
      Found.Exits.push_back(Leaves);
    else if (llvm::any_of(nodesOf(Next), llvm::IsaPred<ReturnStmt>))
      return std::nullopt;
  return Found;
}

/// Whether nothing in \p Around can tell that \p Atomic comes later, and the whole block aims it at
/// one address.
bool canWait(Patch &P, const Effect &Atomic, const Region &Around) {
  const auto *Call = cast<CallExpr>(P.nodeOf(Atomic.Site));
  const dependence::Term Address = Atomic.Offset + dependence::Term::of(Atomic.Root);
  const QualType Type = Call->getType();
  if (!isShuffled(Type) ||
      (Type->isIntegerType() &&
       !Call->getArg(1)->IgnoreImpCasts()->getType()->isIntegralOrEnumerationType()) ||
      llvm::any_of(llvm::seq(3U),
                   [&](unsigned Axis) {
                     return restsOnIndex(P.Whole, Address, Register::ThreadIdx, Axis);
                   }) ||
      (!Atomic.Loops.empty() &&
       !dependence::LoopView(P.Whole, Atomic.Loops.front()).isFixed(Atomic)) ||
      !llvm::all_of(Around.Statements,
                    [&](const Stmt *Next) { return P.isUsableAt(Call->getArg(0), Next); }))
    return false;
  return llvm::all_of(P.Whole.Effects, [&](const Effect &Other) {
    if (llvm::none_of(Around.Statements,
                      [&](const Stmt *Next) { return P.isWithin(P.nodeOf(Other.Site), Next); }))
      return true;
    if (!Other.isAccess())
      return Other.Is <= Effect::Print ||
             (Around.Exits.empty() && &Other < &Atomic && Atomic.Loops.empty());
    return Other.Root != Atomic.Root || areApart(Atomic, Other) ||
           combiningAtomic(P, P.nodeOf(Other.Site)) == combiningAtomic(P, Call);
  });
}

/// What changes nothing when it is folded in.
std::string identityOf(Patch &P, Operator How, QualType Type) {
  const bool IsWide = P.Proofs.Code.sizeOf(Type) == 8;
  std::string Largest = IsWide ? "0x7fffffffffffffffLL" : "0x7fffffff";
  if (How == Operator::And || (How == Operator::Min && Type->isUnsignedIntegerType()))
    return Type->isSignedIntegerType() ? "-1" : IsWide ? "~0ULL" : "~0U";
  if (How == Operator::Min)
    return Largest;
  return How == Operator::Max && Type->isSignedIntegerType() ? "-" + Largest + " - 1" : "0";
}

std::optional<std::string> rewrite(Patch &P) {
  std::optional<Region> Around;
  std::vector<const Effect *> Atomics;
  for (const Effect &Next : P.Whole.Effects) {
    const Stmt *Site = P.nodeOf(Next.Site);
    if (Next.Is != Effect::Atomic || Next.IsInCallee || !combiningAtomic(P, Site))
      continue;
    const auto Own = regionOf(P, Site);
    if (Own && (!Around || Around->Statements == Own->Statements) && canWait(P, Next, *Own)) {
      Around = Own;
      Atomics.push_back(&Next);
    }
  }
  bool IsFlat = true;
  if (!Around || !P.requireBlocks(
                     [&](gpu::Dim3 Block) {
                       IsFlat &= Block.Y == 1;
                       return Block.Z == 1 && Block.volume() % gpu::WarpSize == 0;
                     },
                     "of whole warps in one plane"))
    return std::nullopt;
  Writer &Write = P.Write;
  const std::string Rank = IsFlat ? "threadIdx.x" : Write.name("rank"), Warp = Write.name("warp");
  std::vector<std::pair<std::string, Operator>> Partials;
  std::string Opening, Shared, Passed, Gathered, Sent;
  for (const Effect *Next : Atomics) {
    const auto *Call = cast<CallExpr>(P.nodeOf(Next->Site));
    const Operator How = *combiningAtomic(P, Call);
    const std::string Type = Write.typeText(Call->getType(), Call->getArg(0)),
                      Identity = identityOf(P, How, Call->getType());
    const std::string Partial = Partials.emplace_back(Write.name("partial"), How).first,
                      Slots = Write.name("warp_" + Partial);
    const bool Converts =
        How != Operator::Add && !ASTContext::hasSameUnqualifiedType(
                                    Call->getArg(1)->IgnoreImpCasts()->getType(), Call->getType());
    const std::string Value = Converts ? "(" + Type + ")" + P.Change.operand(Call->getArg(1))
                                       : Write.text(Call->getArg(1));
    P.Change.replace(Call->getSourceRange(),
                     llvm::StringRef(foldInto(How, Partial, Value)).drop_back());
    Opening += formatv("{0} {1} = {2};\n", Type, Partial, Identity);
    Shared += formatv("__shared__ {0} {1}[32];\n", Type, Slots);
    Passed += formatv("{0}[{1} / 32] = {2};\n", Slots, Rank, Partial);
    Gathered += foldInto(How, Partial, formatv("{0}[{1}]", Slots, Warp)) + "\n";
    // Where no thread had anything to send, the address may not be valid.
    Sent += Write.clause(formatv("if ({0} != {1})", Partial, Identity),
                         formatv("{0}({1}, {2});", Write.text(Call->getCallee()),
                                 Write.text(Call->getArg(0)), Partial));
    if (Call->getType()->isFloatingType())
      P.reorderSums();
  }
  Write.before(Around->Statements.front(), Opening);
  for (const IfStmt *Exit : Around->Exits)
    Write.invertReturn(Exit);
  const std::string Warps = IsFlat ? "blockDim.x / 32" : "blockDim.x * blockDim.y / 32";
  Write.after(
      Around->Statements.back(),
      "// One atomic for the block, which must be of whole warps.\n" +
          reduceInWarp(Write, Write.name("offset"), Partials) + Shared +
          (IsFlat ? ""
                  : "const unsigned " + Rank + " = threadIdx.y * blockDim.x + threadIdx.x;\n") +
          Write.block("if (" + Rank + " % 32 == 0)", Passed) + "__syncthreads();\n" +
          Write.block("if (" + Rank + " == 0)",
                      Write.block(formatv("for (unsigned {0} = 1; {0} < {1}; ++{0})", Warp, Warps),
                                  Gathered) +
                          Sent));
  P.doubtAliases();
  return "combine the atomics of '" + P.Kernel->getName().str() + "' in each block";
}

} // namespace

std::optional<Fix> combineAtomics(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
