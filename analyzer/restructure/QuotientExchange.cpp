// Splits a flat index the other way: `i / n` and `i % n` become `i % m` and `i / m`, for m × n
// elements. Where `i` is a subscript, it becomes the index that now has the same two parts.

#include "analyzer/proof/Uses.h"
#include "analyzer/restructure/StrideLoops.h"

namespace cudalint {

using namespace clang;

namespace {

/// All that a kernel does with its flat index.
struct Splitting {
  std::vector<const BinaryOperator *> Quotients, Remainders, Bounds;
  std::vector<const Expr *> Subscripts;
  const Expr *Divisor = nullptr;
};

std::optional<Splitting> splittingOf(Patch &P, const VarDecl *Index, const ForStmt *Loop) {
  Splitting Found;
  for (const Reference &Use : P.Proofs.Names.referencesTo(Index)) {
    if (Loop && (P.isWithin(Use.Name, Loop->getInit()) || P.isWithin(Use.Name, Loop->getInc())))
      continue;
    if (isa_and_nonnull<ArraySubscriptExpr>(userOf(P.Parents, Use.Name))) {
      Found.Subscripts.push_back(Use.Name);
      continue;
    }
    const auto *User = dyn_cast_or_null<BinaryOperator>(userOf(P.Parents, Use.Name));
    if (!User || variableOf(User->getLHS()) != Index ||
        !P.Tree.isSame(User->getRHS(), User->getRHS()))
      return std::nullopt;
    if (User->getOpcode() == BO_LT || User->getOpcode() == BO_GE) {
      Found.Bounds.push_back(User);
      continue;
    }
    if ((User->getOpcode() != BO_Div && User->getOpcode() != BO_Rem) ||
        !User->getType()->isIntegerType() ||
        (Found.Divisor && !P.Tree.isSame(Found.Divisor, User->getRHS())))
      return std::nullopt;
    (User->getOpcode() == BO_Div ? Found.Quotients : Found.Remainders).push_back(User);
    Found.Divisor = User->getRHS();
  }
  return Found.Quotients.empty() || Found.Remainders.empty() || P.readsIndex(Found.Divisor)
             ? std::nullopt
             : std::optional(Found);
}

/// The other factor of the one product that bounds the index.
const Expr *factorOfBounds(Patch &P, const Splitting &Split) {
  const auto IsDivisor = [&](const Expr *Side) { return P.Tree.isSame(Side, Split.Divisor); };
  const Expr *Total = Split.Bounds.front()->getRHS();
  if (!llvm::all_of(Split.Bounds, [&](const BinaryOperator *Next) {
        return P.Tree.isSame(Next->getRHS(), Total);
      }))
    return nullptr;
  return otherOperand(asBinary(P.Tree.resolve(Total), BO_Mul), IsDivisor);
}

/// For a kernel that guards the quotient, which after the exchange is always in range. The guard
/// goes to the remainder, unless that has one.
const Expr *moveGuard(Patch &P, const Splitting &Split) {
  const auto IsGuardOf = [&](llvm::ArrayRef<const BinaryOperator *> Parts) {
    return [&P, Parts](const Stmt *Node) {
      const auto *Test = dyn_cast<BinaryOperator>(Node);
      return Test && (Test->getOpcode() == BO_LT || Test->getOpcode() == BO_GE) &&
             llvm::is_contained(Parts, P.Tree.resolve(Test->getLHS()));
    };
  };
  const auto *First = llvm::find_if(P.Body->body(), std::not_fn(llvm::IsaPred<DeclStmt>));
  const auto *If = First != P.Body->body_end() ? dyn_cast<IfStmt>(*First) : nullptr;
  const std::vector<const Stmt *> Nodes = nodesOf(If ? If->getCond() : nullptr);
  const auto Guard = llvm::find_if(Nodes, IsGuardOf(Split.Quotients));
  if (Guard == Nodes.end() || If->getElse() || (!asEarlyReturn(If) && If != P.Body->body_back()))
    return nullptr;
  const auto *Test = cast<BinaryOperator>(*Guard);
  if ((Test->getOpcode() == BO_GE) != (asEarlyReturn(If) != nullptr))
    return nullptr;
  // Every other part of the condition has to hold as well.
  for (const Stmt *Outer = P.Parents.getParent(Test); Outer != If;
       Outer = P.Parents.getParent(Outer))
    if (!isa<ParenExpr, ImplicitCastExpr>(Outer) &&
        !asBinary(cast<Expr>(Outer), asEarlyReturn(If) ? BO_LOr : BO_LAnd))
      return nullptr;
  if (llvm::none_of(Nodes, IsGuardOf(Split.Remainders))) {
    const auto *Declared = dyn_cast_or_null<DeclStmt>(userOf(P.Parents, Split.Remainders.front()));
    const Decl *const *Holder =
        Declared ? llvm::find_if(Declared->decls(),
                                 [&](const Decl *D) {
                                   return isa<VarDecl>(D) && cast<VarDecl>(D)->hasInit() &&
                                          stripCasts(cast<VarDecl>(D)->getInit()) ==
                                              Split.Remainders.front();
                                 })
                 : nullptr;
    if (!Declared || Holder == Declared->decl_end() || P.isWithin(Declared, If))
      return nullptr;
    P.Change.replace(Test->getSourceRange(), cast<VarDecl>(*Holder)->getName() + " " +
                                                 Test->getOpcodeStr() + " " +
                                                 P.Change.operand(Split.Divisor));
  }
  return Test->getRHS();
}

std::optional<std::string> rewrite(Patch &P) {
  const std::vector<StrideLoop> Loops = findStrideLoops(P);
  const ForStmt *Loop =
      Loops.size() == 1 && Loops.front().Folds.empty() ? Loops.front().Loop.Loop : nullptr;
  const VarDecl *Index = Loop ? Loops.front().Loop.Counter : nullptr;
  for (const Stmt *Node : nodesOf(P.Body))
    if (const auto *Quotient = asBinary(dyn_cast<Expr>(Node), BO_Div);
        Quotient && !Index && P.Tree.isGlobalIndex(Quotient->getLHS()))
      Index = variableOf(Quotient->getLHS());
  const auto Split = Index && P.hasLoneThreads() ? splittingOf(P, Index, Loop) : std::nullopt;
  if (!Split || (!Loop && !P.readsOnlyGlobalIndex()))
    return std::nullopt;
  const Expr *Factor = Split->Bounds.empty() ? moveGuard(P, *Split) : factorOfBounds(P, *Split);
  if (!Factor || !P.Tree.isSame(Factor, Factor) || P.readsIndex(Factor))
    return std::nullopt;
  for (const BinaryOperator *Part :
       llvm::concat<const BinaryOperator *const>(Split->Quotients, Split->Remainders))
    P.Change.replace({Part->getOperatorLoc(), Part->getEndLoc()},
                     (Part->getOpcode() == BO_Div ? "% " : "/ ") + P.Change.operand(Factor));
  for (const Expr *Subscript : Split->Subscripts)
    P.Change.replace(Subscript->getSourceRange(),
                     llvm::formatv("{0} % {1} * {2} + {0} / {1}", Index->getName(),
                                   P.Change.operand(Factor), P.Change.operand(Split->Divisor)));
  P.Change.claims().Mapping = Claim::Blocks::Scattered;
  if (Loop)
    doubtOrder(P, Loops.front());
  else
    P.Change.doubt("the grid is not proved to cover the guarded range");
  P.reorderThreads();
  return "exchange the quotient and the remainder of '" + Index->getName().str() + "'";
}

} // namespace

std::optional<Fix> exchangeQuotient(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
