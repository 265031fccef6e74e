// Reorders a tree reduction, so that its active threads are neighbours.

#include "analyzer/proof/Uses.h"
#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

#include <bit>

namespace cudalint {

using namespace clang;

namespace {

/// Whether \p Step subtracts or divides by the partner's element, which no other order gives again.
bool dependsOnOrder(const Stmt *Step, const VarDecl *Gap) {
  const auto IsPartner = [&](const Expr *E) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(E->IgnoreParenImpCasts());
    return Element && llvm::any_of(nodesOf(Element->getIdx()), [&](const Stmt *Part) {
             return variableOf(dyn_cast<Expr>(Part)) == Gap;
           });
  };
  return llvm::any_of(nodesOf(Step), [&](const Stmt *Node) {
    const auto *Binary = dyn_cast<BinaryOperator>(Node);
    return Binary &&
           llvm::is_contained({BO_Sub, BO_SubAssign, BO_Div, BO_DivAssign}, Binary->getOpcode()) &&
           IsPartner(Binary->getRHS());
  });
}

/// Whether code after \p Loop reads more of what \p Step wrote than the tree's root, as a scan
/// does.
bool readsInnerNodes(Syntax &Tree, const FunctionDecl *Owner, const ForStmt *Loop,
                     const Stmt *Step) {
  const ParentMap &Parents = Tree.Names.parentsIn(Owner);
  const auto IsOnlyForThreadZero = [&](const Stmt *Node) {
    for (; Node; Node = Parents.getParent(Node))
      if (const auto *If = dyn_cast<IfStmt>(Node))
        if (const BinaryOperator *Test = asBinary(If->getCond(), BO_EQ);
            Test && (Tree.constantOf(Test->getLHS()) == 0 || Tree.constantOf(Test->getRHS()) == 0))
          return true;
    return false;
  };
  llvm::SmallPtrSet<const VarDecl *, 4> Arrays;
  for (const Stmt *Node : nodesOf(Step))
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node);
        Element && variableOf(Element->getBase()->IgnoreImpCasts()) &&
        useOf(Tree.Code, Parents, Element) == Use::Written)
      Arrays.insert(variableOf(Element->getBase()->IgnoreImpCasts()));
  return llvm::any_of(nodesOf(Owner->getBody()), [&](const Stmt *Node) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Node);
    return Element && Arrays.contains(variableOf(Element->getBase()->IgnoreImpCasts())) &&
           Tree.Code.Unit.sources().isBeforeInTranslationUnit(Loop->getEndLoc(),
                                                              Element->getBeginLoc()) &&
           useOf(Tree.Code, Parents, Element) == Use::Read &&
           Tree.constantOf(Element->getIdx()) != 0 &&
           (Tree.constantOf(Element->getIdx()) || !IsOnlyForThreadZero(Element));
  });
}

} // namespace

std::optional<Fix> addressSequentially(const RewriteContext &Context, const exec::Launch &Start,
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
  if (!Modulo || !Tree.isRegister(Modulo->getLHS(), ir::Register::ThreadIdx))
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
  const auto Length = Tree.isRegister(Limit->getRHS(), ir::Register::BlockDim)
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
  if (Does.UsesWarp || dependsOnOrder(If->getThen(), Gap) ||
      readsInnerNodes(Tree, Owner, For, If->getThen()))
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
  Change.claims().Rounds = true;
  return Change.finish("address the tree sequentially");
}

} // namespace cudalint
