// Changes which thread does what in a loop: interleaves chunks, and reorders a tree.

#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <bit>
#include <set>

namespace cudalint {

using namespace clang;

namespace {

constexpr const char *GridThreads = "(gridDim.x * blockDim.x)";

/// The operand of \p Binary beside one for which \p Holds is true.
template <typename Test> const Expr *otherOperand(const BinaryOperator *Binary, Test Holds) {
  if (Binary && Holds(Binary->getLHS()))
    return Binary->getRHS();
  return Binary && Holds(Binary->getRHS()) ? Binary->getLHS() : nullptr;
}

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
      const VarDecl *Array = variableOf(Element->getBase());
      Arrays[Array].Subscripts.insert(Tree.Code.Unit.tokensOf(Element->getIdx()->getSourceRange()));
      Arrays[Array].IsWritten |= Array && useOf(Tree.Code, Parents, Element) == Use::Written;
    }
  return llvm::any_of(llvm::make_second_range(Arrays), [](const Traffic &Next) {
    return Next.IsWritten && Next.Subscripts.size() > 1;
  });
}

/// Those in the loop's body.
std::vector<const Expr *> usesIn(const ForStmt *Loop, const VarDecl *Variable) {
  std::vector<const Expr *> Uses;
  for (const Stmt *Node : nodesOf(Loop->getBody()))
    if (const auto *Name = dyn_cast<DeclRefExpr>(Node); Name && Name->getDecl() == Variable)
      Uses.push_back(Name);
  return Uses;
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
        Tree.Code.calleeOf(Call->getDirectCallee()).Kind != warp::Builtin::Min)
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

std::optional<Fix> addressSequentially(const RewriteContext &Context, const warp::Launch &Start,
                                       const Stmt *Branch) {
  Syntax &Tree = Context.prover().Tree;
  const auto *If = dyn_cast<IfStmt>(Branch);
  const BinaryOperator *Test = If && !If->getElse()
                                   ? dyn_cast<BinaryOperator>(If->getCond()->IgnoreParenImpCasts())
                                   : nullptr;
  const BinaryOperator *Modulo =
      Test && Test->getOpcode() == BO_EQ && Tree.constantOf(Test->getRHS()) == 0
          ? asBinary(Test->getLHS(), BO_Rem)
          : nullptr;
  if (!Modulo || !Tree.isRegister(Modulo->getLHS(), warp::Register::ThreadIdx))
    return std::nullopt;
  const auto DoubledIn = [&](const Expr *E, BinaryOperatorKind Times, BinaryOperatorKind Shift) {
    const BinaryOperator *Shifted = asBinary(E, Shift);
    return variableOf(Shifted && Tree.constantOf(Shifted->getRHS()) == 1
                          ? Shifted->getLHS()
                          : otherOperand(asBinary(E, Times), [&](const Expr *Side) {
                              return Tree.constantOf(Side) == 2;
                            }));
  };
  const VarDecl *Gap = DoubledIn(Modulo->getRHS(), BO_Mul, BO_Shl);
  const FunctionDecl *Owner = Gap ? ownerOf(Gap) : nullptr;
  if (!Owner || !Gap->getInit() || Tree.constantOf(Gap->getInit()) != 1)
    return std::nullopt;
  const ParentMap &Parents = Tree.Names.parentsIn(Owner);
  const auto *For = dyn_cast_or_null<ForStmt>(Parents.getParent(Parents.getParent(If)));
  const auto *Limit = For && For->getCond()
                          ? dyn_cast<BinaryOperator>(For->getCond()->IgnoreParenImpCasts())
                          : nullptr;
  if (!Limit || Limit->getOpcode() != BO_LT || variableOf(Limit->getLHS()) != Gap ||
      !isa_and_nonnull<DeclStmt>(For->getInit()) ||
      DoubledIn(For->getInc(), BO_MulAssign, BO_ShlAssign) != Gap)
    return std::nullopt;
  // Halving reaches every element only from a power of two.
  const auto Length = Tree.isRegister(Limit->getRHS(), warp::Register::BlockDim)
                          ? Start.Block.Size.X
                          : Tree.constantOf(Limit->getRHS());
  if (!Length || !std::has_single_bit<std::uint64_t>(*Length))
    return std::nullopt;
  for (const Expr *Use : usesIn(For, Gap)) {
    const Expr *Thread =
        otherOperand(asBinary(dyn_cast_or_null<Expr>(userOf(Parents, Use)), BO_Add),
                     [&](const Expr *Side) { return variableOf(Side) == Gap; });
    if (!llvm::is_contained(nodesOf(Modulo), Use) &&
        (!Thread || !Tree.isSame(Thread, Modulo->getLHS())))
      return std::nullopt;
  }

  const Footprint Does = Context.prover().Effects.of(For->getBody());
  if (Does.UsesWarp)
    return std::nullopt;
  Editor Change(Context.prover());
  Change.restOn(Owner);
  Change.doubt("it reorders the operands, so the operation must be associative and commutative, "
               "and sums round otherwise");
  Change.doubt("only the first element keeps its value");
  Change.doubtUnless(Tree.constantOf(Limit->getRHS()).has_value(),
                     "every block must be a power of two");
  Change.doubtUnknown(Does.Unknown);
  Change.replace(Gap->getInit()->getSourceRange(), Change.operand(Limit->getRHS()) + " / 2");
  Change.replace(Limit->getSourceRange(), Gap->getName() + " > 0");
  Change.replace(For->getInc()->getSourceRange(), Gap->getName() + " /= 2");
  Change.replace(If->getCond()->getSourceRange(),
                 Change.operand(Modulo->getLHS()) + " < " + Gap->getName());
  return Change.finish("address the tree sequentially");
}

} // namespace cudalint
