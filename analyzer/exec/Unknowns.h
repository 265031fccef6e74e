// The things that the source does not tell, and the numbers that stand in for them.
#pragma once

#include "analyzer/exec/Value.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <string>
#include <vector>

namespace cudalint::exec {

/// A choice of stand-ins. A finding is certain only if it holds under all three.
enum class Scenario : std::uint8_t {
  Round,  ///< Unknowns are large multiples of 256, and data is random.
  Odd,    ///< Unknowns are large and odd.
  Benign, ///< Unknowns that may well be 1 are 1, and all data is equal.
};

/// What the code does with an unknown, which narrows down what it can be. Later ones prevail.
enum class Role : std::uint8_t {
  Any,
  Extent, ///< It bounds an index, sizes the grid or is the length of a row, so it is large.
  Total,  ///< It bounds an index times another unknown, so it is larger still.
  BlockThreads,
  BlockSide, ///< One side of a block of two dimensions.
  BlockEdge, ///< One edge of a block of three.
};

/// Values of some unknowns in a search for a witness. They prevail in every scenario.
struct Choice {
  std::map<UnknownId, std::uint64_t> Sizes;
  bool AreKnown = false; ///< The program is run as if they stood in its source.
  unsigned Others = 0;   ///< If not 0, the value of every other one that sizes no block.

  auto operator<=>(const Choice &) const = default;
};

/// Of its form. Forms with equal hashes count as equal values, so each kind has a seed of its own.
constexpr std::uint64_t hashOfUnknown(UnknownId Id) { return ir::mix(ir::mix('u', 0), Id); }

/// Runs only read the roles, and gather evidence beside them, so their order does not matter.
class Unknowns {
public:
  /// The same \p Key names the same unknown in every scenario.
  UnknownId identify(std::uint64_t Key);
  Value standIn(UnknownId Id, Scalar Type, Scenario Case) const;

  /// Notes how the unknowns in \p From are used. It has no effect before the next freezeRoles().
  void suggest(const Provenance &From, Role Use);
  /// Makes roles of the evidence. Returns whether that changes a stand-in of the first scenario.
  bool freezeRoles();
  /// If \p V is an unknown itself, or comes from a single nameless one, calls that \p Name.
  void name(const Value &V, llvm::StringRef Name);
  llvm::StringRef nameOf(UnknownId Id) const { return Entries[Id].Name; }
  Role roleOf(UnknownId Id) const { return Entries[Id].Use; }

  Choice Chosen;

private:
  struct Entry {
    llvm::StringRef Name; ///< Owned by the module.
    Role Use = Role::Any, Evidence = Role::Any;
  };
  llvm::DenseMap<std::uint64_t, UnknownId> ByKey;
  std::vector<Entry> Entries;
};

/// Stand-ins for data that differs from lane to lane. Lanes with equal \p Seeds agree.
Lanes scatter(const Lanes &Seeds, Scalar Type, Scenario Case);

} // namespace cudalint::exec
