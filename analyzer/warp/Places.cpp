// Finds the address that a glvalue stands for.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/RecordLayout.h>

#include <bit>

namespace cudalint::warp {

using namespace clang;

namespace {

/// ptxas lays shared memory out itself, so it knows the alignment of each array.
constexpr unsigned SharedZeros = std::countr_zero(gpu::WidestAccess);

/// A pointer to a type is aligned for that type, whatever else the compiler knows of it.
void assumeAligned(Value &Pointer, unsigned Alignment) {
  const unsigned Zeros = std::countr_zero(Alignment);
  if (Pointer.isConstant() || Pointer.Shape.Zeros >= Zeros)
    return;
  if (Pointer.Shape.Offset % Alignment != 0)
    Pointer.Shape = Form::opaque(Pointer.Shape.hash());
  Pointer.Shape.Zeros = Zeros;
}

Space spaceOf(const VarDecl *Variable, bool IsHost) {
  if (Variable->hasAttr<CUDASharedAttr>())
    return Space::Shared;
  // Clang calls each const variable `__constant__`, where nvcc goes by what is written.
  const auto IsWritten = [](const Attr *A) { return A && !A->isImplicit(); };
  if (IsWritten(Variable->getAttr<CUDAConstantAttr>()))
    return Space::Static;
  return IsWritten(Variable->getAttr<CUDADeviceAttr>()) || (Variable->isStaticLocal() && !IsHost)
             ? Space::Global
             : Space::Static;
}

} // namespace

Interpreter::Place Interpreter::place(const Expr *E) {
  E = unwrap(E);
  if (!step())
    return {};
  if (E->isPRValue()) {
    const Value Home = temporary(E);
    initialize(Home, E->getType(), E);
    return {Home};
  }
  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    if (const auto *Binding = dyn_cast<BindingDecl>(cast<DeclRefExpr>(E)->getDecl());
        Binding && Binding->getBinding())
      return place(Binding->getBinding());
    return {placeOfName(cast<DeclRefExpr>(E)->getDecl(), E)};
  case Stmt::MemberExprClass:
    return placeOfMember(cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass: {
    const auto *Element = cast<ArraySubscriptExpr>(E);
    const Value Base = operand(Element->getBase());
    const Value Index = evaluate(Element->getIdx());
    checkWidening(Index, Element->getIdx(), /*IsSubscript=*/true);
    return {offsetPointer(Base, Index, static_cast<std::int64_t>(Code.sizeOf(E->getType())))};
  }
  case Stmt::UnaryOperatorClass: {
    const auto *Unary = cast<UnaryOperator>(E);
    if (Value Old; Unary->isIncrementDecrementOp())
      return increment(Unary, Old);
    return Unary->getOpcode() == UO_Deref ? Place{evaluate(Unary->getSubExpr())}
                                          : place(Unary->getSubExpr());
  }
  case Stmt::BinaryOperatorClass:
  case Stmt::CompoundAssignOperatorClass: {
    const auto *Binary = cast<BinaryOperator>(E);
    if (Value Assigned; Binary->isAssignmentOp())
      return assign(Binary, Assigned);
    if (!Binary->isCommaOp())
      break;
    discard(Binary->getLHS());
    return place(Binary->getRHS());
  }
  case Stmt::ConditionalOperatorClass:
  case Stmt::BinaryConditionalOperatorClass:
    return {evaluateConditional(cast<AbstractConditionalOperator>(E),
                                [&](const Expr *Arm) { return place(Arm).Pointer; })};
  case Stmt::MaterializeTemporaryExprClass:
    return place(cast<MaterializeTemporaryExpr>(E)->getSubExpr());
  case Stmt::CompoundLiteralExprClass:
    return place(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::InitListExprClass:
    if (cast<InitListExpr>(E)->getNumInits() != 1)
      break;
    return place(cast<InitListExpr>(E)->getInit(0));
  case Stmt::OpaqueValueExprClass:
    return {frame().Opaque.lookup(E)};
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
  case Stmt::CXXTypeidExprClass:
    return {Value::constant(Code.objectFor(Space::Static, keyOf(E)).first.bits())};
  default:
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return placeOfCast(Cast);
    if (const auto *Invocation = dyn_cast<CallExpr>(E))
      return {call(Invocation, nullptr)};
  }
  return {unsupported(E, PointerType)};
}

Value Interpreter::placeOfName(const ValueDecl *Name, const Expr *E) {
  std::optional<Value> Home;
  if (const auto Entry = frame().Slots.find(Name); Entry != frame().Slots.end())
    Home = Value::constant(Address(Space::Local, Entry->second).bits());
  else if (auto Captured = placeOfCapture(Name, E))
    return *Captured;
  else if (const auto *Variable = dyn_cast<VarDecl>(Name))
    Home = placeOfGlobal(Variable);
  if (Home)
    return Name->getType()->isReferenceType() ? read(*Home, PointerType, E) : *Home;

  if (!isa<FunctionDecl>(Name))
    return unsupported(E, PointerType);
  const Address At = Code.objectFor(Space::Function, keyOf(Name->getCanonicalDecl())).first;
  Code.objectAt(At)->Declaration = Name;
  return Value::constant(At.bits());
}

/// The variable that a lambda has captured. With no \p Name, the member that holds `this`.
std::optional<Value> Interpreter::placeOfCapture(const ValueDecl *Name, const Expr *E) {
  if (!frame().Function || !isLambdaCallOperator(frame().Function))
    return std::nullopt;
  const CXXRecordDecl *Closure = cast<CXXMethodDecl>(frame().Function)->getParent();
  for (const auto [Capture, Field] : llvm::zip(Closure->captures(), Closure->fields())) {
    if (Name ? !Capture.capturesVariable() || Capture.getCapturedVar() != Name
             : !Capture.capturesThis())
      continue;
    const Value Member = placeOfField(frame().This, Field).Pointer;
    const bool IsIndirect =
        Name ? Field->getType()->isReferenceType() : Field->getType()->isPointerType();
    return IsIndirect ? read(Member, PointerType, E) : Member;
  }
  return std::nullopt;
}

Value Interpreter::thisPointer() { return placeOfCapture(nullptr, nullptr).value_or(frame().This); }

Value Interpreter::placeOfGlobal(const VarDecl *Variable) {
  const Space Where = spaceOf(Variable, isHost());
  // The kernels that each declare an `extern __shared__` of one name do not share it.
  const std::uint64_t Key = keyOf(Where == Space::Shared ? Variable : Variable->getCanonicalDecl());
  const auto [At, IsNew] = Code.objectFor(Where, Key);
  if (IsNew) {
    Object &Created = *Code.objectAt(At);
    Created.Name = plainName(Variable);
    Created.Declaration = Variable;
    const bool IsConstant = Variable->getType().isConstant(Code.Context);
    const bool IsFollowed = Where == Space::Static ? IsConstant || !Variable->hasLocalStorage()
                                                   : IsConstant && Where == Space::Global;
    if (ContentsRef First = IsFollowed ? initialContents(Variable) : nullptr)
      (Where == Space::Static ? Code.InitialStatics[At.object()] : Created.Table) =
          std::move(First);
  }
  if (Where == Space::Static)
    return Value::constant(At.bits());
  return {At.bits(), {}, Form::opaque(mix(Key, 0), Where == Space::Shared ? SharedZeros : 0)};
}

ContentsRef Interpreter::initialContents(const VarDecl *Variable) {
  const VarDecl *Definition = nullptr;
  const Expr *Initializer = Variable->getAnyInitializer(Definition);
  if (!Initializer || Initializer->isValueDependent() || isa<ParmVarDecl>(Variable))
    return nullptr;
  Interpreter Startup(Code, Case);
  Startup.StartsAtMain = true;
  Frame Top;
  Startup.Frames.push_back(&Top);
  const Value Home = Startup.allocate(Definition, Definition);
  Startup.initialize(Home, Definition->getType(), Initializer);
  ContentsRef First = Startup.Now.Locals.empty() ? nullptr : Startup.Now.Locals.front();
  if (First) {
    First->HasGaps = true;
    First->Changed = 0;
    // What rests on a stand-in would be stale in the next scenario.
    llvm::erase_if(First->Cells, [](const Cell &C) {
      return !C.Held.From.isKnown() || Address(C.Held.Bits[0]).space() == Space::Local;
    });
    for (Cell &C : First->Cells)
      C.Changed = 0;
  }
  return First;
}

Interpreter::Place Interpreter::placeOfMember(const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return {placeOfName(E->getMemberDecl(), E)};
  Place Member = placeOfField(operand(E->getBase()), Field);
  if (Field->getType()->isReferenceType())
    return {load(Member, PointerType, E)};
  return Member;
}

Interpreter::Place Interpreter::placeOfField(Value Base, const FieldDecl *Field) {
  if (!Base.isConstant())
    assumeAligned(Base, Code.alignOf(Code.Context.getCanonicalTagType(Field->getParent())));
  const auto Offset = static_cast<std::int64_t>(Code.offsetOf(Field));
  if (!Field->isBitField() || Field->getParent()->isInvalidDecl())
    return {advance(Base, Offset)};
  return {advance(Base, Offset - Offset % typeOf(Field->getType()).Bytes), Field};
}

Interpreter::Place Interpreter::placeOfCast(const CastExpr *E) {
  Place Source = place(E->getSubExpr());
  Source.Pointer = castClass(E, Source.Pointer);
  return Source;
}

/// Moves a pointer between a class and its base. Other casts leave it as it is.
Value Interpreter::castClass(const CastExpr *E, const Value &Pointer) {
  if (E->path_empty())
    return Pointer;
  const bool IsDown = E->getCastKind() == CK_BaseToDerived;
  const QualType Derived = IsDown ? E->getType() : E->getSubExpr()->getType();
  const CXXRecordDecl *Class =
      (Derived->isPointerType() ? Derived->getPointeeType() : Derived)->getAsCXXRecordDecl();
  std::int64_t Offset = 0;
  for (const CXXBaseSpecifier *Step : E->path()) {
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    if (!Class || !Base || Class->isInvalidDecl() || !Class->hasDefinition())
      break;
    const ASTRecordLayout &Layout = Code.Context.getASTRecordLayout(Class);
    Offset +=
        (Step->isVirtual() ? Layout.getVBaseClassOffset(Base) : Layout.getBaseClassOffset(Base))
            .getQuantity();
    Class = Base;
  }
  return advance(Pointer, IsDown ? -Offset : Offset);
}

} // namespace cudalint::warp
