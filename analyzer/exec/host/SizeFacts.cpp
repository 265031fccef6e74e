#include "analyzer/exec/host/SizeFacts.h"

#include <bit>
#include <numeric>

namespace cudalint::exec {
namespace {

bool isSize(const Value &V) { return V.Unsure != 0 && !V.From.unknowns().empty(); }

/// Sets each copy of \p Tested in \p Side to \p Number.
void replace(State &Side, const Value &Tested, std::uint64_t Number, bool IsExact) {
  const Narrowing Guarded{Tested.From.unknowns().front(), Number, IsExact};
  if (Tested.Shape == Form::opaque(hashOfUnknown(Guarded.Id))) {
    llvm::erase_if(Side.Narrowed, [&](const Narrowing &Old) { return Old.Id == Guarded.Id; });
    Side.Narrowed.push_back(Guarded);
  }
  const auto IsCopy = [&](const Cell &C) {
    return C.Held.Shape == Tested.Shape && C.Type.isInteger();
  };
  for (ObjectTable *Objects : {&Side.Locals, &Side.Statics})
    for (const unsigned Index : Objects->changedAfter(0))
      if (llvm::any_of(Objects->find(Index)->Cells, IsCopy))
        for (Cell &C : llvm::make_filter_range(Objects->amend(Index)->Cells, IsCopy))
          Guarded.applyTo(C.Held, C.Type);
}

} // namespace

void SizeFacts::note(Operator How, const Value &A, const Value &B, const Value &Result) {
  const std::uint64_t Divisor = B.Bits[0] + (How == Operator::And ? 1 : 0);
  if ((How == Operator::Rem || (How == Operator::And && std::has_single_bit(Divisor))) &&
      isSize(A) && B.isConstant() && static_cast<std::int32_t>(Divisor) > 1)
    Remainders[Result.Shape.hash()] = {A, Divisor};
}

void SizeFacts::apply(const Refinement &Known, Scenario Case) {
  if (!isSize(Known.Tested) || !Known.Side.isLive())
    return;
  const std::uint64_t Key = Known.Tested.Shape.hash();
  if (Known.Holds == Operator::Equal) {
    replace(Known.Side, Known.Tested, Known.Number, /*IsExact=*/true);
    const auto Rest = Known.Number == 0 ? Remainders.find(Key) : Remainders.end();
    if (Rest == Remainders.end())
      return;
    const auto &[Size, Divisor] = Rest->second;
    std::uint64_t &Multiple = Multiples.try_emplace(Size.Shape.hash(), 1).first->second;
    Multiple = std::lcm(Multiple, Divisor);
    const auto Limit = Limits.find(Size.Shape.hash());
    std::uint64_t Rounded = llvm::alignTo(Size.Bits[0], Multiple);
    Rounded -= Limit != Limits.end() && Rounded > std::max(Limit->second, Multiple) ? Multiple : 0;
    if (Rounded != Size.Bits[0])
      replace(Known.Side, Size, Rounded, /*IsExact=*/false);
    return;
  }
  // What is below 1 is no size, and what depends on a counter is held against it in each iteration.
  const auto Limit = static_cast<std::int64_t>(Known.Number) - (Known.IsStrict ? 1 : 0);
  if (Limit < 1 || std::cmp_less_equal(static_cast<std::int64_t>(Known.Tested.Bits[0]), Limit) ||
      Known.Tested.From.has(Provenance::Counter))
    return;
  Limits[Key] = Limit;
  // The scenarios stay as round and as odd as the limit lets them.
  const auto Multiple = Multiples.find(Key);
  const std::uint64_t Step = Multiple != Multiples.end() ? Multiple->second : 1;
  const std::uint64_t Largest = Limit / Step * Step;
  const std::uint64_t Round = std::bit_floor(Largest / Step) * Step;
  const bool IsOdd = Case == Scenario::Odd;
  const std::uint64_t Odd = Largest == Round && Largest > 2 * Step ? Largest - Step : Largest;
  if (Largest != 0)
    replace(Known.Side, Known.Tested, IsOdd ? Odd : Round, /*IsExact=*/false);
}

} // namespace cudalint::exec
