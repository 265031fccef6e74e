#include "analyzer/proof/Indexing.h"

namespace cudalint {

using namespace clang;

const IfStmt *asEarlyReturn(const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If || If->getElse() || If->getInit() || If->getConditionVariable() || If->isConstexpr())
    return nullptr;
  const Stmt *Then = If->getThen();
  if (const auto *Block = dyn_cast<CompoundStmt>(Then); Block && Block->size() == 1)
    Then = Block->body_front();
  return isa<ReturnStmt>(Then) && !cast<ReturnStmt>(Then)->getRetValue() ? If : nullptr;
}

std::optional<Guard> asGuard(Syntax &Tree, const Stmt *S) {
  const auto *If = dyn_cast<IfStmt>(S);
  if (!If || If->getElse() || If->getInit() || If->getConditionVariable())
    return std::nullopt;
  const bool Leaves = asEarlyReturn(If) != nullptr;
  if (const BinaryOperator *Test = asBinary(If->getCond(), Leaves ? BO_GE : BO_LT);
      Test && Tree.isGlobalIndex(Test->getLHS()))
    return Guard{If, Test->getLHS(), Test->getRHS(), Leaves};
  if (const BinaryOperator *Test = asBinary(If->getCond(), Leaves ? BO_LE : BO_GT);
      Test && Tree.isGlobalIndex(Test->getRHS()))
    return Guard{If, Test->getRHS(), Test->getLHS(), Leaves};
  return std::nullopt;
}

bool feedsOnlyGlobalIndex(Prover &Proofs, const FunctionDecl *Within, const Expr *E,
                          bool IsProduct) {
  const ParentMap &Parents = Proofs.Names.parentsIn(Within);
  const Stmt *User = Parents.getParent(E);
  for (; isa_and_nonnull<Expr>(User) && stripCasts(cast<Expr>(User)) == stripCasts(E);
       User = Parents.getParent(User))
    E = cast<Expr>(User);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
    return Proofs.Tree.isGlobalIndex(Binary) ||
           (Binary->getOpcode() == BO_Mul && !IsProduct &&
            feedsOnlyGlobalIndex(Proofs, Within, Binary, /*IsProduct=*/true));
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(User))
    for (const Decl *D : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && Variable->getInit() == E)
        return Proofs.Tree.isFixed(Variable) &&
               llvm::all_of(Proofs.Names.referencesTo(Variable), [&](const Reference &Use) {
                 return feedsOnlyGlobalIndex(Proofs, Use.Within, Use.Name, IsProduct);
               });
  return false;
}

bool isCeiling(Syntax &Tree, const Expr *Grid, const Expr *Count, std::int64_t Threads) {
  if (const auto Total = Tree.constantOf(Count); Total && Tree.constantOf(Grid))
    return *Total > 0 && *Total <= INT_MAX - gpu::MaxBlockThreads &&
           Tree.constantOf(Grid) == (*Total + Threads - 1) / Threads;
  const BinaryOperator *Quotient = asBinary(Tree.resolve(Grid), BO_Div);
  if (!Quotient || !Quotient->getType()->isIntegerType() ||
      Tree.constantOf(Quotient->getRHS()) != Threads)
    return false;
  std::int64_t Added = 0;
  llvm::SmallPtrSet<const Expr *, 4> Seen;
  for (const Expr *Rest = Quotient->getLHS(); !Tree.isSame(Rest, Count);) {
    const auto *Sum = dyn_cast<BinaryOperator>(Tree.resolve(Rest));
    const auto Term = Sum && Sum->isAdditiveOp() ? Tree.constantOf(Sum->getRHS()) : std::nullopt;
    if (!Term || *Term < 0 || *Term > gpu::MaxBlockThreads || !Seen.insert(Sum).second)
      return false;
    Added += Sum->getOpcode() == BO_Add ? *Term : -*Term;
    Rest = Sum->getLHS();
  }
  return Added == Threads - 1;
}

} // namespace cudalint
