// Lowers scalar expressions.

#include "analyzer/lower/Constructs.h"

#include <bit>

namespace cudalint::lower {

using namespace clang;
using ir::Operator;
using ir::PointerType;

namespace {

Reg realConstant(Builder &B, llvm::APFloat Number, Scalar Type) {
  bool LosesInfo = false;
  Number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &LosesInfo);
  const double Real = Number.convertToDouble();
  return B.constant(Type.Bytes >= 8 ? std::bit_cast<std::uint64_t>(Real)
                                    : std::bit_cast<std::uint32_t>(static_cast<float>(Real)),
                    Type);
}

/// 0 if \p Folded is no number.
Reg scalarConstant(Builder &B, const APValue *Folded, Scalar Type) {
  if (Folded && Folded->isInt())
    return B.constant(Folded->getInt().extOrTrunc(64).getZExtValue(), Type);
  return Folded && Folded->isFloat() ? realConstant(B, Folded->getFloat(), Type) : 0;
}

/// The value of a name that Clang has found to be a constant.
const APValue *constantNamed(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable =
      Name && Name->isNonOdrUse() == NOUR_Constant ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const Expr *Initializer = Variable ? Variable->getAnyInitializer(Variable) : nullptr;
  return Initializer && !Initializer->isValueDependent() ? Variable->evaluateValue() : nullptr;
}

Reg lowerAs(Builder &B, const Expr *E, Scalar Type) {
  return B.convert(lowerValue(B, E), B.typeOf(E->getType()), Type);
}

Reg lowerArithmetic(Builder &B, const BinaryOperator *E, Reg Left, QualType LeftType, Reg Right) {
  const Operator How = operatorOf(E->getOpcode());
  const QualType RightType = E->getRHS()->getType();
  ir::Op Next{.Code = Opcode::Binary,
              .Type = B.typeOf(LeftType),
              .Operands = {Left, Right},
              .Site = B.siteOf(E),
              .How = How};
  if (!LeftType->isPointerType() && !RightType->isPointerType())
    return B.emit(std::move(Next));
  const QualType Pointee = (LeftType->isPointerType() ? LeftType : RightType)->getPointeeType();
  const auto Size = isComparison(How) ? 1 : std::max<std::int64_t>(B.Tree.sizeOf(Pointee), 1);
  if (isComparison(How) || (LeftType->isPointerType() && RightType->isPointerType())) {
    Next.Code = isComparison(How) ? Opcode::ComparePointers : Opcode::Distance;
    Next.Number = Size;
    return B.emit(std::move(Next));
  }
  return LeftType->isPointerType()
             ? lowerElement(B, Left, Right, E->getRHS(), How == Operator::Sub ? -Size : Size)
             : lowerElement(B, Right, Left, E->getLHS(), Size);
}

Reg lowerCast(Builder &B, const CastExpr *E) {
  const Expr *Source = E->getSubExpr();
  const Scalar Type = B.typeOf(E->getType());
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return lowerValue(B, Source);
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return B.addressOf(lowerPlace(B, Source));
  case CK_ToVoid:
    discard(B, Source);
    return 0;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return B.addressOf(castClass(B, E, lowerObject(B, Source)));
  case CK_BaseToDerivedMemberPointer:
  case CK_DerivedToBaseMemberPointer:
    return B.unsupported(E, Type);
  case CK_PointerToBoolean:
    return B.emit({Opcode::IsSet, Type, {lowerValue(B, Source)}});
  case CK_LValueToRValueBitCast:
    return B.load(lowerPlace(B, Source), Type, Source);
  default:
    if (!B.Tree.scalarOf(Source->getType()))
      return B.load(lowerPlace(B, Source), Type, Source);
    if (!Type.isInteger() || Type.Bytes != 8 || !Source->getType()->isIntegerType())
      return lowerAs(B, Source, Type);
    return B.emit({.Code = Opcode::Convert,
                   .Type = Type,
                   .Operands = {lowerValue(B, Source)},
                   .Site = B.Module.siteOf(Source),
                   .From = B.typeOf(Source->getType())});
  }
}

/// A method's is its address. A field's is one more than its offset, so that 0 is null.
Reg lowerMemberPointer(Builder &B, const UnaryOperator *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->getSubExpr());
  if (const auto *Field = dyn_cast_or_null<FieldDecl>(Name ? Name->getDecl() : nullptr))
    return B.constant(B.Tree.offsetOf(Field) + 1, PointerType);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Name ? Name->getDecl() : nullptr);
  return Method && !Method->isVirtual() ? B.addressOf(placeOfName(B, Method, Name))
                                        : B.unsupported(E, PointerType);
}

Reg lowerUnary(Builder &B, const UnaryOperator *E) {
  const Scalar Type = B.typeOf(E->getType());
  const Expr *Operand = E->getSubExpr();
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return E->getType()->isMemberPointerType() ? lowerMemberPointer(B, E)
                                               : B.addressOf(lowerPlace(B, Operand));
  case UO_Minus:
    return B.fold(Operator::Sub, 0, lowerValue(B, Operand), Type);
  case UO_Not: {
    const Reg Bits = lowerValue(B, Operand);
    return B.fold(Operator::Xor, Bits, B.constant(~std::uint64_t{0}, Type), Type);
  }
  case UO_LNot:
    return B.fold(Operator::Equal, lowerAs(B, Operand, ir::BoolType), 0, Type);
  case UO_PostInc:
  case UO_PostDec: {
    Reg Old = 0;
    lowerIncrement(B, E, Old);
    return Old;
  }
  case UO_Plus:
  case UO_Extension:
    return lowerOperand(B, Operand);
  default:
    return B.unsupported(E, Type);
  }
}

Reg lowerBinary(Builder &B, const BinaryOperator *E) {
  if (Reg Assigned = 0; E->isAssignmentOp()) {
    lowerAssignment(B, E, Assigned);
    return Assigned;
  }
  if (E->isLogicalOp())
    return lowerChoice(B, E, nullptr,
                       [&](bool Holds) { return B.constant(Holds ? 1 : 0, ir::BoolType); });
  if (E->isCommaOp()) {
    discard(B, E->getLHS());
    return lowerOperand(B, E->getRHS());
  }
  if (E->isPtrMemOp() || E->getOpcode() == BO_Cmp || !B.Tree.scalarOf(E->getLHS()->getType()))
    return B.unsupported(E, B.typeOf(E->getType()));
  const Reg Left = lowerValue(B, E->getLHS());
  return lowerArithmetic(B, E, Left, E->getLHS()->getType(), lowerValue(B, E->getRHS()));
}

Reg lowerNew(Builder &B, const CXXNewExpr *E) {
  const bool IsPlaced =
      E->getNumPlacementArgs() == 1 && E->getPlacementArg(0)->getType()->isPointerType();
  const FunctionDecl *Allocator = E->getOperatorNew();
  const bool IsUsual = E->getNumPlacementArgs() == 0 && Allocator &&
                       !isa<CXXMethodDecl>(Allocator) && !Allocator->hasBody();
  if (const Expr *Length = E->getArraySize().value_or(nullptr))
    discard(B, Length);
  const Place Object =
      IsPlaced ? lowerObject(B, E->getPlacementArg(0))
               : Place{B.emit({.Code = Opcode::New,
                               .Site = B.siteOf(E),
                               .Flags = static_cast<std::uint16_t>(IsUsual ? ir::Op::Heap : 0)})};
  if (!E->isArray() && E->getInitializer())
    initialize(B, Object, E->getAllocatedType(), E->getInitializer());
  return B.addressOf(Object);
}

void lowerDelete(Builder &B, const CXXDeleteExpr *E) {
  const Place Object = lowerObject(B, E->getArgument());
  if (E->isTypeDependent() || E->getArgument()->isTypeDependent() ||
      !needsDestruction(E->getDestroyedType()))
    return;
  const CXXRecordDecl *Class = E->getDestroyedType()->getAsCXXRecordDecl();
  if (E->isArrayForm() || !Class ||
      (Class->getDestructor() && Class->getDestructor()->isVirtual())) {
    B.gap(ir::GapKind::Call, B.siteOf(E), "cannot tell which destructors 'delete' runs");
    return;
  }
  ir::Op Guard{Opcode::If};
  Guard.Regions.push_back(B.region([&] {
    B.run({Opcode::Test, {}, {B.emit({Opcode::IsSet, ir::BoolType, {B.addressOf(Object)}})}});
  }));
  Guard.Regions.push_back(
      B.region([&] { destroy(B, Object, E->getDestroyedType(), B.siteOf(E)); }));
  Guard.Regions.emplace_back();
  B.run(std::move(Guard));
}

Reg readObject(Builder &B, const Expr *E, Scalar Type) {
  if (const Reg Constant = scalarConstant(B, constantNamed(E), Type))
    return Constant;
  // `c ? a : b` reads only the arm that it picks, and an assignment is not read back.
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return lowerConditional(B, Choice, [&](const Expr *Arm) { return lowerValue(B, Arm); });
  if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && Binary->isAssignmentOp())
    return lowerBinary(B, Binary);
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E); Cast && Cast->getCastKind() == CK_NoOp)
    return lowerValue(B, Cast->getSubExpr());
  return B.load(lowerPlace(B, E), Type, E);
}

} // namespace

Operator operatorOf(BinaryOperatorKind Kind) {
  if (BinaryOperator::isCompoundAssignmentOp(Kind))
    Kind = BinaryOperator::getOpForCompoundAssignment(Kind);
  static constexpr std::array Kinds{BO_Add, BO_Sub, BO_Mul, BO_Div, BO_Rem,
                                    BO_Shl, BO_Shr, BO_And, BO_Or,  BO_Xor};
  static constexpr std::array Comparisons{BO_LT, BO_GT, BO_LE, BO_GE, BO_EQ, BO_NE};
  if (llvm::is_contained(Kinds, Kind))
    return static_cast<Operator>(llvm::find(Kinds, Kind) - Kinds.begin());
  assert(llvm::is_contained(Comparisons, Kind) && "no operator of arithmetic");
  return static_cast<Operator>(static_cast<unsigned>(Operator::Less) +
                               (llvm::find(Comparisons, Kind) - Comparisons.begin()));
}

Reg lowerValue(Builder &B, const Expr *E) {
  E = unwrap(E);
  const Scalar Type = B.typeOf(E->getType());
  if (E->isGLValue())
    return readObject(B, E, Type);
  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return B.constant(cast<IntegerLiteral>(E)->getValue().sextOrTrunc(64).getZExtValue(), Type);
  case Stmt::FloatingLiteralClass:
    return realConstant(B, cast<FloatingLiteral>(E)->getValue(), Type);
  case Stmt::CXXBoolLiteralExprClass:
    return B.constant(cast<CXXBoolLiteralExpr>(E)->getValue() ? 1 : 0, Type);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXPseudoDestructorExprClass:
    return 0;
  case Stmt::UnaryOperatorClass:
    return lowerUnary(B, cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return lowerBinary(B, cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return lowerConditional(B, cast<AbstractConditionalOperator>(E),
                            [&](const Expr *Arm) { return lowerOperand(B, Arm); });
  case Stmt::CXXThisExprClass:
    return B.addressOf(placeOfThis(B));
  case Stmt::OpaqueValueExprClass:
    return B.Opaque.lookup(E);
  case Stmt::InitListExprClass:
    return cast<InitListExpr>(E)->getNumInits() == 0
               ? 0
               : lowerValue(B, cast<InitListExpr>(E)->getInit(0));
  case Stmt::CompoundLiteralExprClass:
    return lowerValue(B, cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::StmtExprClass: {
    Reg Result = 0;
    lowerStatementExpression(B, cast<StmtExpr>(E),
                             [&](const Expr *Last) { Result = lowerOperand(B, Last); });
    return Result;
  }
  case Stmt::CXXNewExprClass:
    return lowerNew(B, cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    lowerDelete(B, cast<CXXDeleteExpr>(E));
    return 0;
  case Stmt::CXXThrowExprClass:
    B.run({Opcode::Trap});
    return 0;
  default:
    break;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return lowerCast(B, Cast);
  if (const auto *Invocation = dyn_cast<CallExpr>(E))
    return lowerCall(B, Invocation, nullptr);
  // sizeof, enumerators, type traits and the like.
  if (Expr::EvalResult Folded;
      !E->isValueDependent() && E->EvaluateAsRValue(Folded, B.Tree.Context))
    if (const Reg Constant = scalarConstant(B, &Folded.Val, Type))
      return Constant;
  return B.unsupported(E, Type);
}

Reg lowerOperand(Builder &B, const Expr *E) {
  const bool IsScalar =
      E->isPRValue() && (B.Tree.scalarOf(E->getType()) || E->getType()->isVoidType());
  return IsScalar ? lowerValue(B, E) : B.addressOf(lowerPlace(B, E));
}

void discard(Builder &B, const Expr *E) {
  if (E->getType().isNull())
    return;
  if (E->isGLValue())
    lowerPlace(B, E);
  else
    lowerOperand(B, E);
}

Reg lowerElement(Builder &B, Reg Pointer, Reg Index, const Expr *Written, std::int64_t Size) {
  return B.emit({.Code = Opcode::Element,
                 .Operands = {Pointer, Index},
                 .Site = B.Module.siteOf(Written),
                 .Number = static_cast<std::uint64_t>(Size),
                 .From = B.typeOf(Written->getType())});
}

Place lowerIncrement(Builder &B, const UnaryOperator *E, Reg &Old) {
  const Expr *Target = E->getSubExpr();
  const Scalar Type = B.typeOf(Target->getType());
  const Place Home = lowerPlace(B, Target);
  Old = B.load(Home, Type, Target);
  const std::int64_t Step = E->isIncrementOp() ? 1 : -1;
  Reg New = 0;
  if (Type == PointerType) {
    New = B.advance({Old}, Step * B.Tree.sizeOf(Target->getType()->getPointeeType())).Pointer;
  } else {
    const Reg One = Type.isInteger()
                        ? B.constant(Step, Type)
                        : B.convert(B.constant(Step, ir::LongType), ir::LongType, Type);
    New = B.emit({Opcode::Binary, Type, {Old, One}, B.siteOf(E)});
  }
  B.store(Home, Type, New, Target);
  return Home;
}

Place lowerAssignment(Builder &B, const BinaryOperator *E, Reg &Assigned) {
  const Expr *Target = E->getLHS();
  const auto Type = B.Tree.scalarOf(Target->getType());
  if (!Type) {
    const Place From = lowerObject(B, E->getRHS());
    const Place Home = lowerPlace(B, Target);
    copyObject(B, Home, From, Target->getType(), Target, E->getRHS());
    return Home;
  }
  Assigned = lowerOperand(B, E->getRHS());
  const Place Home = lowerPlace(B, Target);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E);
      Compound && !Compound->getComputationLHSType().isNull()) {
    const QualType Working = Compound->getComputationLHSType();
    const Reg Left = B.convert(B.load(Home, *Type, Target), *Type, B.typeOf(Working));
    Assigned = B.convert(lowerArithmetic(B, E, Left, Working, Assigned), B.typeOf(Working), *Type);
  }
  B.store(Home, *Type, Assigned, Target, isa<DeclRefExpr>(Target) ? ir::Op::Named : 0);
  return Home;
}

} // namespace cudalint::lower
