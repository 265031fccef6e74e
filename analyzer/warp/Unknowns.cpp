#include "analyzer/warp/Unknowns.h"

#include "analyzer/warp/Arithmetic.h"

#include <limits>

namespace cudalint::warp {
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
      return LargestSize + (IsOdd ? 1543 : 0);
    break;
  case Role::Extent:
    break;
  }
  if (Type.Bytes == 1)
    return IsOdd ? 101 : 96;
  // Above the largest block, and small enough that a product of two stays far from overflow.
  return IsOdd ? 1543 : 1280;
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
  std::uint64_t Number = 0;
  if (Type.Kind == Scalar::Bool)
    Number = Case == Scenario::Odd ? 0 : 1;
  else if (Type.Kind == Scalar::Float)
    Number = fromDouble(std::array{1.25, 0.75, 1.0}[static_cast<unsigned>(Case)], Type);
  else
    Number = integerFor(Entries[Id].Use, Type, Case);
  Value Result = Value::runtime(Number, mix(Id, 0), Origin::Assumed);
  Result.From.addUnknown(Id);
  Result.Unsure = AllLanes;
  return Result;
}

bool Unknowns::mark(const Origin &From, Role Use) {
  bool Changed = false;
  for (const UnknownId Id : From.unknowns())
    if (Entries[Id].Use < Use) {
      Entries[Id].Use = Use;
      Totals += Use == Role::Total ? 1 : 0;
      Changed = true;
    }
  return Changed;
}

void Unknowns::name(const Value &V, llvm::StringRef Name) {
  if (V.From.unknowns().size() != 1 || Name.empty())
    return;
  const UnknownId Id = V.From.unknowns().front();
  if (Entries[Id].Name.empty() || V.Shape == Form::opaque(mix(Id, 0)))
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

} // namespace cudalint::warp
