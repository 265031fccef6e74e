#include "analyzer/dependence/Locals.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint::dependence {

using ir::Operator;

Term Slot::whole(Atoms &Known) const {
  std::vector<Term> Parts{Rest};
  for (const auto &[Offset, Part] : Cells)
    Parts.insert(Parts.end(), {Offset, Part.Held});
  return Known.make({Atom::Operation, 0, std::move(Parts)});
}

Term Slot::read(Atoms &Known, const Term &Offset, std::int64_t Bytes, bool IsPointer) const {
  const auto Exact = Offset.constant() ? Cells.find(*Offset.constant()) : Cells.end();
  if (Exact != Cells.end() && Exact->second.Bytes == Bytes)
    return Exact->second.Held;
  return Known.make({Atom::Operation, 1, {whole(Known), Offset, Bytes}, IsPointer});
}

void Slot::write(Atoms &Known, const Term &Offset, std::int64_t Bytes, const Term &New) {
  const auto At = Offset.constant();
  const auto Splits = [&](const auto &Other) {
    const auto &[Start, Part] = Other;
    return Start < *At + Bytes && *At < Start + Part.Bytes && (Start != *At || Part.Bytes != Bytes);
  };
  if (!At || llvm::any_of(Cells, Splits)) {
    Rest = Known.make({Atom::Operation, 2, {whole(Known), Offset, New}});
    Cells.clear();
  }
  if (At)
    Cells[*At] = {New, Bytes};
}

Term choose(Atoms &Known, const Term &Condition, const Term &Then, const Term &Else) {
  if (Then == Else)
    return Then;
  if (const auto Id = Condition.atom(); Id && Known[*Id].Is == Atom::Binary) {
    const auto How = static_cast<Operator>(Known[*Id].Detail);
    const std::vector<Term> Sides = Known[*Id].Inputs;
    const bool IsLess = How == Operator::Less || How == Operator::LessEqual;
    if (isComparison(How) && !isEquality(How) &&
        std::ranges::is_permutation(Sides, std::array{Then, Else}))
      return Known.make(
          {Atom::Binary,
           static_cast<unsigned>(IsLess == (Sides[0] == Then) ? Operator::Min : Operator::Max),
           Sides});
  }
  const Term Shared = Then.common(Else);
  const bool IsPointer = Known.rootOf(Then - Shared) || Known.rootOf(Else - Shared);
  return Shared +
         Known.make({Atom::Choice, 0, {Condition, Then - Shared, Else - Shared}, IsPointer});
}

void Locals::join(Atoms &Known, const Term &Condition, Locals Other) {
  if (!IsLive || !Other.IsLive) {
    if (Other.IsLive)
      *this = std::move(Other);
    return;
  }
  for (auto &[Index, Mine] : Slots) {
    const auto Theirs = Other.Slots.find(Index);
    if (Theirs == Other.Slots.end() || Theirs->second == Mine)
      continue;
    const Slot Then = Mine, &Else = Theirs->second;
    Mine = {Then.Variable, {}, choose(Known, Condition, Then.Rest, Else.Rest)};
    for (const auto &[Offset, Part] :
         llvm::concat<const std::pair<const std::int64_t, Slot::Cell>>(Then.Cells, Else.Cells))
      Mine.write(Known, Offset, Part.Bytes,
                 choose(Known, Condition, Then.read(Known, Offset, Part.Bytes, false),
                        Else.read(Known, Offset, Part.Bytes, false)));
  }
  Path = choose(Known, Condition, Path, Other.Path);
}

} // namespace cudalint::dependence
