// Interleaves the chunks that threads take, so that neighbouring lanes take neighbouring elements.

#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <set>

namespace cudalint {

using namespace clang;

namespace {

constexpr const char *GridThreads = "(gridDim.x * blockDim.x)";

/// The C in `global index * C`.
const Expr *chunkOf(Syntax &Tree, const Expr *E) {
  return otherOperand(asBinary(Tree.resolve(E), BO_Mul),
                      [&](const Expr *Side) { return Tree.isGlobalIndex(Side); });
}

/// Whether a turn depends on no other, and on its thread only through the element that it takes.
bool hasIndependentTurns(Syntax &Tree, const CountedLoop &Loop,
                         llvm::ArrayRef<const Expr *> Elements) {
  llvm::SmallPtrSet<const Stmt *, 32> InElement;
  for (const Expr *Element : Elements)
    InElement.insert_range(nodesOf(Element));
  const SourceManager &Sources = Tree.Code.Unit.sources();
  const auto IsOuter = [&](const ValueDecl *Name) {
    return isa<VarDecl>(Name) &&
           Sources.isBeforeInTranslationUnit(Name->getLocation(), Loop.Loop->getBeginLoc());
  };
  llvm::SmallSetVector<const Stmt *, 32> Inputs;
  for (const Stmt *Node : nodesOf(Loop.Loop->getBody())) {
    if (isa<ReturnStmt, BreakStmt, GotoStmt>(Node))
      return false;
    if (!InElement.contains(Node))
      Inputs.insert(Node);
  }
  llvm::SmallPtrSet<const VarDecl *, 8> Seen;
  for (std::size_t Next = 0; Next < Inputs.size(); ++Next) {
    const Stmt *Node = Inputs[Next];
    const VarDecl *Variable = isa<DeclRefExpr>(Node) ? variableOf(cast<Expr>(Node)) : nullptr;
    if (isa<PseudoObjectExpr>(Node))
      return false;
    if (!Variable || !IsOuter(Variable) || Variable == Loop.Counter ||
        !Variable->hasLocalStorage() || !Seen.insert(Variable).second)
      continue;
    if (!Tree.isFixed(Variable))
      return false;
    Inputs.insert_range(nodesOf(Variable->getInit()));
  }
  return true;
}

/// Whether the loop stores to an array and also reaches it by another subscript, as a running sum
/// does.
bool carriesValues(Syntax &Tree, const CountedLoop &Loop, const ParentMap &Parents) {
  struct Traffic {
    std::set<std::string> Subscripts;
    bool IsWritten = false;
  };
  std::map<const VarDecl *, Traffic> Arrays;
  for (const Stmt *Node : nodesOf(Loop.Loop->getBody()))
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node)) {
      const VarDecl *Array = variableOf(Element->getBase()->IgnoreImpCasts());
      Arrays[Array].Subscripts.insert(Tree.Code.Unit.tokensOf(Element->getIdx()->getSourceRange()));
      Arrays[Array].IsWritten |= Array && useOf(Tree.Code, Parents, Element) == Use::Written;
    }
  return llvm::any_of(llvm::make_second_range(Arrays), [](const Traffic &Next) {
    return Next.IsWritten && Next.Subscripts.size() > 1;
  });
}

/// `for (k = 0; k < C; ++k) … a[index * C + k]`.
bool interleaveOffsets(Syntax &Tree, const CountedLoop &Loop, const ParentMap &Parents,
                       Editor &Change) {
  std::vector<const Expr *> Sums;
  for (const Expr *Use : usesIn(Loop.Loop, Loop.Counter)) {
    const auto *Sum = asBinary(dyn_cast_or_null<Expr>(userOf(Parents, Use)), BO_Add);
    const Expr *First =
        otherOperand(Sum, [&](const Expr *Side) { return variableOf(Side) == Loop.Counter; });
    const Expr *Chunk = First ? chunkOf(Tree, First) : nullptr;
    if (!Chunk || !Tree.isSame(Chunk, Loop.Limit))
      return false;
    Sums.push_back(Sum);
    Change.replace(Sum->getSourceRange(), Change.operand(First) + " / " +
                                              Change.operand(Loop.Limit) + " + " +
                                              Loop.Counter->getName() + " * " + GridThreads);
  }
  return !Sums.empty() && hasIndependentTurns(Tree, Loop, Sums);
}

/// `for (i = index * C; i < index * C + C; ++i)`, perhaps with `min(…, n)` as its limit.
bool interleaveRange(Syntax &Tree, const CountedLoop &Loop, Editor &Change) {
  const Expr *Chunk = chunkOf(Tree, Loop.Start);
  const auto IsEnd = [&](const Expr *E) {
    const Expr *Length = otherOperand(asBinary(Tree.resolve(E), BO_Add), [&](const Expr *Side) {
      return Tree.isSame(Side, Loop.Start);
    });
    return Length && Tree.isSame(Length, Chunk);
  };
  if (!Chunk || !Tree.isSame(Chunk, Chunk) || !hasIndependentTurns(Tree, Loop, {}))
    return false;
  const std::string Counter = Loop.Counter->getName().str();
  std::string Test = Counter + " < " + GridThreads + " * " + Change.operand(Chunk);
  if (const auto *Call = dyn_cast<CallExpr>(Tree.resolve(Loop.Limit))) {
    if (!Call->getDirectCallee() ||
        Tree.Code.intrinsicOf(Call->getDirectCallee()).Does != ir::Effect::Min)
      return false;
    const Expr *Cap = IsEnd(Call->getArg(0))   ? Call->getArg(1)
                      : IsEnd(Call->getArg(1)) ? Call->getArg(0)
                                               : nullptr;
    if (!Cap || !Tree.isSame(Cap, Cap))
      return false;
    Test += " && " + Counter + " < " + Change.operand(Cap);
  } else if (!IsEnd(Loop.Limit)) {
    return false;
  }
  Change.doubtUnless(!variableOf(Loop.Start) && !variableOf(Loop.Limit),
                     "it may leave the chunk's bounds unused");
  Change.replace(Loop.Start->getSourceRange(), "blockIdx.x * blockDim.x + threadIdx.x");
  Change.replace(Loop.Loop->getCond()->getSourceRange(), Test);
  Change.replace(Loop.Loop->getInc()->getSourceRange(), Counter + " += " + GridThreads);
  return true;
}

} // namespace

std::optional<Fix> interleaveChunks(const RewriteContext &Context, const FunctionDecl *Kernel,
                                    const Expr *Site) {
  Prover &Proofs = Context.prover();
  Syntax &Tree = Proofs.Tree;
  const ParentMap &Parents = Proofs.Names.parentsIn(Kernel);
  for (const Stmt *Outer = Parents.getParent(Site); Outer; Outer = Parents.getParent(Outer)) {
    const auto Loop = Tree.countedLoop(Outer);
    if (!Loop || Loop->Step || Loop->IsInclusive)
      continue;
    // Under a test of its thread, a loop would skip other elements than before.
    for (const Stmt *S : cast<CompoundStmt>(Kernel->getBody())->body())
      if (!isa<DeclStmt>(S) && S != Outer &&
          (!isa<AttributedStmt>(S) || cast<AttributedStmt>(S)->getSubStmt() != Outer))
        return std::nullopt;
    const Footprint &Does = Proofs.Effects.of(Kernel);
    if (Does.UsesWarp || !Does.Shared.empty() || !Proofs.readsOwnIndices(Kernel) ||
        carriesValues(Tree, *Loop, Parents))
      return std::nullopt;
    Editor Change(Proofs);
    Change.claims().Mapping = Claim::Blocks::Scattered;
    Change.restOn(Kernel);
    Change.doubt(
        "each element goes to another thread, so none may depend on another through memory");
    Change.doubtUnless(!Does.Cooperates && !Does.Prints,
                       "atomics, barriers or output will come in another order");
    Change.doubtUnknown(Does.Unknown);
    if (Tree.constantOf(Loop->Start) == 0 ? interleaveOffsets(Tree, *Loop, Parents, Change)
                                          : interleaveRange(Tree, *Loop, Change))
      return Change.finish("interleave the threads' elements");
  }
  return std::nullopt;
}

} // namespace cudalint
