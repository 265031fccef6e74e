#include "analyzer/proof/Uses.h"

namespace cudalint {

using namespace clang;
using ir::Effect;

namespace {

class Classifier {
public:
  Classifier(lower::Ast &Code, const ParentMap &Parents, Members Parts)
      : Code(Code), Parents(Parents), Parts(Parts) {}

  Use classify(const Expr *E) {
    const Stmt *User = Parents.getParent(E);
    if (!User)
      return Use::Escapes;
    if (isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchCase,
            LabelStmt, AttributedStmt, UnaryExprOrTypeTraitExpr>(User))
      return Use::Ignored;
    if (isa<ParenExpr, FullExpr, ConditionalOperator>(User))
      return classify(cast<Expr>(User));
    if (const auto *Member = dyn_cast<MemberExpr>(User)) {
      const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(Parents.getParent(Member));
      return isa<FieldDecl>(Member->getMemberDecl()) ? classify(Member)
             : Call ? classifyArgument(E, Call, Call->getDirectCallee())
                    : Use::Escapes;
    }
    if (const auto *Cast = dyn_cast<CastExpr>(User))
      return classifyCast(Cast);
    if (const auto *Binary = dyn_cast<BinaryOperator>(User))
      return Binary->isAssignmentOp() ? std::max(Use::Written, classify(Binary))
             : !Binary->isCommaOp()   ? Use::Escapes
             : Binary->getLHS() == E  ? Use::Ignored
                                      : classify(Binary);
    if (const auto *Unary = dyn_cast<UnaryOperator>(User))
      return Unary->isPostfix()  ? Use::Written
             : Unary->isPrefix() ? std::max(Use::Written, classify(Unary))
                                 : classifyAddress(Unary);
    if (const auto *Call = dyn_cast<CallExpr>(User))
      return classifyArgument(E, Call, Call->getDirectCallee());
    if (const auto *Construction = dyn_cast<CXXConstructExpr>(User))
      return classifyArgument(E, Construction, Construction->getConstructor());
    if (const auto *Lambda = dyn_cast<LambdaExpr>(User))
      for (const auto [Capture, Value] : llvm::zip(Lambda->captures(), Lambda->capture_inits()))
        if (Value == E && !Lambda->isInitCapture(&Capture))
          return Use::Ignored;
    return lent(E->getType());
  }

private:
  static Use lent(QualType Object) {
    return Object.isConstQualified() ? Use::LentAsConst : Use::Escapes;
  }

  Use classifyCast(const CastExpr *Cast) {
    if (Cast->getCastKind() == CK_LValueToRValue)
      return Use::Read;
    if (Cast->getCastKind() == CK_ToVoid)
      return Use::Ignored;
    if (!isa<ImplicitCastExpr>(Cast))
      return Use::Escapes;
    if (llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                           Cast->getCastKind()))
      return classify(Cast);
    if (Cast->getCastKind() != CK_ArrayToPointerDecay)
      return Use::Escapes;
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(Parents.getParent(Cast));
    return Element && Parts == Members::WithArrays ? classify(Element)
                                                   : lent(Cast->getType()->getPointeeType());
  }

  /// An atomic touches only the object that it is given.
  Use classifyAddress(const UnaryOperator *Address) {
    if (Address->getOpcode() != UO_AddrOf)
      return Use::Escapes;
    const auto *Call = dyn_cast_or_null<CallExpr>(userOf(Parents, Address));
    return Call && Call->getDirectCallee() &&
                   Code.intrinsicOf(Call->getDirectCallee()).Does == Effect::Atomic
               ? Use::Written
               : lent(Address->getType()->getPointeeType());
  }

  /// Whether \p Taker uses the objects that it gets by reference, and at most hands them back.
  bool usesInPlace(const FunctionDecl *Taker) {
    if (!Taker || Taker->getReturnType()->isPointerType())
      return false;
    return Taker->isTrivial() || Code.intrinsicOf(Taker).isArithmetic() ||
           (!Code.isInProject(Taker) && lower::isInNamespace(Taker, "std") &&
            llvm::is_contained({"min", "max", "clamp"}, lower::plainName(Taker)));
  }

  Use classifyArgument(const Expr *Argument, const Expr *Call, const FunctionDecl *Taker) {
    if (!usesInPlace(Taker))
      return lent(Argument->getType());
    const bool IsConst = Argument->getType().isConstQualified();
    // An assignment hands back its left side alone.
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    const bool IsSource = Operator && Operator->isAssignmentOp() && Operator->getArg(0) != Argument;
    const bool MayComeBack = Call->isGLValue() && !IsSource;
    return std::max(IsConst ? Use::Read : Use::Written,
                    MayComeBack ? classify(Call) : Use::Ignored);
  }

  lower::Ast &Code;
  const ParentMap &Parents;
  Members Parts;
};

} // namespace

Use useOf(lower::Ast &Code, const ParentMap &Parents, const Expr *Object, Members Parts) {
  return Classifier(Code, Parents, Parts).classify(Object);
}

const Stmt *userOf(const ParentMap &Parents, const Expr *E) {
  const Stmt *User = Parents.getParent(E);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(User))
    User = Parents.getParent(User);
  return User;
}

std::vector<const ArraySubscriptExpr *> subscriptsOn(const ParentMap &Parents, const Expr *Array) {
  std::vector<const ArraySubscriptExpr *> Subscripts;
  while (Array->getType()->isArrayType()) {
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(userOf(Parents, Array));
    if (!Element)
      break;
    Subscripts.push_back(Element);
    Array = Element;
  }
  return Subscripts;
}

} // namespace cudalint
