// The device's memory in an exact run: made-up inputs, and what one version of a kernel stores.
#pragma once

#include "analyzer/exec/Address.h"
#include "analyzer/ir/Type.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include <array>
#include <optional>

namespace cudalint::replay {

using exec::Address;
using exec::Space;
using ir::Scalar;
using Word = std::uint64_t;

/// Bytes at sparse addresses, with how each was written.
class Memory {
public:
  struct Byte {
    std::uint8_t Bits = 0;
    bool IsSet = false, IsAtomic = false;
    std::uint8_t FloatBytes = 0; ///< Of the float that it is a part of, or 0.
  };

  /// One that is not set, if nothing wrote it.
  Byte at(Word Where) const;
  void write(Word Where, Scalar Type, Word Number, bool IsAtomic = false);
  void forEach(llvm::function_ref<void(Word, const Byte &)> Visit) const;
  void clear() { Pages.clear(); }

private:
  static constexpr unsigned PageBytes = 16;
  llvm::DenseMap<Word, std::array<Byte, PageBytes>> Pages;
};

/// What both versions of a kernel start from. A word is made up when it is first read, to suit the
/// type that reads it, and then keeps its bits for a wider access.
class Inputs {
public:
  /// The same \p Name gives the same object in both versions.
  Address objectNamed(Space Where, llvm::StringRef Name);
  /// What a run sees that has written \p Stored.
  Word read(const Memory &Stored, Word Where, Scalar Type);

private:
  Word invent(Word Where, Scalar Type);

  Memory Made;
  std::array<llvm::StringMap<unsigned>, exec::SpaceCount> Objects;
};

} // namespace cudalint::replay
