#include "analyzer/observe/Facts.h"

namespace cudalint::observe {

void addOnce(std::vector<Omission> &List, const Omission &Next) {
  if (std::ranges::find(List, Next.Site, &Omission::Site) == List.end())
    List.push_back(Next);
}

const AccessFact *Trial::find(const AccessFact &Like) const {
  const AccessFact *Twin = nullptr;
  for (const AccessFact &Fact : Accesses) {
    if (Fact.Where != Like.Where || Fact.Op != Like.Op)
      continue;
    if (Fact.Site == Like.Site)
      return &Fact;
    if (Fact.Text == Like.Text)
      Twin = &Fact;
  }
  return Twin;
}

const BranchFact *Trial::find(const BranchFact &Like) const {
  const BranchFact *Twin = nullptr;
  for (const auto &[Site, Fact] : Branches) {
    if (Site == Like.Site)
      return &Fact;
    if (Fact.Text == Like.Text)
      Twin = &Fact;
  }
  return Twin;
}

const Hazard *Trial::find(const Hazard &Like) const {
  const auto Twin = llvm::find_if(Hazards, [&](const Hazard &Seen) {
    return Seen.What == Like.What && Seen.Text == Like.Text;
  });
  return Twin == Hazards.end() ? nullptr : &*Twin;
}

} // namespace cudalint::observe
