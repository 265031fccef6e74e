#include "analyzer/replay/Memory.h"

#include "analyzer/exec/Arithmetic.h"

namespace cudalint::replay {

Memory::Byte Memory::at(Word Where) const {
  const auto Page = Pages.find(Where / PageBytes);
  return Page == Pages.end() ? Byte() : Page->second[Where % PageBytes];
}

void Memory::write(Word Where, Scalar Type, Word Number, bool IsAtomic) {
  const std::uint8_t FloatBytes = Type.Kind == Scalar::Float ? Type.Bytes : 0;
  for (unsigned Left = Type.Bytes; Left > 0;) {
    auto &Page = Pages[Where / PageBytes];
    do {
      Page[Where++ % PageBytes] = {static_cast<std::uint8_t>(Number), true, IsAtomic, FloatBytes};
      Number >>= 8;
    } while (--Left > 0 && Where % PageBytes != 0);
  }
}

void Memory::forEach(llvm::function_ref<void(Word, const Byte &)> Visit) const {
  for (const auto &[Number, Page] : Pages)
    for (unsigned Offset = 0; Offset < PageBytes; ++Offset)
      if (Page[Offset].IsSet)
        Visit(Number * PageBytes + Offset, Page[Offset]);
}

Address Inputs::objectNamed(Space Where, llvm::StringRef Name) {
  llvm::StringMap<unsigned> &Named = Objects[static_cast<unsigned>(Where)];
  return {Where, Named.try_emplace(Name, Named.size()).first->second};
}

Word Inputs::invent(Word Where, Scalar Type) {
  const Word Random = ir::mix(Where, 0) >> 32;
  switch (Type.Kind) {
  case Scalar::Float:
    // Sums of such sixteenths are exact in any order, so a lost term cannot pass for rounding.
    return exec::fromDouble((static_cast<double>(Random % 48) - 15.5) / 16, Type);
  case Scalar::Pointer:
    return objectNamed(Space::Global, "*" + std::to_string(Where)).bits();
  case Scalar::Bool:
    return Random % 2;
  default:
    // It may be an index or a trip count.
    return Random % 64;
  }
}

Word Inputs::read(const Memory &Stored, Word Where, Scalar Type) {
  Word Number = 0;
  std::optional<Word> Fresh;
  for (unsigned Index = 0; Index < std::min<unsigned>(Type.Bytes, sizeof(Word)); ++Index) {
    Memory::Byte Next = Stored.at(Where + Index);
    if (!Next.IsSet && Address(Where).space() != Space::Shared)
      if (Next = Made.at(Where + Index); !Next.IsSet) {
        Fresh = Fresh ? Fresh : invent(Where, Type);
        Next.Bits = *Fresh >> (8 * Index);
        Made.write(Where + Index, ir::CharType, Next.Bits);
      }
    Number |= Word{Next.Bits} << (8 * Index);
  }
  return exec::normalize(Number, Type);
}

} // namespace cudalint::replay
