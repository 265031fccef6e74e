// Lowers the four kinds of loop to one.

#include "analyzer/lower/Constructs.h"
#include "analyzer/lower/LoopEffects.h"

#include <clang/AST/StmtCXX.h>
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
  findEffects(B, Loop.Body, {Loop.Condition, Loop.Step}, Made);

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
  if (Loop.Condition && !Loop.ConditionVariable)
    collectBounds(Loop.Condition, Bounds);
  for (const BinaryOperator *Bound : Bounds)
    Next.Regions.push_back(lowerBound(B, Bound));
  Made.IsCounted = Loop.Step && Bounds.size() == 1 &&
                   Bounds.front() == unwrap(Loop.Condition)->IgnoreParenImpCasts();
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
