// Executes blocks, declarations and jumps.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/Attr.h>

namespace cudalint::warp {

using namespace clang;

namespace {

/// What `#pragma unroll` asks for: 0 stands for all turns.
std::optional<unsigned> unrollCount(const AttributedStmt *S, const ASTContext &Context) {
  for (const Attr *Attribute : S->getAttrs()) {
    const auto *Hint = dyn_cast<LoopHintAttr>(Attribute);
    if (Hint && Hint->getOption() == LoopHintAttr::Unroll)
      return Hint->getState() == LoopHintAttr::Disable ? 1 : 0;
    if (Hint && Hint->getOption() == LoopHintAttr::UnrollCount &&
        !Hint->getValue()->isValueDependent())
      if (const auto Count = Hint->getValue()->getIntegerConstantExpr(Context))
        return Count->getLimitedValue(1U << 20);
  }
  return std::nullopt;
}

bool isLoop(const Stmt *S) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S); }

} // namespace

void Interpreter::execute(const Stmt *S) {
  if (!S || (!step() && frame().Waiting.empty()))
    return;
  // With no lane running, go only where lanes may be waiting.
  if (const auto *Block = dyn_cast<CompoundStmt>(S)) {
    executeBlock(Block);
    return;
  }
  if (isa<LabelStmt, SwitchCase>(S)) {
    resume(S);
    execute(isa<LabelStmt>(S) ? cast<LabelStmt>(S)->getSubStmt()
                              : cast<SwitchCase>(S)->getSubStmt());
    return;
  }
  if (!Now.isLive())
    return;
  if (const auto *E = dyn_cast<Expr>(S)) {
    discard(E);
    return;
  }
  if (isLoop(S)) {
    executeLoop(S, std::nullopt);
    return;
  }
  switch (S->getStmtClass()) {
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(D))
        declare(Variable);
    break;
  case Stmt::IfStmtClass:
    executeIf(cast<IfStmt>(S));
    break;
  case Stmt::SwitchStmtClass:
    executeSwitch(cast<SwitchStmt>(S));
    break;
  case Stmt::AttributedStmtClass:
    if (const auto *Hinted = cast<AttributedStmt>(S); isLoop(Hinted->getSubStmt()))
      executeLoop(Hinted->getSubStmt(), unrollCount(Hinted, Code.Context));
    else
      execute(Hinted->getSubStmt());
    break;
  case Stmt::ReturnStmtClass:
    executeReturn(cast<ReturnStmt>(S));
    break;
  case Stmt::BreakStmtClass:
    ++frame().Breaks;
    jumpTo(frame().Broken);
    break;
  case Stmt::ContinueStmtClass:
    ++frame().Continues;
    jumpTo(frame().Continued);
    break;
  case Stmt::GotoStmtClass:
    ++frame().Jumps;
    wait(cast<GotoStmt>(S)->getLabel()->getStmt(), std::exchange(Now, {}));
    break;
  case Stmt::CXXTryStmtClass:
    execute(cast<CXXTryStmt>(S)->getTryBlock());
    break;
  case Stmt::GCCAsmStmtClass:
    executeAsm(cast<GCCAsmStmt>(S));
    break;
  case Stmt::NullStmtClass:
    break;
  default:
    reportGap(S->getBeginLoc(), llvm::Twine("cannot execute a ") + S->getStmtClassName());
  }
}

void Interpreter::executeBlock(const CompoundStmt *S) {
  for (const Stmt *Child : S->body())
    execute(Child);
  // What has gone out of scope need not be joined.
  for (const Stmt *Child : S->body())
    if (const auto *Declarations = dyn_cast<DeclStmt>(Child))
      for (const Decl *D : Declarations->decls())
        if (const auto Entry = frame().Slots.find(D);
            Entry != frame().Slots.end() && Entry->second < Now.Locals.size())
          Now.Locals[Entry->second] = nullptr;
}

void Interpreter::declare(const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() || Variable->hasAttr<CUDASharedAttr>())
    return;
  const Value Home = allocate(Variable, Variable);
  if (const Expr *Initializer = Variable->getInit()) {
    initialize(Home, Variable->getType(), Initializer);
    const Address At(Home.Bits[0]);
    Slots[At.object()].IsWritten = false;
    if (const Contents *Held = isHost() ? contentsAt(At) : nullptr; Held && Held->Cells.size() == 1)
      Code.Unknown.name(Held->Cells.front().Held, plainName(Variable));
  }
  if (const auto *Decomposed = dyn_cast<DecompositionDecl>(Variable))
    for (const BindingDecl *Binding : Decomposed->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder);
}

void Interpreter::executeReturn(const ReturnStmt *S) {
  Frame &Current = frame();
  Value Result;
  if (const Expr *E = S->getRetValue()) {
    if (Current.Destination)
      initialize(*Current.Destination, E->getType(), E);
    else if (Current.Function && Current.Function->getReturnType()->isReferenceType())
      Result = place(E).Pointer;
    else
      Result = operand(E);
  }
  if (!Now.isLive())
    return;
  if (isRecording() && Frames.size() == 1 &&
      Now.Way.Parted.has(Origin::Thread | Origin::Scattered)) {
    HasReturned = true;
    Faults->leaveEarly();
  }
  Current.Result =
      Current.Returned.isLive()
          ? Current.Returned.joinValues(Current.Result, Now, Result, joinRules(Now.Way.Mask))
          : Result;
  jumpTo(&Current.Returned);
}

void Interpreter::jumpTo(State *Target) {
  ++frame().Jumps;
  const JoinRules Rules = joinRules(Now.Way.Mask);
  if (Target)
    Target->join(std::move(Now), Rules);
  Now = {};
}

void Interpreter::wait(const Stmt *Label, State Lanes) {
  if (!Lanes.isLive())
    return;
  const JoinRules Rules = joinRules(Lanes.Way.Mask);
  for (auto &[Target, Waiting] : frame().Waiting)
    if (Target == Label) {
      Waiting.join(std::move(Lanes), Rules);
      return;
    }
  frame().Waiting.emplace_back(Label, std::move(Lanes));
}

void Interpreter::resume(const Stmt *Label) {
  auto &Waiting = frame().Waiting;
  auto *Entry = llvm::find_if(Waiting, [&](const auto &Pair) { return Pair.first == Label; });
  if (Entry == Waiting.end())
    return;
  if (isa<SwitchCase>(Label)) {
    leaveRegion();
    enterRegion();
  }
  const JoinRules Rules = joinRules(Entry->second.Way.Mask);
  Now.join(std::move(Entry->second), Rules);
  Waiting.erase(Entry);
}

} // namespace cudalint::warp
