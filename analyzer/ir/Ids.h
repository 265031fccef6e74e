// The numbers by which the parts of a module refer to each other.
#pragma once

#include <llvm/ADT/DenseMapInfo.h>

#include <cassert>
#include <compare>
#include <cstdint>
#include <deque>

namespace cudalint::ir {

/// A well-mixed hash that is the same on every run.
constexpr std::uint64_t mix(std::uint64_t A, std::uint64_t B) {
  std::uint64_t X = (A ^ (A >> 31)) * 0xD6E8FEB86659FD93 + B + 0x9E3779B97F4A7C15;
  X = (X ^ (X >> 30)) * 0xBF58476D1CE4E5B9;
  X = (X ^ (X >> 27)) * 0x94D049BB133111EB;
  return X ^ (X >> 31);
}

/// An index into one table of a module, or 0 for none. \p Letter tells the tables apart.
template <char Letter> struct Id {
  std::uint32_t Index = 0;

  explicit operator bool() const { return Index != 0; }
  auto operator<=>(const Id &) const = default;
  /// A hash that no id of another table has.
  std::uint64_t key() const { return mix(Letter, Index); }
};

using SiteId = Id<'s'>;
using TypeId = Id<'t'>;
using VariableId = Id<'v'>;
using FunctionId = Id<'f'>;

/// Entries never move, and the id 0 gives a blank one.
template <typename Key, typename Entry> struct Table {
  std::deque<Entry> Entries = std::deque<Entry>(1);

  Key add(Entry New) {
    Entries.push_back(std::move(New));
    return {static_cast<std::uint32_t>(Entries.size() - 1)};
  }
  Entry &operator[](Key At) {
    assert(At.Index < Entries.size() && "an id of another module");
    return Entries[At.Index];
  }
  const Entry &operator[](Key At) const {
    assert(At.Index < Entries.size() && "an id of another module");
    return Entries[At.Index];
  }
};

} // namespace cudalint::ir

template <char Letter> struct llvm::DenseMapInfo<cudalint::ir::Id<Letter>> {
  using Id = cudalint::ir::Id<Letter>;
  static Id getEmptyKey() { return {~0U}; }
  static Id getTombstoneKey() { return {~0U - 1}; }
  static unsigned getHashValue(Id Key) { return Key.Index * 37; }
  static bool isEqual(Id A, Id B) { return A == B; }
};
