#include "analyzer/warp/Facts.h"

#include <clang/AST/Expr.h>

namespace cudalint::warp {

const AccessFact *Trial::find(const AccessFact &Like) const {
  const AccessFact *Twin = nullptr;
  for (const AccessFact &Fact : Accesses) {
    if (Fact.Where != Like.Where || Fact.Op != Like.Op)
      continue;
    if (Fact.Site == Like.Site)
      return &Fact;
    if (Fact.Site->getSourceRange() == Like.Site->getSourceRange())
      Twin = &Fact;
  }
  return Twin;
}

const BranchFact *Trial::find(const BranchFact &Like) const {
  const BranchFact *Twin = nullptr;
  for (const auto &[Site, Fact] : Branches) {
    if (Site == Like.Site)
      return &Fact;
    if (Site->getSourceRange() == Like.Site->getSourceRange())
      Twin = &Fact;
  }
  return Twin;
}

const Hazard *Trial::find(const Hazard &Like) const {
  const auto Twin = llvm::find_if(Hazards, [&](const Hazard &Seen) {
    return Seen.What == Like.What && Seen.Site->getSourceRange() == Like.Site->getSourceRange();
  });
  return Twin == Hazards.end() ? nullptr : &*Twin;
}

} // namespace cudalint::warp
