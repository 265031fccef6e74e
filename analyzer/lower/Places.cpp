// Finds the place that a glvalue stands for.

#include "analyzer/gpu/Access.h"
#include "analyzer/lower/Constructs.h"
#include "analyzer/tuning/Tuning.h"

#include <clang/AST/ASTLambda.h>

namespace cudalint::lower {

using namespace clang;
using ir::PointerType;

namespace {

/// The register 0 would be taken for a slot.
Place pointee(Builder &B, Reg Pointer) {
  return {Pointer != 0 ? Pointer : B.constant(0, PointerType)};
}

/// The variable that a lambda has captured. With no \p Name, the object that `this` leads to.
std::optional<Place> placeOfCapture(Builder &B, const ValueDecl *Name) {
  if (!B.Function || !isLambdaCallOperator(B.Function))
    return std::nullopt;
  const CXXRecordDecl *Closure = cast<CXXMethodDecl>(B.Function)->getParent();
  for (const auto [Capture, Field] : llvm::zip(Closure->captures(), Closure->fields())) {
    if (Name ? !Capture.capturesVariable() || Capture.getCapturedVar() != Name
             : !Capture.capturesThis())
      continue;
    const Place Member = placeOfField(B, {B.emit({Opcode::This})}, Field);
    const bool IsIndirect =
        Name ? Field->getType()->isReferenceType() : Field->getType()->isPointerType();
    return IsIndirect ? Place{B.load(Member, PointerType, nullptr)} : Member;
  }
  return std::nullopt;
}

Place materialize(Builder &B, const Expr *E, bool IsExtended) {
  const ir::SiteId Site = B.siteOf(E);
  const QualType Type = E->getType();
  const Place Home = B.allocate({}, Site);
  if (IsExtended)
    B.extendTemporaries();
  initialize(B, Home, Type, E);
  if (needsDestruction(Type))
    B.addCleanup([&B, Home, Type, Site] { destroy(B, Home, Type, Site); }, IsExtended);
  return Home;
}

Place placeOfMember(Builder &B, const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return placeOfName(B, E->getMemberDecl(), E);
  const Place Member = placeOfField(B, lowerObject(B, E->getBase()), Field);
  return Field->getType()->isReferenceType() ? Place{B.load(Member, PointerType, E)} : Member;
}

Place placeOfElement(Builder &B, const ArraySubscriptExpr *E) {
  Place Element = lowerObject(B, E->getBase());
  const Reg Base = B.addressOf(Element);
  Element.Pointer =
      lowerElement(B, Base, lowerValue(B, E->getIdx()), E->getIdx(), B.Tree.sizeOf(E->getType()));
  return Element;
}

/// `object.*member`. See lowerMemberPointer for the extra byte.
Place placeOfChosenMember(Builder &B, const BinaryOperator *E) {
  Place Member = lowerObject(B, E->getLHS());
  const Reg Base = B.addressOf(Member);
  const Reg Chosen = lowerValue(B, E->getRHS());
  const Reg Offset = B.fold(ir::Operator::Sub, Chosen, B.constant(1, ir::LongType), ir::LongType);
  Member.Pointer = lowerElement(B, Base, Offset, E->getRHS(), 1);
  return Member;
}

} // namespace

Place lowerPlace(Builder &B, const Expr *E) {
  E = unwrap(E);
  if (E->isPRValue())
    return materialize(B, E, /*IsExtended=*/false);
  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    if (const auto *Binding = dyn_cast<BindingDecl>(cast<DeclRefExpr>(E)->getDecl());
        Binding && Binding->getBinding())
      return placeOfCapture(B, Binding).value_or(lowerPlace(B, Binding->getBinding()));
    return placeOfName(B, cast<DeclRefExpr>(E)->getDecl(), E);
  case Stmt::MemberExprClass:
    return placeOfMember(B, cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass:
    return placeOfElement(B, cast<ArraySubscriptExpr>(E));
  case Stmt::UnaryOperatorClass: {
    const auto *Unary = cast<UnaryOperator>(E);
    if (Reg Old = 0; Unary->isIncrementDecrementOp())
      return lowerIncrement(B, Unary, Old);
    return lowerObject(B, Unary->getSubExpr());
  }
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass: {
    const auto *Binary = cast<BinaryOperator>(E);
    if (Reg Assigned = 0; Binary->isAssignmentOp())
      return lowerAssignment(B, Binary, Assigned);
    if (Binary->isPtrMemOp())
      return placeOfChosenMember(B, Binary);
    if (!Binary->isCommaOp())
      break;
    discard(B, Binary->getLHS());
    return lowerPlace(B, Binary->getRHS());
  }
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return pointee(B, lowerConditional(B, cast<AbstractConditionalOperator>(E),
                                       [&](const Expr *Arm) { return lowerOperand(B, Arm); }));
  case Stmt::MaterializeTemporaryExprClass: {
    const auto *Temporary = cast<MaterializeTemporaryExpr>(E);
    return materialize(B, unwrap(Temporary->getSubExpr()),
                       Temporary->getExtendingDecl() != nullptr);
  }
  case Stmt::CompoundLiteralExprClass:
    return lowerPlace(B, cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::InitListExprClass:
    if (cast<InitListExpr>(E)->getNumInits() != 1)
      break;
    return lowerPlace(B, cast<InitListExpr>(E)->getInit(0));
  case Stmt::OpaqueValueExprClass:
    return pointee(B, B.Opaque.lookup(E));
  case Stmt::StringLiteralClass:
    if (const auto *Text = cast<StringLiteral>(E);
        Text->getCharByteWidth() == 1 && Text->getLength() <= tuning::MaxTextBytes) {
      B.Module.Code.Texts.push_back(Text->getString().str());
      return {
          B.emit({Opcode::Literal, PointerType, {}, B.siteOf(E), 0, B.Module.Code.Texts.size()})};
    }
    [[fallthrough]];
  case Stmt::PredefinedExprClass:
  case Stmt::CXXTypeidExprClass:
    return {B.emit({Opcode::Literal, PointerType, {}, B.siteOf(E)})};
  default:
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return castClass(B, Cast, lowerPlace(B, Cast->getSubExpr()));
    if (const auto *Invocation = dyn_cast<CallExpr>(E))
      return pointee(B, lowerCall(B, Invocation, nullptr));
  }
  return {B.unsupported(E, PointerType)};
}

Place lowerObject(Builder &B, const Expr *E) {
  E = unwrap(E);
  if (const auto *Cast = dyn_cast<CastExpr>(E);
      Cast && Cast->getCastKind() == CK_ArrayToPointerDecay)
    return lowerPlace(B, Cast->getSubExpr());
  return E->isPRValue() && B.Tree.scalarOf(E->getType()) ? pointee(B, lowerValue(B, E))
                                                         : lowerPlace(B, E);
}

Place placeOfName(Builder &B, const ValueDecl *Name, const Expr *E) {
  Builder::Local Found;
  if (const auto Entry = B.Locals.find(Name); Entry != B.Locals.end())
    Found = Entry->second;
  else if (const auto Captured = placeOfCapture(B, Name))
    return *Captured;
  else if (const auto *Variable = dyn_cast<VarDecl>(Name))
    Found = {{B.emit({Opcode::Global, PointerType, {}, {}, B.Module.variableOf(Variable).Index})},
             Name->getType()->isReferenceType()};
  else if (const auto *Function = dyn_cast<FunctionDecl>(Name))
    return {B.emit({Opcode::Function, PointerType, {}, {}, B.Module.functionOf(Function).Index})};
  else
    return {B.unsupported(E, PointerType)};
  return Found.IsReference ? Place{B.load(Found.Home, PointerType, nullptr)} : Found.Home;
}

Place placeOfThis(Builder &B) {
  if (B.Aggregate)
    return *B.Aggregate;
  const auto Captured = placeOfCapture(B, nullptr);
  return Captured ? *Captured : Place{B.emit({Opcode::This})};
}

Place placeOfField(Builder &B, const Place &Object, const FieldDecl *Field) {
  const bool IsBits = Field->isBitField() && !Field->getParent()->isInvalidDecl() &&
                      !Field->getBitWidth()->isValueDependent();
  const std::int64_t Offset = B.Tree.offsetOf(Field);
  const unsigned Alignment = B.Tree.alignOf(B.Tree.Context.getCanonicalTagType(Field->getParent()));
  Place Member =
      B.advance(Object, IsBits ? Offset - Offset % B.typeOf(Field->getType()).Bytes : Offset,
                Object.Packing != 0 ? 1 : Alignment);
  if (const std::uint64_t Sure =
          llvm::MinAlign(Object.Packing != 0 ? Object.Packing : Alignment, Offset);
      !IsBits && (Object.Packing != 0 || Sure < B.Tree.alignOf(Field->getType())))
    Member.Packing = std::min<std::uint64_t>(Sure, gpu::WidestAccess);
  Member.BitField = IsBits ? Field : nullptr;
  return Member;
}

Place castClass(Builder &B, const CastExpr *E, const Place &Object) {
  if (E->path_empty())
    return Object;
  const bool IsDown = E->getCastKind() == CK_BaseToDerived;
  const QualType Derived = IsDown ? E->getType() : E->getSubExpr()->getType();
  const CXXRecordDecl *Class =
      (Derived->isPointerType() ? Derived->getPointeeType() : Derived)->getAsCXXRecordDecl();
  std::int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E->path()) {
    Offset += B.Tree.offsetOf(Class, *Step);
    Class = Step->getType()->getAsCXXRecordDecl();
  }
  return B.advance(Object, IsDown ? -Offset : Offset);
}

} // namespace cudalint::lower
