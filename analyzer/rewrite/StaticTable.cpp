// Makes a constant table static, so that no thread copies it to local memory.

#include "analyzer/rewrite/Editor.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

std::optional<Fix> makeTableStatic(const RewriteContext &Context, const ValueDecl *Name) {
  const auto *Table = dyn_cast<VarDecl>(Name);
  const FunctionDecl *Owner = Table ? ownerOf(Table) : nullptr;
  // A constexpr function can have no static variable before C++23.
  if (!Owner || isa<ParmVarDecl>(Table) || !Table->hasInit() || Owner->isConstexpr())
    return std::nullopt;
  Prover &Proofs = Context.prover();
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Table)) {
    const auto *Statement =
        Proofs.Names.parentsIn(ownerOf(Instance)).getParent(Instance->getInit());
    if (!isa_and_nonnull<DeclStmt>(Statement) || !cast<DeclStmt>(Statement)->isSingleDecl() ||
        !Proofs.Tree.isFixed(Instance) ||
        !Instance->getType()->getBaseElementTypeUnsafe()->isArithmeticType() ||
        !Instance->getInit()->isConstantInitializer(Context.Code.Context, /*ForRef=*/false))
      return std::nullopt;
  }
  Editor Change(Proofs);
  Change.restOn(Owner);
  Change.claims().Restructures = true;
  Change.doubtUnless(!Proofs.Effects.of(Owner).DropsConst,
                     "a cast or a union drops const, and may write it");
  const bool IsConst = Table->getType().isConstant(Context.Code.Context);
  Change.insertBefore(Table->getBeginLoc(), IsConst ? "static " : "static const ");
  return Change.finish("make the table '" + Table->getName() + "' static");
}

} // namespace cudalint
