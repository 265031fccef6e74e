#include "analyzer/dependence/Term.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/STLExtras.h>

namespace cudalint::dependence {

Term Term::of(AtomId Id) {
  Term Made;
  Made.add({Id}, 1);
  return Made;
}

void Term::add(const Monomial &Product, std::uint64_t Factor) {
  std::int64_t &Sum = Parts[Product];
  Sum = static_cast<std::int64_t>(Factor + Sum);
  if (Sum == 0)
    Parts.erase(Product);
}

std::optional<std::int64_t> Term::constant() const {
  if (Parts.empty())
    return 0;
  return Parts.rbegin()->first.empty() ? std::optional(Parts.begin()->second) : std::nullopt;
}

std::optional<AtomId> Term::atom() const {
  if (Parts.size() != 1 || Parts.begin()->first.size() != 1 || Parts.begin()->second != 1)
    return std::nullopt;
  return Parts.begin()->first.front();
}

std::pair<Term, Term> Term::split(AtomId Id) const {
  std::pair<Term, Term> Halves;
  for (const auto &[Product, Factor] : Parts) {
    Monomial Others = Product;
    const auto Place = llvm::find(Others, Id);
    const bool Has = Place != Others.end();
    if (Has)
      Others.erase(Place);
    (Has ? Halves.first : Halves.second).add(Others, Factor);
  }
  return Halves;
}

Term Term::common(const Term &Other) const {
  Term Shared;
  std::ranges::set_intersection(Parts, Other.Parts,
                                std::inserter(Shared.Parts, Shared.Parts.end()));
  return Shared;
}

bool Term::isNonNegative() const {
  return llvm::all_of(Parts, [](const auto &Part) { return Part.second > 0; });
}

Term operator+(Term A, const Term &B) {
  for (const auto &[Product, Factor] : B.Parts)
    A.add(Product, Factor);
  return A;
}

Term operator*(const Term &A, const Term &B) {
  Term Result;
  for (const auto &[Left, Times] : A.Parts)
    for (const auto &[Right, Factor] : B.Parts) {
      Term::Monomial Product;
      std::ranges::merge(Left, Right, std::back_inserter(Product));
      Result.add(Product, static_cast<std::uint64_t>(Times) * Factor);
    }
  return Result;
}

Term Atoms::make(Atom Made) {
  const auto [Entry, IsNew] = Known.try_emplace(Made, All.size());
  return Term::of(IsNew ? makeFresh(std::move(Made)) : Entry->second);
}

AtomId Atoms::makeFresh(Atom Made) {
  All.push_back(std::move(Made));
  return All.size() - 1;
}

bool Atoms::reaches(llvm::ArrayRef<Term> From, llvm::function_ref<bool(AtomId)> Wanted,
                    llvm::ArrayRef<AtomId> Leaves) const {
  llvm::BitVector Seen(All.size());
  std::vector<const Term *> Work;
  llvm::append_range(Work, llvm::make_pointer_range(From));
  while (!Work.empty()) {
    const Term &Next = *Work.back();
    Work.pop_back();
    for (const Term::Monomial &Product : llvm::make_first_range(Next.parts()))
      for (const AtomId Id : Product) {
        if (Wanted(Id))
          return true;
        if (!Seen[Id] && !llvm::is_contained(Leaves, Id))
          llvm::append_range(Work, llvm::make_pointer_range(All[Id].Inputs));
        Seen.set(Id);
      }
  }
  return false;
}

std::optional<AtomId> Atoms::rootOf(const Term &Address) const {
  std::optional<AtomId> Root;
  for (const auto &[Product, Factor] : Address.parts())
    for (const AtomId Id : Product)
      if (All[Id].IsPointer && (std::exchange(Root, Id) || Product.size() != 1 || Factor != 1))
        return std::nullopt;
  return Root;
}

} // namespace cudalint::dependence
