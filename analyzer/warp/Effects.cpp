#include "analyzer/warp/Effects.h"

#include <clang/AST/Expr.h>

namespace cudalint::warp {

using namespace clang;

namespace {

/// \p IsRead says that the object that \p Code stands for is only read.
void collect(const Stmt *Code, bool IsRead, Effects &Found) {
  if (!Code)
    return;
  Found.Leaves |= isa<ReturnStmt, GotoStmt>(Code);
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code); Name && !IsRead)
    Found.Written.insert(Name->getDecl());
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Code))
    IsRead |= Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified();
  else if (!isa<ParenExpr, MemberExpr, ArraySubscriptExpr, ConditionalOperator>(Code))
    IsRead = false;
  for (const Stmt *Child : Code->children())
    collect(Child, IsRead, Found);
}

} // namespace

Effects effectsOf(const Stmt *Code) {
  Effects Found;
  collect(Code, /*IsRead=*/false, Found);
  return Found;
}

} // namespace cudalint::warp
