// Lowers bodies, blocks, declarations, `if`, `switch` and jumps.

#include "analyzer/lower/Constructs.h"

#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

unsigned unrollPragma(const AttributedStmt *S, const ASTContext &Context) {
  for (const Attr *Attribute : S->getAttrs()) {
    const auto *Hint = dyn_cast<LoopHintAttr>(Attribute);
    if (Hint && Hint->getOption() == LoopHintAttr::Unroll)
      return Hint->getState() == LoopHintAttr::Disable ? 1 : ir::UnrollFully;
    if (Hint && Hint->getOption() == LoopHintAttr::UnrollCount &&
        !Hint->getValue()->isValueDependent())
      if (const auto Count = Hint->getValue()->getIntegerConstantExpr(Context))
        return Count->getLimitedValue(ir::NoPragma - 1);
  }
  return ir::NoPragma;
}

bool isLoop(const Stmt *S) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S); }

/// The compiler builds such a variable where its function's result goes, and destroys it only once.
bool isBuiltInResult(const VarDecl *Variable) {
  return Variable && Variable->isNRVOVariable() && needsDestruction(Variable->getType());
}

void initializeVariable(Builder &B, const VarDecl *Variable, const Place &Home) {
  const QualType Type = Variable->getType();
  const Expr *Initializer = Variable->getInit();
  B.scoped(nullptr, [&] {
    if (const auto Simple = B.Tree.scalarOf(Type);
        Simple && !Type->isReferenceType() && !Initializer->getType().isNull())
      B.store(Home, *Simple, lowerValue(B, Initializer), Initializer, ir::Op::Named);
    else
      initialize(B, Home, Type, Initializer);
  });
  if (Home.HoldsArray)
    B.run({Opcode::Initialized, {}, {}, {}, Home.Slot});
  if (needsDestruction(Type) && !isBuiltInResult(Variable))
    B.addCleanup([&B, Home, Type, Site = B.siteOf(Initializer)] { destroy(B, Home, Type, Site); });
}

void declare(Builder &B, const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  const QualType Type = Variable->getType();
  Place Home =
      B.allocate(isBuiltInResult(Variable) ? ir::VariableId() : B.Module.variableOf(Variable));
  B.Locals[Variable] = {Home, Type->isReferenceType() || isBuiltInResult(Variable)};
  if (isBuiltInResult(Variable)) {
    const Reg Result = B.emit({Opcode::ResultAddress});
    B.store(Home, ir::PointerType, Result, nullptr);
    Home = {Result};
  }
  if (Variable->hasInit())
    initializeVariable(B, Variable, Home);
  if (const auto *Cleanup = Variable->getAttr<CleanupAttr>())
    B.addCleanup([&B, Home, Function = Cleanup->getFunctionDecl(),
                  Site = B.Module.siteAt(Variable->getLocation())] {
      CallBuilder Call(B, Function, Site);
      Call.Op.Operands.push_back(B.addressOf(Home));
      Call.Made.Arguments.push_back({{}, B.Module.typeOf(B.Tree.Context.VoidPtrTy)});
      Call.finish();
    });
  if (const auto *Decomposed = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Decomposed->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(B, Holder);
}

void lowerReturn(Builder &B, const ReturnStmt *S) {
  ir::Op Return{Opcode::Return};
  const QualType Type = B.Function ? B.Function->getReturnType() : QualType();
  if (const Expr *E = S->getRetValue();
      E && !Type.isNull() && !E->getType().isNull() && !isBuiltInResult(S->getNRVOCandidate()))
    B.scoped(nullptr, [&] {
      if (Type->isReferenceType())
        Return.Operands = {B.addressOf(lowerPlace(B, E))};
      else if (const auto Result = B.Tree.scalarOf(Type))
        Return.Operands = {E->isTypeDependent() ? B.unsupported(E, *Result) : lowerOperand(B, E)};
      else if (Type->isVoidType())
        discard(B, E);
      else
        initialize(B, {B.emit({Opcode::ResultAddress})}, E->getType(), E);
    });
  B.unwindTo(0);
  B.run(std::move(Return));
}

/// A statement that is a scope of its own, with or without braces.
void lowerNested(Builder &B, const Stmt *S) {
  if (S)
    B.scoped(S, [&] { lowerStatement(B, S); });
}

void lowerIf(Builder &B, const IfStmt *S) {
  lowerStatement(B, S->getInit());
  lowerStatement(B, S->getConditionVariableDeclStmt());
  if (!S->getCond())
    return;
  if (S->isConstexpr() && !S->getCond()->isValueDependent()) {
    lowerNested(B, S->getNondiscardedCase(B.Tree.Context).value_or(nullptr));
    return;
  }
  lowerChoice(B, S->getCond(), S, [&](bool Holds) {
    lowerNested(B, Holds ? S->getThen() : S->getElse());
    return Reg{0};
  });
}

/// The last of a run of labels, which stands for them all.
const SwitchCase *lastLabel(const SwitchCase *Label) {
  while (const auto *Next = dyn_cast_or_null<SwitchCase>(Label->getSubStmt()))
    Label = Next;
  return Label;
}

void lowerSwitch(Builder &B, const SwitchStmt *S) {
  lowerStatement(B, S->getInit());
  lowerStatement(B, S->getConditionVariableDeclStmt());
  ir::Op Switch{Opcode::Switch, B.typeOf(S->getCond()->getType()), {}, B.siteOf(S)};
  B.scoped(nullptr, [&] { Switch.Operands = {lowerValue(B, S->getCond())}; });
  llvm::SmallDenseMap<unsigned, ir::SiteId> Accesses;
  const llvm::SaveAndRestore Cases(B.CaseAccesses, &Accesses);
  const llvm::SaveAndRestore Breaks(B.BreakDepth, B.scopeDepth());
  Switch.Regions.push_back(B.region([&] { lowerNested(B, S->getBody()); }));

  const auto NumberOf = [&](const Expr *E) -> std::optional<std::uint64_t> {
    Expr::EvalResult Folded;
    if (E->isValueDependent() || !E->EvaluateAsInt(Folded, B.Tree.Context))
      return std::nullopt;
    return Folded.Val.getInt().extOrTrunc(64).getZExtValue();
  };
  ir::Switch Targets;
  for (const SwitchCase *Label = S->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const unsigned Target = B.labelOf(lastLabel(Label));
    const auto *Numbered = dyn_cast<CaseStmt>(Label);
    if (!Numbered)
      Targets.Default = {0, 0, Target, Accesses.lookup(Target)};
    else if (const auto Low = NumberOf(Numbered->getLHS()))
      Targets.Cases.push_back(
          {*Low, Numbered->getRHS() ? NumberOf(Numbered->getRHS()).value_or(*Low) : *Low, Target,
           Accesses.lookup(Target)});
  }
  Switch.Index = B.Into.Switches.size();
  B.Into.Switches.push_back(std::move(Targets));
  B.run(std::move(Switch));
}

void lowerCase(Builder &B, const SwitchCase *Label) {
  Label = lastLabel(Label);
  B.run({.Code = Opcode::Label,
         .Site = B.siteOf(Label),
         .Index = B.labelOf(Label),
         .Flags = ir::Op::Case});
  const ir::SiteId Earlier = std::exchange(B.FirstAccess, {});
  lowerStatement(B, Label->getSubStmt());
  if (B.CaseAccesses)
    (*B.CaseAccesses)[B.labelOf(Label)] = B.FirstAccess;
  B.FirstAccess = Earlier ? Earlier : B.FirstAccess;
}

void lowerTry(Builder &B, const CXXTryStmt *S) {
  for (const Stmt *Handler : llvm::drop_begin(S->children()))
    if (B.Tree.summarize(Handler).HasLaunch)
      B.gap(ir::GapKind::Access, B.siteOf(Handler), "a handler of exceptions leads to a launch");
  lowerStatement(B, S->getTryBlock());
}

void jump(Builder &B, std::size_t Depth, ir::Op Jump) {
  B.unwindTo(Depth);
  B.run(std::move(Jump));
}

void lowerOne(Builder &B, const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S))
    return B.scoped(nullptr, [&] { discard(B, E); });
  if (isLoop(S))
    return lowerLoop(B, S, ir::NoPragma);
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return B.scoped(S, [&] {
      for (const Stmt *Child : S->children())
        lowerStatement(B, Child);
    });
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(B, Variable);
    return;
  case Stmt::IfStmtClass:
    return B.scoped(S, [&] { lowerIf(B, cast<IfStmt>(S)); });
  case Stmt::SwitchStmtClass:
    return B.scoped(S, [&] { lowerSwitch(B, cast<SwitchStmt>(S)); });
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass:
    return lowerCase(B, cast<SwitchCase>(S));
  case Stmt::LabelStmtClass:
    B.run({Opcode::Label, {}, {}, B.siteOf(S), B.labelOf(S)});
    return lowerStatement(B, cast<LabelStmt>(S)->getSubStmt());
  case Stmt::AttributedStmtClass:
    if (const auto *Hinted = cast<AttributedStmt>(S); isLoop(Hinted->getSubStmt()))
      return lowerLoop(B, Hinted->getSubStmt(), unrollPragma(Hinted, B.Tree.Context));
    return lowerStatement(B, cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::ReturnStmtClass:
    return lowerReturn(B, cast<ReturnStmt>(S));
  case Stmt::BreakStmtClass:
    return jump(B, B.BreakDepth, {Opcode::Break});
  case Stmt::ContinueStmtClass:
    return jump(B, B.ContinueDepth, {Opcode::Continue});
  case Stmt::GotoStmtClass: {
    const Stmt *Label = cast<GotoStmt>(S)->getLabel()->getStmt();
    return jump(B, B.scopeDepthAround(Label),
                {Opcode::Goto, {}, {}, B.siteOf(Label ? Label : S), B.labelOf(Label ? Label : S)});
  }
  case Stmt::CXXTryStmtClass:
    return lowerTry(B, cast<CXXTryStmt>(S));
  case Stmt::GCCAsmStmtClass:
    return B.scoped(nullptr, [&] { lowerAsm(B, cast<GCCAsmStmt>(S)); });
  case Stmt::NullStmtClass:
    return;
  default:
    return B.gap(ir::GapKind::Control, B.siteOf(S),
                 llvm::Twine("cannot execute a ") + S->getStmtClassName());
  }
}

void bindParameters(Builder &B) {
  B.Into.Parameters.clear();
  for (const ParmVarDecl *Parameter : B.Function->parameters()) {
    // The caller makes and destroys an object that has a life of its own, and lends it.
    const bool IsLent = !B.Into.IsKernel && needsDestruction(Parameter->getType());
    const ir::VariableId Name = B.Module.variableOf(Parameter);
    B.Into.Parameters.push_back(
        {Name, B.Module.typeOf(IsLent ? B.Tree.Context.VoidPtrTy : Parameter->getType())});
    B.Locals[Parameter] = {B.allocateParameter(Name),
                           IsLent || Parameter->getType()->isReferenceType()};
  }
}

/// Whether the function is the host's and has lost no statement to its errors, because each lies in
/// an expression that Clang has kept. Then only those expressions are unknown.
bool isWholeHostCode(Builder &B) {
  if (hasWritten<CUDADeviceAttr>(B.Function) || B.Function->hasAttr<CUDAGlobalAttr>())
    return false;
  const SourceManager &Sources = B.Tree.Unit.sources();
  std::vector<SourceRange> Kept;
  for (llvm::SmallVector<const Stmt *> Work{B.Function->getBody()}; !Work.empty();)
    if (const Stmt *Next = Work.pop_back_val(); isa_and_nonnull<RecoveryExpr>(Next))
      Kept.push_back(Next->getSourceRange());
    else if (Next)
      llvm::append_range(Work, Next->children());
  return llvm::all_of(B.Tree.errorsIn(B.Function), [&](const ParseError *Error) {
    // One use of a macro may hold many statements, so the places within it count.
    return llvm::any_of(Kept, [&](SourceRange Range) {
      return Range.isValid() &&
             Sources.isPointWithin(Error->Where, Range.getBegin(), Range.getEnd());
    });
  });
}

} // namespace

void lowerStatement(Builder &B, const Stmt *S) {
  if (S)
    B.transient([&] { lowerOne(B, S); });
}

void lowerStatementExpression(Builder &B, const StmtExpr *E,
                              llvm::function_ref<void(const Expr *)> Last) {
  const CompoundStmt *Body = E->getSubStmt();
  B.scoped(Body, [&] {
    for (const Stmt *S : Body->body())
      if (S == Body->body_back() && isa<Expr>(S))
        Last(cast<Expr>(S));
      else
        lowerStatement(B, S);
  });
}

void lowerBody(Builder &B) {
  bindParameters(B);
  if (const ParseError *Error = B.Tree.errorIn(B.Function); Error && !isWholeHostCode(B))
    B.gap(ir::GapKind::Syntax, B.Module.siteAt(Error->Where), Error->Message);
  const Stmt *Body = B.Function->getBody();
  B.scoped(Body ? Body : CompoundStmt::CreateEmpty(B.Tree.Context, 0, false), [&] {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(B.Function))
      initializeMembers(B, Constructor);
    if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(B.Function))
      B.addCleanup([&B, Destructor] { destroyMembers(B, Destructor); });
    lowerStatement(B, Body);
  });
}

void lowerInitializer(Builder &B, const VarDecl *Variable) {
  B.scoped(Variable->getInit(), [&] {
    initialize(B, {B.emit({Opcode::ResultAddress})}, Variable->getType(), Variable->getInit());
  });
}

} // namespace cudalint::lower
