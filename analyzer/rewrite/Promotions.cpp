#include "analyzer/rewrite/Promotions.h"

#include "analyzer/rewrite/Editor.h"

namespace cudalint {

using namespace clang;

namespace {

bool isDouble(QualType Type) { return Type->isSpecificBuiltinType(BuiltinType::Double); }
bool isFloat(QualType Type) { return Type->isSpecificBuiltinType(BuiltinType::Float); }

/// Fails on a double that the author asked for.
class Collector {
public:
  Collector(Promotion &Found, lower::Ast &Code) : Found(Found), Code(Code) {}

  bool visit(const Expr *E) {
    E = E->IgnoreParens();
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E); Cast && isDouble(E->getType()))
      return !isDouble(Cast->getSubExpr()->getType()) && take(Cast->getSubExpr());
    if (!isDouble(E->getType()))
      return take(E);
    if (isa<FloatingLiteral>(E)) {
      Found.Causes.push_back(E);
      return true;
    }
    if (const auto *Unary = dyn_cast<UnaryOperator>(E))
      return visit(Unary->getSubExpr());
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
      return visit(Choice->getTrueExpr()) && visit(Choice->getFalseExpr());
    if (const auto *Binary = dyn_cast<BinaryOperator>(E))
      return visitBoth(Binary);
    const auto *Call = dyn_cast<CallExpr>(E);
    if (!Call || !Call->getDirectCallee() || Code.isInProject(Call->getDirectCallee()) ||
        Call->getNumArgs() == 0 || lower::plainName(Call->getDirectCallee()).starts_with("__"))
      return false;
    const std::size_t Before = Found.Causes.size();
    Operations += Call->isEvaluatable(Code.Context) ? 0 : 2;
    if (!llvm::all_of(Call->arguments(), [&](const Expr *Part) { return visit(Part); }))
      return false;
    if (Found.Causes.size() == Before)
      Found.Causes.push_back(Call);
    return true;
  }

  bool visitBoth(const BinaryOperator *E) {
    Operations += E->isEvaluatable(Code.Context) ? 0 : 1;
    return visit(E->getLHS()) && visit(E->getRHS());
  }

  unsigned Operations = 0;
  bool HasFloat = false;

private:
  /// An operand that is not a double.
  bool take(const Expr *E) {
    HasFloat |= isFloat(E->getType());
    Found.Conversions += E->isEvaluatable(Code.Context) ? 0 : 1;
    return E->getType()->isArithmeticType();
  }

  Promotion &Found;
  lower::Ast &Code;
};

/// One operation on a float and a constant that is a float too gives the same in either width,
/// and the compiler knows that.
bool folds(const BinaryOperator *Operation, const ASTContext &Context) {
  const auto IsSingle = [&](const Expr *E) {
    llvm::APFloat Number(0.0);
    bool LosesInfo = false;
    if (!E->EvaluateAsFloat(Number, Context))
      return isFloat(E->IgnoreParenImpCasts()->getType());
    Number.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &LosesInfo);
    return !LosesInfo;
  };
  return Operation && IsSingle(Operation->getLHS()) && IsSingle(Operation->getRHS());
}

} // namespace

std::optional<Promotion> promotionAround(const ParentMap &Parents, const Expr *Operation,
                                         lower::Ast &Code) {
  const Expr *Top = Operation;
  const Expr *User = nullptr;
  while (isDouble(Top->getType())) {
    User = dyn_cast_or_null<Expr>(Parents.getParentIgnoreParens(Top));
    if (!User || isa<ExplicitCastExpr>(User) || (User->isGLValue() && isDouble(User->getType())))
      break;
    if (!isDouble(User->getType()) && !isa<BinaryOperator>(User))
      break;
    Top = User;
  }
  // What ends up in a double is meant to be one, and so is what is cast back by hand.
  const bool IsNarrowed = isa_and_nonnull<ImplicitCastExpr>(User) && isDouble(Top->getType());
  const auto *Binary = dyn_cast<BinaryOperator>(Top);
  if (!IsNarrowed && (isDouble(Top->getType()) || !Binary))
    return std::nullopt;
  if (IsNarrowed && cast<ImplicitCastExpr>(User)->isPartOfExplicitCast() &&
      isFloat(User->getType()))
    return std::nullopt;

  Promotion Found{Top, {}, IsNarrowed || Binary->isAssignmentOp() ? 1U : 0U};
  Collector Parts(Found, Code);
  if (!(IsNarrowed ? Parts.visit(Top) : Parts.visitBoth(Binary)) || Found.Causes.empty() ||
      !(Parts.HasFloat || (IsNarrowed && isFloat(User->getType()))) || Parts.Operations == 0 ||
      (Parts.Operations == 1 && folds(Binary, Code.Context) &&
       (!IsNarrowed || isFloat(User->getType()))))
    return std::nullopt;
  return Found;
}

std::optional<Fix> keepSingle(const RewriteContext &Context, const FunctionDecl *Function,
                              llvm::ArrayRef<Promotion> All) {
  const SourceManager &Sources = Context.Code.Unit.sources();
  Editor Change(Context.prover());
  Change.restOn(Function);
  Change.doubt("it rounds each step to a float");
  for (const Promotion &Next : All)
    for (const Expr *Cause : Next.Causes) {
      const auto *Call = dyn_cast<CallExpr>(Cause);
      const SourceRange Name = (Call ? Call->getCallee() : Cause)->getSourceRange();
      const bool IsMacro = Sources.isMacroBodyExpansion(Name.getBegin());
      if (!Change.canReach(Name) || (Call && IsMacro))
        continue;
      const std::string Text = Change.text(Name);
      Change.replace(Name, IsMacro ? "float(" + Text + ")"
                           : Call  ? lower::plainName(Call->getDirectCallee()).str() + "f"
                                   : Text + "f");
    }
  Change.claims().Rounds = true;
  return Change.finish("compute the function's floats in single precision");
}

} // namespace cudalint
