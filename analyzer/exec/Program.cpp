#include "analyzer/exec/Program.h"

#include <llvm/Support/xxhash.h>

namespace cudalint::exec {

std::pair<Address, bool> Program::objectFor(Space Where, std::uint64_t Key) {
  assert(Where != Space::None && Where != Space::Local && "these have no objects");
  std::deque<Object> &List = Objects[static_cast<unsigned>(Where)];
  const auto [Slot, IsNew] =
      ObjectByKey.try_emplace(mix(Key, static_cast<std::uint64_t>(Where)) >> 1, 0);
  if (IsNew) {
    if (List.size() < (1U << Address::ObjectBits)) {
      List.emplace_back();
      if (Where == Space::Static)
        makeWritable(InitialStatics.emplace_back()).HasGaps = true;
    }
    Slot->second = List.size() - 1;
  }
  return {Address(Where, Slot->second), IsNew};
}

std::pair<Address, bool> Program::libraryObject(llvm::StringRef Name) {
  return objectFor(Space::Static, mix('l', llvm::xxh3_64bits(Name)));
}

Address Program::textObject(llvm::StringRef Text) {
  const auto [At, IsNew] = objectFor(Space::Static, mix('t', llvm::xxh3_64bits(Text)));
  if (IsNew) {
    objectAt(At)->Exists = objectAt(At)->IsReadOnly = true;
    for (const auto [Offset, Character] : llvm::enumerate(Text.str() + '\0'))
      makeWritable(InitialStatics[At.object()])
          .write(Offset, ir::CharType, Value::constant(Character), 0);
  }
  return At;
}

Object *Program::objectAt(Address At) {
  std::deque<Object> &List = Objects[static_cast<unsigned>(At.space())];
  return At.object() < List.size() ? &List[At.object()] : nullptr;
}

ir::FunctionId Program::functionAt(std::uint64_t Pointer) {
  const Object *Target = objectAt(Address(Pointer));
  return Target ? Target->Function : ir::FunctionId();
}

Value Program::unknown(std::uint64_t Key, Scalar Type, Scenario Case, Space Where,
                       const llvm::Twine &Name) {
  if (Type.Kind != Scalar::Pointer)
    return Unknown.standIn(Unknown.identify(Key), Type, Case);
  const auto [At, IsNew] = objectFor(Where, Key);
  if (IsNew)
    objectAt(At)->Name = Name.str();
  // Contents are followed only through a constant address.
  return Where == Space::Static ? Value::constant(At.bits()) : Value::runtime(At.bits(), Key);
}

} // namespace cudalint::exec
