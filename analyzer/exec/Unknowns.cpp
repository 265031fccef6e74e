#include "analyzer/exec/Unknowns.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/tuning/Tuning.h"

#include <limits>

namespace cudalint::exec {
namespace {

std::uint64_t integerFor(Role Use, Scalar Type, Scenario Case) {
  const bool IsOdd = Case == Scenario::Odd;
  switch (Use) {
  case Role::BlockThreads:
    return IsOdd ? 128 : 256;
  case Role::BlockSide:
    return IsOdd ? 32 : 16;
  case Role::BlockEdge:
    return IsOdd ? 4 : 8;
  case Role::Any:
    if (Case == Scenario::Benign)
      return 1;
    break;
  case Role::Total:
    if (Type.Bytes >= 4)
      return tuning::LargestSize + (IsOdd ? tuning::OddSize : 0);
    break;
  case Role::Extent:
    break;
  }
  if (Type.Bytes == 1)
    return IsOdd ? tuning::OddByte : tuning::RoundByte;
  return IsOdd ? tuning::OddSize : tuning::RoundSize;
}

} // namespace

UnknownId Unknowns::identify(std::uint64_t Key) {
  // The top keys are the map's own, and the last identity is shared once the others run out.
  const auto [Slot, IsNew] = ByKey.try_emplace(Key >> 1, 0);
  if (IsNew) {
    if (Entries.size() <= std::numeric_limits<UnknownId>::max())
      Entries.emplace_back();
    Slot->second = Entries.size() - 1;
  }
  return Slot->second;
}

Value Unknowns::standIn(UnknownId Id, Scalar Type, Scenario Case) const {
  const auto Entry = Chosen.Sizes.find(Id);
  const bool IsChosen = Entry != Chosen.Sizes.end() && Type.isInteger() && Type.Bytes >= 4;
  if (IsChosen && Chosen.AreKnown)
    return Value::runtime(Entry->second, hashOfUnknown(Id));
  std::uint64_t Number = 0;
  if (Type.Kind == Scalar::Bool)
    Number = Case == Scenario::Odd ? 0 : 1;
  else if (Type.Kind == Scalar::Float)
    Number = fromDouble(std::array{1.25, 0.75, 1.0}[static_cast<unsigned>(Case)], Type);
  else if (IsChosen)
    Number = Entry->second;
  else if (Chosen.Others != 0 && Entries[Id].Use <= Role::Total)
    Number = Chosen.Others;
  else
    Number = integerFor(Entries[Id].Use, Type, Case);
  Value Result = Value::runtime(Number, hashOfUnknown(Id), Provenance::Assumed);
  Result.From.addUnknown(Id);
  Result.Unsure = AllLanes;
  return Result;
}

void Unknowns::suggest(const Provenance &From, Role Use) {
  for (const UnknownId Id : From.unknowns())
    Entries[Id].Evidence = std::max(Entries[Id].Evidence, Use);
}

bool Unknowns::freezeRoles() {
  bool Matters = false;
  for (Entry &Next : Entries)
    Matters |=
        std::exchange(Next.Use, Next.Evidence) != Next.Evidence && Next.Evidence > Role::Extent;
  return Matters;
}

void Unknowns::name(const Value &V, llvm::StringRef Name) {
  if (V.From.unknowns().size() != 1 || Name.empty())
    return;
  const UnknownId Id = V.From.unknowns().front();
  if (Entries[Id].Name.empty() || V.Shape == Form::opaque(hashOfUnknown(Id)))
    Entries[Id].Name = Name;
}

Lanes scatter(const Lanes &Seeds, Scalar Type, Scenario Case) {
  if (Case == Scenario::Benign)
    return fromDouble(1, Type);
  return Seeds.map([&](std::uint64_t Seed) -> std::uint64_t {
    const std::uint64_t Random = mix(Seed, static_cast<std::uint64_t>(Case)) >> 48;
    if (Type.Kind == Scalar::Float)
      return fromDouble(static_cast<double>(Random) / 256, Type);
    if (Type.Kind == Scalar::Bool)
      return Random & 1;
    return Type.Bytes > 2 ? Random : Random % (std::uint64_t{1} << (8 * Type.Bytes - 1));
  });
}

} // namespace cudalint::exec
