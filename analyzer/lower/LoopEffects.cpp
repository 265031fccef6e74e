#include "analyzer/lower/LoopEffects.h"

#include <clang/AST/StmtCXX.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::lower {

using namespace clang;

namespace {

/// The most that may be done with the object that an expression stands for.
enum class Use : std::uint8_t {
  Read,
  Followed, ///< It is only read, but what its pointers lead to may be written.
  Written,
};

bool mayHoldPointer(QualType Type) { return !Type->isArithmeticType() && !Type->isEnumeralType(); }

Use useOfOperands(const Stmt *Code, Use Whole) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Code)) {
    const QualType Type = Cast->getType();
    if (Cast->getCastKind() == CK_LValueToRValue || Type.isConstQualified())
      return std::min(Whole, mayHoldPointer(Type) ? Use::Followed : Use::Read);
    if (Cast->getCastKind() == CK_NoOp && Type->isPointerType() &&
        Type->getPointeeType().isConstQualified())
      return std::min(Whole, mayHoldPointer(Type->getPointeeType()) ? Use::Followed : Use::Read);
    return Whole;
  }
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  return isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(Code) ||
                 (Unary && Unary->getOpcode() == UO_Deref)
             ? Whole
             : Use::Written;
}

/// The pointer that \p Code dereferences, if any.
const Expr *pointerIn(const Stmt *Code) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Code))
    return Element->getBase();
  if (const auto *Member = dyn_cast<MemberExpr>(Code))
    return Member->isArrow() ? Member->getBase() : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  return Unary && Unary->getOpcode() == UO_Deref ? Unary->getSubExpr() : nullptr;
}

class EffectFinder {
public:
  EffectFinder(Builder &B, ir::Loop &Found) : B(B), Found(Found) {}

  /// \p IsInner says that a `break` in \p Code belongs to another statement.
  void visit(const Stmt *Code, Use How, bool IsInner) {
    if (!Code)
      return;
    Found.Leaves |= isa<ReturnStmt, GotoStmt>(Code);
    Found.Breaks |= !IsInner && isa<BreakStmt>(Code);
    if (How != Use::Read)
      note(Code, How);
    for (const Stmt *Child : Code->children())
      visit(Child, useOfOperands(Code, How),
            IsInner || isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(Code));
  }

  /// What a head does in every iteration is seen when it runs, so only its arms count.
  void visitArms(const Stmt *Head) {
    if (!Head)
      return;
    const auto *Binary = dyn_cast<BinaryOperator>(Head);
    const bool Branches = isa<ConditionalOperator>(Head) || (Binary && Binary->isLogicalOp());
    for (const auto [Index, Child] : llvm::enumerate(Head->children()))
      if (Branches && Index != 0)
        visit(Child, Use::Written, /*IsInner=*/true);
      else
        visitArms(Child);
  }

  llvm::SmallSetVector<unsigned, 8> Written, WrittenThrough, Followed;

private:
  void note(const Stmt *Code, Use How) {
    const bool Writes = How == Use::Written;
    const Expr *Pointer = Writes ? pointerIn(Code) : nullptr;
    const auto *Name = dyn_cast<DeclRefExpr>(Pointer ? Pointer->IgnoreParenCasts() : Code);
    const auto Entry = Name ? B.Locals.find(Name->getDecl()) : B.Locals.end();
    if (Entry == B.Locals.end()) {
      const bool IsOfThis = isa<CXXThisExpr>(Code) ||
                            (Name && !Pointer && Name->refersToEnclosingVariableOrCapture());
      Found.FollowsThis |= IsOfThis;
      Found.WritesThis |= IsOfThis && Writes;
      return;
    }
    const unsigned Slot = Entry->second.Home.Slot;
    if (mayHoldPointer(Name->getType()))
      Followed.insert(Slot);
    const CXXRecordDecl *Class = Name->getType()->getAsCXXRecordDecl();
    if (Writes && (Pointer || Entry->second.IsReference || (Class && Class->isLambda())))
      WrittenThrough.insert(Slot);
    if (Writes && !Pointer)
      Written.insert(Slot);
  }

  Builder &B;
  ir::Loop &Found;
};

} // namespace

void findEffects(Builder &B, const Stmt *Body, llvm::ArrayRef<const Stmt *> Head, ir::Loop &Found) {
  Found.Leaves = Found.Body.MayExit;
  EffectFinder Effects(B, Found);
  Effects.visit(Body, Use::Written, /*IsInner=*/false);
  for (const Stmt *Part : Head)
    Effects.visitArms(Part);
  Found.Written.assign(Effects.Written.begin(), Effects.Written.end());
  Found.WrittenThrough.assign(Effects.WrittenThrough.begin(), Effects.WrittenThrough.end());
  Found.Followed.assign(Effects.Followed.begin(), Effects.Followed.end());
}

} // namespace cudalint::lower
