#include "analyzer/observe/Facts.h"

namespace cudalint::observe {

void Trial::finish() {
  for (const auto [Position, Fact] : llvm::enumerate(Accesses))
    AccessesByText.add(Fact.Text, Position);
  for (const auto [Position, Fact] : llvm::enumerate(llvm::make_second_range(Branches)))
    BranchesByText.add(Fact.Text, Position);
  for (const auto [Position, Seen] : llvm::enumerate(Hazards))
    HazardsByText.add(Seen.Text, Position);
}

const AccessFact *Trial::find(const AccessFact &Like) const {
  const AccessFact *Twin = nullptr;
  for (const std::size_t Position : AccessesByText.of(Like.Text)) {
    const AccessFact &Fact = Accesses[Position];
    if (Fact.Where != Like.Where || Fact.Op != Like.Op)
      continue;
    if (Fact.Site == Like.Site)
      return &Fact;
    Twin = &Fact;
  }
  return Twin;
}

const BranchFact *Trial::find(const BranchFact &Like) const {
  if (const auto *Same = Branches.find(Like.Site); Same != Branches.end())
    return &Same->second;
  const llvm::ArrayRef<std::size_t> Twins = BranchesByText.of(Like.Text);
  return Twins.empty() ? nullptr : &Branches.begin()[Twins.back()].second;
}

const Hazard *Trial::find(const Hazard &Like) const {
  for (const std::size_t Position : HazardsByText.of(Like.Text))
    if (Hazards[Position].What == Like.What)
      return &Hazards[Position];
  return nullptr;
}

} // namespace cudalint::observe
