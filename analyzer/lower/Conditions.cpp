// Lowers conditions, and the operators that branch on them.

#include "analyzer/lower/Constructs.h"

namespace cudalint::lower {

using namespace clang;

namespace {

/// The test inside `(bool)(int)(a && b)` and the like.
const Expr *innermostTest(const Expr *E) {
  for (E = unwrap(E); isa<CastExpr>(E);) {
    const Expr *Inner = unwrap(cast<CastExpr>(E)->getSubExpr());
    if (!Inner->isPRValue() || Inner->getType().isNull() || !Inner->isKnownToHaveBooleanValue())
      break;
    E = Inner;
  }
  return E;
}

Reg lowerTruth(Builder &B, const Expr *E) {
  return B.convert(lowerValue(B, E), B.typeOf(E->getType()), ir::BoolType);
}

void lowerComparison(Builder &B, const BinaryOperator *Test) {
  const Reg Left = lowerValue(B, Test->getLHS());
  const Reg Right = lowerValue(B, Test->getRHS());
  const auto *Name = dyn_cast<DeclRefExpr>(Test->getLHS()->IgnoreParenImpCasts());
  const auto Entry = B.Locals.find(Name ? Name->getDecl() : nullptr);
  B.run({Opcode::Compare,
         B.typeOf(Test->getLHS()->getType()),
         {Left, Right},
         B.siteOf(Test),
         Entry == B.Locals.end() ? 0 : Entry->second.Home.Slot + 1,
         0,
         operatorOf(Test->getOpcode())});
}

void lowerTest(Builder &B, const Expr *E) {
  E = innermostTest(E);
  const auto Nest = [&](Opcode Code, std::initializer_list<const Expr *> Parts) {
    ir::Op Next{Code};
    for (const Expr *Part : Parts)
      Next.Regions.push_back(B.region([&] { lowerTest(B, Part); }));
    B.run(std::move(Next));
  };
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const bool Compares = Binary && Binary->isComparisonOp() && Binary->getOpcode() != BO_Cmp;
  if (const auto *Not = dyn_cast<UnaryOperator>(E); Not && Not->getOpcode() == UO_LNot)
    Nest(Opcode::Not, {Not->getSubExpr()});
  else if (Binary && Binary->isLogicalOp())
    Nest(Binary->getOpcode() == BO_LAnd ? Opcode::And : Opcode::Or,
         {Binary->getLHS(), Binary->getRHS()});
  else if (Compares && Binary->getLHS()->getType()->isIntegerType())
    lowerComparison(B, Binary);
  else
    B.run({.Code = Opcode::Test,
           .Operands = {lowerTruth(B, E)},
           .How = Compares ? operatorOf(Binary->getOpcode()) : ir::Operator::Add});
}

bool endsInJump(const ir::Region &Arm) {
  const auto Last = llvm::find_if(llvm::reverse(Arm.Ops),
                                  [](const ir::Op &Next) { return Next.Code != Opcode::Release; });
  return Last != Arm.Ops.rend() && Last->Code >= Opcode::Goto && Last->Code <= Opcode::Exit;
}

} // namespace

ir::Region lowerCondition(Builder &B, const Expr *E, const Stmt *Declaration) {
  return B.region([&] {
    lowerStatement(B, Declaration);
    const auto *Whole = dyn_cast<ExprWithCleanups>(E);
    if (!Whole || !Whole->cleanupsHaveSideEffects()) {
      lowerTest(B, E);
      return;
    }
    // Its temporaries are destroyed before either arm is taken.
    Reg Holds = 0;
    B.scoped(nullptr, [&] { Holds = lowerTruth(B, E); });
    B.run({Opcode::Test, {}, {Holds}});
  });
}

Reg lowerChoice(Builder &B, const Expr *Condition, const Stmt *Site,
                llvm::function_ref<Reg(bool)> Arm) {
  ir::Op Choice{Opcode::If, {}, {}, Site ? B.siteOf(Site) : ir::SiteId()};
  Choice.Regions.push_back(lowerCondition(B, Condition));
  for (const bool Holds : {true, false}) {
    Reg Result = 0;
    Choice.Regions.push_back(B.region([&] { Result = Arm(Holds); }));
    Choice.Regions.back().Result = Result;
  }
  ir::Region &Then = Choice.Regions[1];
  ir::Region &Else = Choice.Regions[2];
  // What follows the statement is reached only through the arm that does not jump away.
  if (endsInJump(Then) != endsInJump(Else))
    if (ir::Region &Onward = endsInJump(Then) ? Else : Then; !Onward.Guarded)
      Onward.Guarded = Choice.Site;
  // An arm that the compiler drops is not code that went unchecked.
  if ((Then.Guarded || Else.Guarded) && !Condition->isValueDependent() &&
      Condition->isEvaluatable(B.Tree.Context))
    Then.Guarded = Else.Guarded = {};
  if (Then.Result != 0 || Else.Result != 0)
    return B.emit(std::move(Choice));
  B.run(std::move(Choice));
  return 0;
}

Reg lowerConditional(Builder &B, const AbstractConditionalOperator *E,
                     llvm::function_ref<Reg(const Expr *)> Arm) {
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E)) {
    const Reg Common = lowerOperand(B, Short->getCommon());
    B.Opaque[Short->getOpaqueValue()] = Common;
  }
  return lowerChoice(B, E->getCond(), nullptr,
                     [&](bool Holds) { return Arm(Holds ? E->getTrueExpr() : E->getFalseExpr()); });
}

} // namespace cudalint::lower
