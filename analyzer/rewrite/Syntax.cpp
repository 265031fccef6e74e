#include "analyzer/rewrite/Syntax.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {

using namespace clang;
using warp::Builtin;
using warp::Register;

namespace {

void collect(const Stmt *Code, std::vector<const Stmt *> &Nodes) {
  if (!Code)
    return;
  Nodes.push_back(Code);
  if (!isa<PseudoObjectExpr>(Code))
    for (const Stmt *Child : Code->children())
      collect(Child, Nodes);
}

/// Passes over the casts that cannot change an index's value.
const Expr *stripCasts(const Expr *E) {
  while (true) {
    E = E->IgnoreParens();
    if (const auto *Whole = dyn_cast<FullExpr>(E)) {
      E = Whole->getSubExpr();
      continue;
    }
    const auto *Cast = dyn_cast<CastExpr>(E);
    const auto *Type = E->getType()->getAs<BuiltinType>();
    const bool IsWide = Type && llvm::is_contained({BuiltinType::Int, BuiltinType::UInt,
                                                    BuiltinType::Long, BuiltinType::ULong,
                                                    BuiltinType::LongLong, BuiltinType::ULongLong},
                                                   Type->getKind());
    if (!Cast || (Cast->getCastKind() != CK_LValueToRValue && Cast->getCastKind() != CK_NoOp &&
                  (Cast->getCastKind() != CK_IntegralCast || !IsWide)))
      return E;
    E = Cast->getSubExpr();
  }
}

bool cooperates(Builtin Kind) {
  return (Kind >= Builtin::Barrier && Kind <= Builtin::Collective) || Kind == Builtin::Atomic ||
         Kind == Builtin::CopyAsync || Kind == Builtin::LoadFragment ||
         Kind == Builtin::StoreFragment;
}

} // namespace

std::vector<const Stmt *> nodesOf(const Stmt *Code) {
  std::vector<const Stmt *> Nodes;
  collect(Code, Nodes);
  return Nodes;
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name = E ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

std::vector<const DeclRefExpr *> usesOf(const ValueDecl *Name, const Stmt *Code) {
  std::vector<const DeclRefExpr *> Uses;
  for (const Stmt *Node : nodesOf(Code))
    if (const auto *Use = dyn_cast<DeclRefExpr>(Node); Use && Use->getDecl() == Name)
      Uses.push_back(Use);
  return Uses;
}

const Stmt *userOf(const ParentMap &Parents, const Expr *E) {
  const Stmt *User = Parents.getParent(E);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(User))
    User = Parents.getParent(User);
  return User;
}

const BinaryOperator *asBinary(const Expr *E, BinaryOperatorKind Kind) {
  const auto *Binary = E ? dyn_cast<BinaryOperator>(stripCasts(E)) : nullptr;
  return Binary && Binary->getOpcode() == Kind ? Binary : nullptr;
}

bool Syntax::isFixed(const VarDecl *Variable) {
  if (!Variable || Variable->getType()->isReferenceType() ||
      Variable->getType().isVolatileQualified())
    return false;
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(Variable->getParentFunctionOrMethod());
  return Variable->getType().isConstQualified() ||
         (Owner && Variable->hasLocalStorage() &&
          !Code.effects(Owner->getBody()).Written.contains(Variable));
}

const Expr *Syntax::resolve(const Expr *E) {
  llvm::SmallPtrSet<const VarDecl *, 4> Seen;
  for (E = stripCasts(E); isFixed(variableOf(E)) && Seen.insert(variableOf(E)).second;) {
    const VarDecl *Variable = variableOf(E);
    if (isa<ParmVarDecl>(Variable) || !Variable->getInit())
      break;
    E = stripCasts(Variable->getInit());
  }
  return E;
}

bool Syntax::isPure(const Expr *E) {
  return llvm::none_of(nodesOf(E), [&](const Stmt *Node) {
    if (const auto *Call = dyn_cast<CallExpr>(Node)) {
      const Builtin Kind =
          Call->getDirectCallee() ? Code.calleeOf(Call->getDirectCallee()).Kind : Builtin::Follow;
      return (Kind < Builtin::Identity || Kind > Builtin::Power) && !constantOf(Call);
    }
    const auto *Unary = dyn_cast<UnaryOperator>(Node);
    const auto *Binary = dyn_cast<BinaryOperator>(Node);
    return (Unary && Unary->isIncrementDecrementOp()) || (Binary && Binary->isAssignmentOp()) ||
           !isa<Expr>(Node) || isa<CXXConstructExpr, CXXNewExpr>(Node) ||
           cast<Expr>(Node)->getType().isVolatileQualified();
  });
}

std::optional<std::int64_t> Syntax::constantOf(const Expr *E) {
  for (const Expr *Form : {E, resolve(E)})
    if (Expr::EvalResult Folded; !Form->isValueDependent() &&
                                 Form->getType()->isIntegralOrEnumerationType() &&
                                 Form->EvaluateAsInt(Folded, Code.Context))
      return Folded.Val.getInt().tryExtValue();
  const auto *Binary = dyn_cast<BinaryOperator>(resolve(E));
  const auto Left = Binary ? constantOf(Binary->getLHS()) : std::nullopt;
  const auto Right = Left ? constantOf(Binary->getRHS()) : std::nullopt;
  // Small and positive, so that no type's wrap-around matters.
  if (!Right || std::min(*Left, *Right) <= 0 || std::max(*Left, *Right) >= std::int64_t{1} << 30)
    return std::nullopt;
  const BinaryOperatorKind Kind = Binary->getOpcode();
  const std::int64_t Result = Kind == BO_Add   ? *Left + *Right
                              : Kind == BO_Sub ? *Left - *Right
                              : Kind == BO_Mul ? *Left * *Right
                              : Kind == BO_Div ? *Left / *Right
                                               : -1;
  return Result >= 0 && Result < std::int64_t{1} << 31 ? std::optional(Result) : std::nullopt;
}

bool Syntax::isSame(const Expr *A, const Expr *B) {
  if (const auto Number = constantOf(A))
    return Number == constantOf(B);
  if (isFixed(variableOf(A)) && variableOf(A) == variableOf(B))
    return true;
  A = resolve(A);
  B = resolve(B);
  if (const auto Read = registerOf(A))
    return isRegister(B, Read->Which, Read->Axis);
  const auto *Binary = dyn_cast<BinaryOperator>(A);
  const BinaryOperator *Other =
      Binary && !Binary->isAssignmentOp() ? asBinary(B, Binary->getOpcode()) : nullptr;
  if (Other)
    return isSame(Binary->getLHS(), Other->getLHS()) && isSame(Binary->getRHS(), Other->getRHS());
  return isFixed(variableOf(A)) && variableOf(A) == variableOf(B);
}

std::optional<warp::Callee> Syntax::registerOf(const Expr *E) {
  const auto *Property = dyn_cast<PseudoObjectExpr>(resolve(E));
  const auto *Getter = Property ? dyn_cast_or_null<CallExpr>(Property->getResultExpr()) : nullptr;
  if (!Getter || !Getter->getDirectCallee() ||
      Code.calleeOf(Getter->getDirectCallee()).Kind != Builtin::ReadRegister)
    return std::nullopt;
  return Code.calleeOf(Getter->getDirectCallee());
}

bool Syntax::isRegister(const Expr *E, Register Which, unsigned Axis) {
  const auto Read = registerOf(E);
  return Read && Read->Which == Which && Read->Axis == Axis;
}

bool Syntax::isGlobalIndex(const Expr *E) {
  const auto EitherWay = [](const BinaryOperator *Binary, auto Holds) {
    return Binary &&
           (Holds(Binary->getLHS(), Binary->getRHS()) || Holds(Binary->getRHS(), Binary->getLHS()));
  };
  return EitherWay(asBinary(resolve(E), BO_Add), [&](const Expr *Thread, const Expr *Start) {
    return isRegister(Thread, Register::ThreadIdx) &&
           EitherWay(asBinary(resolve(Start), BO_Mul), [&](const Expr *Index, const Expr *Size) {
             return isRegister(Index, Register::BlockIdx) && isRegister(Size, Register::BlockDim);
           });
  });
}

std::optional<CountedLoop> Syntax::countedLoop(const Stmt *S) {
  const auto *Loop = dyn_cast<ForStmt>(S);
  if (!Loop || !Loop->getInit() || !Loop->getCond() || !Loop->getInc())
    return std::nullopt;
  CountedLoop Found{Loop,    nullptr, nullptr,
                    nullptr, nullptr, asBinary(Loop->getCond(), BO_LE) != nullptr};
  if (const auto *Declaration = dyn_cast<DeclStmt>(Loop->getInit());
      Declaration && Declaration->isSingleDecl()) {
    Found.Counter = dyn_cast<VarDecl>(Declaration->getSingleDecl());
    Found.Start = Found.Counter ? Found.Counter->getInit() : nullptr;
  } else if (const BinaryOperator *Assignment =
                 asBinary(dyn_cast<Expr>(Loop->getInit()), BO_Assign)) {
    Found.Counter = variableOf(Assignment->getLHS());
    Found.Start = Assignment->getRHS();
  }
  const auto *Test = dyn_cast<BinaryOperator>(Loop->getCond()->IgnoreParenImpCasts());
  if (!Found.Counter || !Found.Start || !Found.Counter->hasLocalStorage() ||
      !Found.Counter->getType()->isIntegerType() || !Test ||
      (Test->getOpcode() != BO_LT && Test->getOpcode() != BO_LE) ||
      variableOf(Test->getLHS()) != Found.Counter || !isPure(Test->getRHS()) ||
      Code.effects(Loop->getBody()).Written.contains(Found.Counter))
    return std::nullopt;
  Found.Limit = Test->getRHS();
  Found.IsInclusive = Test->getOpcode() == BO_LE;
  if (const auto *Unary = dyn_cast<UnaryOperator>(Loop->getInc()))
    return Unary->isIncrementOp() && variableOf(Unary->getSubExpr()) == Found.Counter
               ? std::optional(Found)
               : std::nullopt;
  const BinaryOperator *Step = asBinary(Loop->getInc(), BO_AddAssign);
  if (!Step || variableOf(Step->getLHS()) != Found.Counter)
    return std::nullopt;
  Found.Step = constantOf(Step->getRHS()) == 1 ? nullptr : Step->getRHS();
  return Found;
}

Traits Syntax::traitsOf(const FunctionDecl *Function) {
  Traits Found;
  llvm::SmallSetVector<const FunctionDecl *, 8> Reached;
  Reached.insert(Function);
  for (std::size_t Index = 0; Index < Reached.size(); ++Index)
    for (const Stmt *Node : nodesOf(Reached[Index]->getBody())) {
      if (const auto *Property = dyn_cast<PseudoObjectExpr>(Node);
          Property && Index == 0 && registerOf(Property))
        Found.IndexReads.push_back(Property);
      else if (Property || isa<AsmStmt>(Node))
        Found.HidesIndices = true;
      Found.Cooperates |= isa<AsmStmt, CUDAKernelCallExpr>(Node);

      const auto *Name = dyn_cast<DeclRefExpr>(Node);
      const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
      if (Variable && Variable->hasAttr<CUDASharedAttr>() &&
          !llvm::is_contained(Found.Shared, Variable))
        Found.Shared.push_back(Variable);
      Found.HidesIndices |=
          Variable &&
          warp::plainName(Variable->getType()->getAsRecordDecl()).starts_with("__cuda_builtin_");

      const auto *Call = dyn_cast<CallExpr>(Node);
      const auto *Construction = dyn_cast<CXXConstructExpr>(Node);
      const FunctionDecl *Target = Call           ? Call->getDirectCallee()
                                   : Construction ? Construction->getConstructor()
                                                  : nullptr;
      const Builtin Kind = Target ? Code.calleeOf(Target).Kind : Builtin::Follow;
      Found.Cooperates |= cooperates(Kind);
      if (Target && Kind == Builtin::Follow && Target->getDefinition())
        Reached.insert(Target->getDefinition());
      else if (Call && (!Target || Code.isInProject(Target)))
        Found.HidesIndices = Found.Cooperates = true;
    }
  return Found;
}

} // namespace cudalint
