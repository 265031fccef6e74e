// Lowers the four kinds of loop to one, and notes what iterations that are not run could do.

#include "analyzer/lower/Constructs.h"

#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

struct Parts {
  const Stmt *ConditionVariable = nullptr;
  const Expr *Condition = nullptr;
  const Stmt *Element = nullptr; ///< The declaration in a range-based `for`.
  const Stmt *Body = nullptr;
  const Expr *Step = nullptr;
};

/// Reads from the syntax of a body what it may change.
class EffectFinder {
public:
  EffectFinder(Builder &B, ir::Loop &Found) : B(B), Found(Found) {}

  /// \p IsRead says that the object that \p Code stands for is only read. \p IsInner says that a
  /// `break` in it belongs to another statement.
  void visit(const Stmt *Code, bool IsRead, bool IsInner) {
    if (!Code)
      return;
    Found.Leaves |= isa<ReturnStmt, GotoStmt>(Code) ||
                    (isa<GCCAsmStmt>(Code) && mayExit(cast<GCCAsmStmt>(Code)));
    Found.Breaks |= !IsInner && isa<BreakStmt>(Code);
    if (!IsRead)
      noteWrite(Code);
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Code))
      IsRead |= Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified() ||
                (Cast->getCastKind() == CK_NoOp && Cast->getType()->isPointerType() &&
                 Cast->getType()->getPointeeType().isConstQualified());
    else if (!isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(Code))
      IsRead = false;
    for (const Stmt *Child : Code->children())
      visit(Child, IsRead,
            IsInner || isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(Code));
  }

  llvm::SmallSetVector<unsigned, 8> Written, WrittenThrough;

private:
  void noteWrite(const Stmt *Code) {
    Found.WritesThis |= isa<CXXThisExpr>(Code);
    const Expr *Pointer = nullptr;
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Code))
      Pointer = Element->getBase();
    else if (const auto *Member = dyn_cast<MemberExpr>(Code); Member && Member->isArrow())
      Pointer = Member->getBase();
    else if (const auto *Unary = dyn_cast<UnaryOperator>(Code);
             Unary && Unary->getOpcode() == UO_Deref)
      Pointer = Unary->getSubExpr();
    const auto *Name = dyn_cast<DeclRefExpr>(Pointer ? Pointer->IgnoreParenCasts() : Code);
    if (!Name)
      return;
    const auto Entry = B.Locals.find(Name->getDecl());
    if (Entry == B.Locals.end()) {
      Found.WritesThis |= !Pointer && Name->refersToEnclosingVariableOrCapture();
      return;
    }
    const CXXRecordDecl *Class = Name->getType()->getAsCXXRecordDecl();
    if (Pointer || Entry->second.IsReference || (Class && Class->isLambda()))
      WrittenThrough.insert(Entry->second.Home.Slot);
    if (!Pointer)
      Written.insert(Entry->second.Home.Slot);
  }

  Builder &B;
  ir::Loop &Found;
};

/// The comparisons among the terms of \p Condition that can close on a bound.
void collectBounds(const Expr *Condition, llvm::SmallVectorImpl<const BinaryOperator *> &Bounds) {
  const auto *Binary = dyn_cast<BinaryOperator>(unwrap(Condition)->IgnoreParenImpCasts());
  if (Binary && Binary->getOpcode() == BO_LAnd) {
    collectBounds(Binary->getLHS(), Bounds);
    collectBounds(Binary->getRHS(), Bounds);
  } else if (Binary && (Binary->isRelationalOp() || Binary->getOpcode() == BO_NE) &&
             !Binary->getLHS()->getType()->isFloatingType()) {
    Bounds.push_back(Binary);
  }
}

ir::Region lowerBound(Builder &B, const BinaryOperator *Bound) {
  return B.region([&] {
    ir::Op Test{.Code = Opcode::Compare,
                .Type = B.typeOf(Bound->getLHS()->getType()),
                .How = operatorOf(Bound->getOpcode())};
    B.scoped(nullptr, [&] {
      Test.Operands = {lowerValue(B, Bound->getLHS()), lowerValue(B, Bound->getRHS())};
    });
    B.run(std::move(Test));
  });
}

void lowerParts(Builder &B, const Stmt *S, const Parts &Loop, unsigned Pragma) {
  ir::Loop Made{B.Tree.summarize(Loop.Body), Pragma, Loop.Condition != nullptr,
                Loop.Step != nullptr, isa<DoStmt>(S)};
  EffectFinder Effects(B, Made);
  Effects.visit(Loop.Body, /*IsRead=*/false, /*IsInner=*/false);
  Made.Written.assign(Effects.Written.begin(), Effects.Written.end());
  Made.WrittenThrough.assign(Effects.WrittenThrough.begin(), Effects.WrittenThrough.end());

  ir::Op Next{Opcode::Loop, {}, {}, B.siteOf(S)};
  Next.Regions.resize(ir::FirstBound);
  if (Loop.Condition)
    Next.Regions[ir::Condition] = lowerCondition(B, Loop.Condition, Loop.ConditionVariable);
  Next.Regions[ir::Body] = B.region([&] {
    const llvm::SaveAndRestore Breaks(B.BreakDepth, B.scopeDepth());
    const llvm::SaveAndRestore Continues(B.ContinueDepth, B.scopeDepth());
    B.scoped(S, [&] {
      lowerStatement(B, Loop.Element);
      lowerStatement(B, Loop.Body);
    });
  });
  Next.Regions[ir::Step] = B.region([&] { lowerStatement(B, Loop.Step); });
  llvm::SmallVector<const BinaryOperator *, 2> Bounds;
  if (Loop.Condition && Loop.Step && !Loop.ConditionVariable)
    collectBounds(Loop.Condition, Bounds);
  for (const BinaryOperator *Bound : Bounds)
    Next.Regions.push_back(lowerBound(B, Bound));
  Made.IsCounted =
      Bounds.size() == 1 && Bounds.front() == unwrap(Loop.Condition)->IgnoreParenImpCasts();
  Next.Index = B.Into.Loops.size();
  B.Into.Loops.push_back(std::move(Made));
  B.run(std::move(Next));
}

/// Lowers what comes before the first iteration.
Parts enter(Builder &B, const Stmt *S) {
  if (const auto *For = dyn_cast<ForStmt>(S)) {
    lowerStatement(B, For->getInit());
    return {For->getConditionVariableDeclStmt(), For->getCond(), nullptr, For->getBody(),
            For->getInc()};
  }
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return {While->getConditionVariableDeclStmt(), While->getCond(), nullptr, While->getBody()};
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return {nullptr, Do->getCond(), nullptr, Do->getBody()};
  const auto *Range = cast<CXXForRangeStmt>(S);
  for (const Stmt *Setup : std::initializer_list<const Stmt *>{
           Range->getInit(), Range->getRangeStmt(), Range->getBeginStmt(), Range->getEndStmt()})
    lowerStatement(B, Setup);
  return {nullptr, Range->getCond(), Range->getLoopVarStmt(), Range->getBody(), Range->getInc()};
}

} // namespace

void lowerLoop(Builder &B, const Stmt *S, unsigned Pragma) {
  B.scoped(S, [&] { lowerParts(B, S, enter(B, S), Pragma); });
}

} // namespace cudalint::lower
