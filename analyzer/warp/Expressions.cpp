// Evaluates scalar expressions.

#include "analyzer/warp/Interpreter.h"

namespace cudalint::warp {

using namespace clang;

namespace {

Value integerConstant(const llvm::APInt &Number, Scalar Type) {
  return Value::constant(normalize(Number.sextOrTrunc(64).getZExtValue(), Type));
}

Value floatConstant(llvm::APFloat Number, Scalar Type) {
  bool LosesInfo = false;
  Number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &LosesInfo);
  return Value::constant(fromDouble(Number.convertToDouble(), Type));
}

std::optional<Value> scalarConstant(const APValue *Folded, Scalar Type) {
  if (Folded && Folded->isInt())
    return integerConstant(Folded->getInt().extOrTrunc(64), Type);
  if (Folded && Folded->isFloat())
    return floatConstant(Folded->getFloat(), Type);
  return std::nullopt;
}

/// The value of a name that Clang has found to be a constant.
std::optional<Value> constantNamed(const Expr *E, Scalar Type) {
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable =
      Name && Name->isNonOdrUse() == NOUR_Constant ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const Expr *Initializer = Variable ? Variable->getAnyInitializer(Variable) : nullptr;
  if (!Initializer || Initializer->isValueDependent())
    return std::nullopt;
  return scalarConstant(Variable->evaluateValue(), Type);
}

} // namespace

Op operationOf(BinaryOperatorKind Kind) {
  if (BinaryOperator::isCompoundAssignmentOp(Kind))
    Kind = BinaryOperator::getOpForCompoundAssignment(Kind);
  switch (Kind) {
  case BO_Add:
    return Op::Add;
  case BO_Sub:
    return Op::Sub;
  case BO_Mul:
    return Op::Mul;
  case BO_Div:
    return Op::Div;
  case BO_Rem:
    return Op::Rem;
  case BO_Shl:
    return Op::Shl;
  case BO_Shr:
    return Op::Shr;
  case BO_And:
    return Op::And;
  case BO_Or:
    return Op::Or;
  case BO_Xor:
    return Op::Xor;
  case BO_LT:
    return Op::Less;
  case BO_GT:
    return Op::Greater;
  case BO_LE:
    return Op::LessEqual;
  case BO_GE:
    return Op::GreaterEqual;
  case BO_EQ:
    return Op::Equal;
  default:
    return Op::NotEqual;
  }
}

const Expr *unwrap(const Expr *E) {
  while (true) {
    switch (E->getStmtClass()) {
    case Stmt::ParenExprClass:
      E = cast<ParenExpr>(E)->getSubExpr();
      break;
    case Stmt::ExprWithCleanupsClass:
    case Stmt::ConstantExprClass:
      E = cast<FullExpr>(E)->getSubExpr();
      break;
    case Stmt::CXXBindTemporaryExprClass:
      E = cast<CXXBindTemporaryExpr>(E)->getSubExpr();
      break;
    case Stmt::SubstNonTypeTemplateParmExprClass:
      E = cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement();
      break;
    case Stmt::CXXDefaultArgExprClass:
      E = cast<CXXDefaultArgExpr>(E)->getExpr();
      break;
    case Stmt::CXXDefaultInitExprClass:
      E = cast<CXXDefaultInitExpr>(E)->getExpr();
      break;
    case Stmt::CXXRewrittenBinaryOperatorClass:
      E = cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm();
      break;
    case Stmt::PseudoObjectExprClass:
      // `threadIdx.x` is a property, and its result is a call.
      if (!cast<PseudoObjectExpr>(E)->getResultExpr())
        return E;
      E = cast<PseudoObjectExpr>(E)->getResultExpr();
      break;
    default:
      return E;
    }
  }
}

Value Interpreter::evaluate(const Expr *E) {
  E = unwrap(E);
  if (!step())
    return {};
  const Scalar Type = typeOf(E->getType());
  if (E->isGLValue()) {
    if (auto Constant = constantNamed(E, Type))
      return std::move(*Constant);
    // `c ? a : b` reads only the arm that it picks, and an assignment is not read back.
    if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
      return evaluateConditional(Choice, [&](const Expr *Arm) { return evaluate(Arm); });
    if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && Binary->isAssignmentOp())
      return evaluateBinary(Binary);
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(E); Cast && Cast->getCastKind() == CK_NoOp)
      return evaluate(Cast->getSubExpr());
    return load(place(E), Type, E);
  }

  switch (E->getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return integerConstant(cast<IntegerLiteral>(E)->getValue(), Type);
  case Stmt::FloatingLiteralClass:
    return floatConstant(cast<FloatingLiteral>(E)->getValue(), Type);
  case Stmt::CXXBoolLiteralExprClass:
    return Value::constant(cast<CXXBoolLiteralExpr>(E)->getValue() ? 1 : 0);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return {};
  case Stmt::UnaryOperatorClass:
    return evaluateUnary(cast<UnaryOperator>(E));
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass:
    return evaluateBinary(cast<BinaryOperator>(E));
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return evaluateConditional(cast<AbstractConditionalOperator>(E),
                               [&](const Expr *Arm) { return operand(Arm); });
  case Stmt::CXXThisExprClass:
    return thisPointer();
  case Stmt::OpaqueValueExprClass:
    return frame().Opaque.lookup(E);
  case Stmt::InitListExprClass:
    return cast<InitListExpr>(E)->getNumInits() == 0 ? Value()
                                                     : evaluate(cast<InitListExpr>(E)->getInit(0));
  case Stmt::CompoundLiteralExprClass:
    return evaluate(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::StmtExprClass: {
    const Expr *Last = enterStatementExpression(cast<StmtExpr>(E));
    return Last ? operand(Last) : Value();
  }
  case Stmt::CXXNewExprClass:
    return evaluateNew(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
  case Stmt::CXXPseudoDestructorExprClass:
    return {};
  case Stmt::CXXThrowExprClass:
    Now.Active = 0;
    return {};
  default:
    break;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evaluateCast(Cast);
  if (const auto *Invocation = dyn_cast<CallExpr>(E))
    return call(Invocation, nullptr);
  // sizeof, enumerators, type traits and the like.
  if (Expr::EvalResult Folded; !E->isValueDependent() && E->EvaluateAsRValue(Folded, Code.Context))
    if (auto Constant = scalarConstant(&Folded.Val, Type))
      return std::move(*Constant);
  return unsupported(E, Type);
}

Value Interpreter::evaluateAs(const Expr *E, Scalar Type) {
  return convert(evaluate(E), typeOf(E->getType()), Type);
}

Value Interpreter::operand(const Expr *E) {
  const bool IsScalar =
      E->isPRValue() && (Code.scalarOf(E->getType()) || E->getType()->isVoidType());
  return IsScalar ? evaluate(E) : place(E).Pointer;
}

void Interpreter::discard(const Expr *E) {
  if (!E->getType().isNull())
    operand(E);
}

const Expr *Interpreter::enterStatementExpression(const StmtExpr *E) {
  const CompoundStmt *Body = E->getSubStmt();
  const auto *Last = Body->body_empty() ? nullptr : dyn_cast<Expr>(Body->body_back());
  for (const Stmt *S : Body->body())
    if (S != Last)
      execute(S);
  return Last;
}

Value Interpreter::evaluateCast(const CastExpr *E) {
  const Expr *Source = E->getSubExpr();
  const Scalar Type = typeOf(E->getType());
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    return evaluate(Source);
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
    return place(Source).Pointer;
  case CK_ToVoid:
    discard(Source);
    return {};
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
    return castClass(E, evaluate(Source));
  case CK_PointerToBoolean:
    return testPointer(evaluate(Source));
  case CK_LValueToRValueBitCast:
    return load(place(Source), Type, Source);
  default:
    if (!Code.scalarOf(Source->getType()))
      return load(place(Source), Type, Source);
    if (!Type.isInteger() || Type.Bytes != 8 || !Source->getType()->isIntegerType())
      return evaluateAs(Source, Type);
    Value Narrow = evaluate(Source);
    checkWidening(Narrow, Source, /*IsSubscript=*/false);
    Narrow.From.remove(Origin::Wrapped);
    return convert(Narrow, typeOf(Source->getType()), Type);
  }
}

Value Interpreter::evaluateUnary(const UnaryOperator *E) {
  const Scalar Type = typeOf(E->getType());
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return E->getType()->isMemberPointerType() ? unsupported(E, Type)
                                               : place(E->getSubExpr()).Pointer;
  case UO_Minus:
    return apply(Op::Sub, Value(), evaluate(E->getSubExpr()), Type);
  case UO_Not:
    return apply(Op::Xor, evaluate(E->getSubExpr()), Value::constant(~std::uint64_t{0}), Type);
  case UO_LNot:
    return apply(Op::Equal, evaluateAs(E->getSubExpr(), BoolType), Value(), Type);
  case UO_PostInc:
  case UO_PostDec: {
    Value Old;
    increment(E, Old);
    return Old;
  }
  case UO_Plus:
  case UO_Extension:
    return operand(E->getSubExpr());
  default:
    return unsupported(E, Type);
  }
}

Interpreter::Place Interpreter::increment(const UnaryOperator *E, Value &Old) {
  const Expr *Target = E->getSubExpr();
  const Scalar Type = typeOf(Target->getType());
  Place Home = place(Target);
  Old = load(Home, Type, Target);
  const Value Step = Value::constant(E->isIncrementOp() ? 1 : ~std::uint64_t{0});
  const auto Size = static_cast<std::int64_t>(Code.sizeOf(Target->getType()->getPointeeType()));
  store(Home, Type,
        Type == PointerType ? advance(Old, Step, Size)
                            : operate(Op::Add, Old, convert(Step, LongType, Type), Type, E),
        Target);
  return Home;
}

Interpreter::Place Interpreter::assign(const BinaryOperator *E, Value &Assigned) {
  const Expr *Target = E->getLHS();
  const auto Type = Code.scalarOf(Target->getType());
  const Value Right = operand(E->getRHS());
  Place Home = place(Target);
  if (!Type) {
    copy(Home.Pointer, Right, Target->getType(), Target, E->getRHS());
    return Home;
  }
  Assigned = Right;
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    const QualType Working = Compound->getComputationLHSType();
    const Value Left = convert(load(Home, *Type, Target), *Type, typeOf(Working));
    Assigned = convert(evaluateArithmetic(E, operationOf(E->getOpcode()), Left, Working, Right),
                       typeOf(Working), *Type);
  }
  store(Home, *Type, Assigned, Target);
  if (isHost() && isa<DeclRefExpr>(Target))
    Code.Unknown.name(Assigned, plainName(cast<DeclRefExpr>(Target)->getDecl()));
  return Home;
}

Value Interpreter::evaluateBinary(const BinaryOperator *E) {
  if (Value Assigned; E->isAssignmentOp()) {
    assign(E, Assigned);
    return Assigned;
  }
  if (E->isLogicalOp())
    return choose(E, nullptr, [](bool Holds) { return Value::constant(Holds ? 1 : 0); });
  if (E->isCommaOp()) {
    discard(E->getLHS());
    return operand(E->getRHS());
  }
  if (E->isPtrMemOp() || E->getOpcode() == BO_Cmp || !Code.scalarOf(E->getLHS()->getType()))
    return unsupported(E, typeOf(E->getType()));
  const Value Left = evaluate(E->getLHS());
  return evaluateArithmetic(E, operationOf(E->getOpcode()), Left, E->getLHS()->getType(),
                            evaluate(E->getRHS()));
}

Value Interpreter::evaluateArithmetic(const BinaryOperator *E, Op Operation, const Value &A,
                                      QualType TypeOfA, const Value &B) {
  const QualType TypeOfB = E->getRHS()->getType();
  if (!TypeOfA->isPointerType() && !TypeOfB->isPointerType())
    return operate(Operation, A, B, typeOf(TypeOfA), E);

  const auto IsNull = [](const Value &V) { return V.isConstant() && V.Bits[0] == 0; };
  if (isEquality(Operation) && (IsNull(A) || IsNull(B)))
    return apply(Operation, testPointer(IsNull(A) ? B : A), Value(), BoolType);
  if (isComparison(Operation)) {
    Value Result = operate(Operation, A, B, PointerType, E);
    // Two pointers from outside may be the same one in truth.
    if (Address(A.Bits[leader()]).base() != Address(B.Bits[leader()]).base() &&
        !Result.isConstant())
      Result.dependOn(testPointer(A));
    return Result;
  }
  const QualType Pointee = (TypeOfA->isPointerType() ? TypeOfA : TypeOfB)->getPointeeType();
  const auto Size = std::max<std::int64_t>(static_cast<std::int64_t>(Code.sizeOf(Pointee)), 1);
  if (TypeOfA->isPointerType() && TypeOfB->isPointerType()) {
    // One of them came from code that was not followed, so their addresses say nothing.
    if (Address(A.Bits[leader()]).base() != Address(B.Bits[leader()]).base())
      return derived({A, B}, LongType, E);
    return apply(Op::Div, apply(Op::Sub, A, B, LongType), Value::constant(Size), LongType);
  }
  if (TypeOfA->isPointerType())
    checkWidening(B, E->getRHS(), /*IsSubscript=*/true);
  return TypeOfA->isPointerType() ? offsetPointer(A, B, Operation == Op::Sub ? -Size : Size)
                                  : offsetPointer(B, A, Size);
}

Value Interpreter::evaluateNew(const CXXNewExpr *E) {
  const bool IsPlaced =
      E->getNumPlacementArgs() == 1 && E->getPlacementArg(0)->getType()->isPointerType();
  Value Pointer = IsPlaced ? evaluate(E->getPlacementArg(0))
                           : derived(Value::runtime(laneNumbers(), 0), PointerType, E);
  if (isHost() && E->getNumPlacementArgs() == 0 && E->getOperatorNew() &&
      !isa<CXXMethodDecl>(E->getOperatorNew()) && !E->getOperatorNew()->hasBody())
    Host.allocate(Address(Pointer.Bits[0]), {MemoryKind::Heap, "new", E}, 0, UnsureDepth);
  if (!E->isArray() && E->getInitializer())
    initialize(Pointer, E->getAllocatedType(), E->getInitializer());
  return Pointer;
}

} // namespace cudalint::warp
