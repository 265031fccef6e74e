#include "analyzer/lower/Ast.h"

#include "analyzer/lower/Constructs.h"
#include "analyzer/lower/Intrinsics.h"

#include <clang/AST/RecordLayout.h>
#include <clang/AST/StmtCXX.h>

namespace cudalint::lower {

using namespace clang;
using ir::Effect;
using ir::Scalar;

namespace {

/// Far more than the compiler unrolls, and far from overflow.
constexpr unsigned MaxSummarySize = 1'000'000;

bool hasLayout(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isIncompleteType() || Type->isUndeducedType() || Type->isPlaceholderType() ||
      Type->isFunctionType() || !Type->isConstantSizeType())
    return false;
  const RecordDecl *Record = Type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  return !Record || !Record->isInvalidDecl();
}

bool isLoad(const Stmt *Code) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Code);
  return Cast && Cast->getCastKind() == CK_LValueToRValue;
}

} // namespace

std::optional<Scalar> Ast::scalarOf(QualType Type) {
  if (Type.isNull())
    return std::nullopt;
  const auto [Slot, IsNew] = Scalars.try_emplace(Type.getTypePtr());
  if (!IsNew)
    return Slot->second;
  if (const auto *Atomic = Type->getAs<AtomicType>())
    Type = Atomic->getValueType();
  const auto Bytes = static_cast<std::uint8_t>(std::min<std::uint64_t>(sizeOf(Type), 16));
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType() ||
      Type->isMemberPointerType())
    Slot->second = ir::PointerType;
  else if (Bytes == 0)
    Slot->second = std::nullopt;
  else if (Type->isBooleanType())
    Slot->second = ir::BoolType;
  else if (Type->isRealFloatingType())
    Slot->second = Scalar{Scalar::Float, Bytes};
  else if (Type->isIntegralOrEnumerationType())
    Slot->second =
        Scalar{Type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned, Bytes};
  return Slot->second;
}

std::uint64_t Ast::sizeOf(QualType Type) const {
  return hasLayout(Type) ? Context.getTypeSizeInChars(Type).getQuantity() : 0;
}

unsigned Ast::alignOf(QualType Type) const {
  return hasLayout(Type) ? Context.getTypeAlignInChars(Type).getQuantity() : 1;
}

std::int64_t Ast::offsetOf(const FieldDecl *Field) const {
  const RecordDecl *Record = Field->getParent();
  if (Record->isInvalidDecl() || Record->isDependentType() || !Record->isCompleteDefinition())
    return 8LL * Field->getFieldIndex(); // Keeps the fields of a broken struct apart.
  return Context.getFieldOffset(Field) / 8;
}

std::int64_t Ast::offsetOf(const CXXRecordDecl *Class, const CXXBaseSpecifier &Base) const {
  const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
  if (!Class || !Part || Class->isInvalidDecl() || !Class->hasDefinition() ||
      Class->isDependentType())
    return 0;
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Class);
  // A virtual base lies where the complete object puts it, which only that one's layout tells.
  return (Base.isVirtual() ? Layout.getVBaseClassOffset(Part) : Layout.getBaseClassOffset(Part))
      .getQuantity();
}

bool Ast::isInProject(const Decl *D) {
  const auto [Slot, IsNew] = InProject.try_emplace(D);
  if (IsNew)
    Slot->second = Unit.isInProject(D->getLocation());
  return Slot->second;
}

std::vector<const ParseError *> Ast::errorsIn(const FunctionDecl *Function) {
  // The range of an instance may start at another declaration than the one with the body.
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const SourceRange Whole = (Pattern ? Pattern : Function)->getSourceRange();
  std::vector<const ParseError *> Found;
  if (!isInProject(Function))
    return Found;
  for (const ParseError &Error : Unit.log().Errors)
    if (liesIn(Error.Where, Whole, Unit.sources()))
      Found.push_back(&Error);
  for (llvm::SmallVector<const Stmt *> Work{Function->getBody()};
       Pattern && !Found.empty() && !Work.empty();)
    if (const Stmt *Next = Work.pop_back_val()) {
      llvm::append_range(Work, Next->children());
      const auto *If = dyn_cast<IfStmt>(Next);
      const auto Kept = If ? If->getNondiscardedCase(Context) : std::nullopt;
      const Stmt *Discarded = !Kept                    ? nullptr
                              : *Kept == If->getThen() ? If->getElse()
                                                       : If->getThen();
      // One use of a macro may hold both arms.
      if (Discarded && Discarded->getBeginLoc().isFileID() && Discarded->getEndLoc().isFileID())
        llvm::erase_if(Found, [&](const ParseError *Error) {
          return liesIn(Error->Where, Discarded->getSourceRange(), Unit.sources());
        });
    }
  return Found;
}

const ParseError *Ast::errorIn(const FunctionDecl *Function) {
  const auto [Slot, IsNew] = Errors.try_emplace(Function);
  if (IsNew)
    if (const std::vector<const ParseError *> Found = errorsIn(Function); !Found.empty())
      Slot->second = Found.front();
  return Slot->second;
}

ir::Intrinsic Ast::intrinsicOf(const FunctionDecl *Function) {
  const auto [Slot, IsNew] = Intrinsics.try_emplace(Function);
  if (IsNew)
    Slot->second = findIntrinsic(*this, Function);
  return Slot->second;
}

void Ast::summarizeCall(const FunctionDecl *Function, ir::Summary &Sum) {
  const ir::Intrinsic Is = intrinsicOf(Function);
  const bool Copies = llvm::is_contained(
      {Effect::Transfer, Effect::TransferPitched, Effect::CopyToSymbol}, Is.Does);
  Sum.HasLaunch |= Is.Does == Effect::Launch;
  Sum.HasBarrier |= Is.Orders == ir::Ordering::Block || Is.Does == Effect::Coordinate ||
                    (Is.Does == Effect::Barrier && Is.Orders != ir::Ordering::Fence);
  Sum.HasAccess |= Is.isMemory();
  Sum.UsesRuntime |=
      Copies ||
      llvm::is_contained({Effect::Allocate, Effect::AllocatePitched, Effect::ElapsedTime}, Is.Does);
  Sum.MayWait |= Copies || Is.Orders == ir::Ordering::Device;
  const FunctionDecl *Definition = nullptr;
  if (Function->hasBody(Definition) ? !isInProject(Definition) : !SummarizeElsewhere)
    return;
  const ir::Summary Inner =
      Definition ? summarize(Definition->getBody()) : SummarizeElsewhere(Function);
  Sum.Size = std::min(Sum.Size + Inner.Size, MaxSummarySize);
  Sum.ThreadAxes = std::max(Sum.ThreadAxes, Inner.ThreadAxes);
  Sum.HasLoop |= Inner.HasLoop;
  Sum.HasLaunch |= Inner.HasLaunch;
  Sum.HasBarrier |= Inner.HasBarrier;
  Sum.HasAccess |= Inner.HasAccess;
  Sum.UsesRuntime |= Inner.UsesRuntime;
  Sum.MayWait |= Inner.MayWait;
  Sum.MayExit |= Inner.MayExit;
  Sum.MaySetGlobal |= Inner.MaySetGlobal;
}

ir::Summary Ast::summarize(const Stmt *Code) {
  if (!Code)
    return {};
  // The empty entry ends a recursion.
  if (const auto [Slot, IsNew] = Summaries.try_emplace(Code); !IsNew)
    return Slot->second;
  ir::Summary Sum;
  llvm::SmallVector<const Stmt *, 32> Work{Code};
  while (!Work.empty()) {
    const Stmt *Next = Work.pop_back_val();
    const auto *Unary = dyn_cast<UnaryOperator>(Next);
    Sum.Size += isa<BinaryOperator, UnaryOperator, CallExpr, ArraySubscriptExpr>(Next) ? 1 : 0;
    Sum.HasLoop |= isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Next);
    Sum.HasLaunch |= isa<CUDAKernelCallExpr>(Next);
    Sum.HasAccess |=
        isa<ArraySubscriptExpr, GCCAsmStmt>(Next) || (Unary && Unary->getOpcode() == UO_Deref);
    Sum.MayExit |= isa<GCCAsmStmt>(Next) && mayExit(cast<GCCAsmStmt>(Next));
    Sum.MaySetGlobal |= llvm::any_of(Next->children(), [&](const Stmt *Operand) {
      const auto *Name = dyn_cast_or_null<DeclRefExpr>(Operand);
      const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      return Variable && Variable->hasGlobalStorage() && !isLoad(Next) &&
             !Variable->getType().isConstant(Context) && isInProject(Variable);
    });
    if (const FunctionDecl *Function = functionUsedBy(Next))
      summarizeCall(Function, Sum);
    const auto *Property = dyn_cast<PseudoObjectExpr>(Next);
    const auto *Getter = Property ? dyn_cast_or_null<CallExpr>(Property->getResultExpr()) : nullptr;
    if (!Getter || !Getter->getDirectCallee())
      llvm::copy_if(Next->children(), std::back_inserter(Work), [](const Stmt *S) { return S; });
    else if (const ir::Intrinsic Read = intrinsicOf(Getter->getDirectCallee());
             Read.which() == ir::Register::ThreadIdx)
      Sum.ThreadAxes = std::max(Sum.ThreadAxes, Read.Axis + 1U);
  }
  return Summaries[Code] = Sum;
}

bool isInNamespace(const Decl *D, llvm::StringRef Name) {
  for (const DeclContext *Scope = D->getDeclContext(); Scope; Scope = Scope->getParent())
    if (plainName(dyn_cast<NamespaceDecl>(Scope)) == Name)
      return true;
  return false;
}

const FunctionDecl *functionUsedBy(const Stmt *Code) {
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Code))
    return dyn_cast<FunctionDecl>(Reference->getDecl());
  if (const auto *Member = dyn_cast<MemberExpr>(Code))
    return dyn_cast<FunctionDecl>(Member->getMemberDecl());
  if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    return Construction->getConstructor();
  return nullptr;
}

llvm::ArrayRef<const Expr *> configurationOf(const CUDAKernelCallExpr *Call) {
  constexpr unsigned Count = 4;
  const CallExpr *Setup = Call->getConfig();
  // Where device code may be launching, as in a lambda, Clang puts other arguments first.
  return Setup && Setup->getNumArgs() >= Count
             ? llvm::ArrayRef(Setup->getArgs(), Setup->getNumArgs()).take_back(Count)
             : llvm::ArrayRef<const Expr *>();
}

SourceRange headOf(const Stmt *Node) {
  if (const auto *If = dyn_cast<IfStmt>(Node))
    return {If->getIfLoc(), If->getRParenLoc()};
  if (const auto *Switch = dyn_cast<SwitchStmt>(Node))
    return {Switch->getSwitchLoc(), Switch->getRParenLoc()};
  if (const auto *For = dyn_cast<ForStmt>(Node))
    return {For->getForLoc(), For->getRParenLoc()};
  if (const auto *While = dyn_cast<WhileStmt>(Node))
    return {While->getWhileLoc(), While->getRParenLoc()};
  if (const auto *Do = dyn_cast<DoStmt>(Node))
    return {Do->getWhileLoc(), Do->getRParenLoc()};
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node))
    return {Range->getBeginLoc(), Range->getRParenLoc()};
  return Node->getSourceRange();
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

} // namespace cudalint::lower
