// The terms that a thread's variables hold at one point of a trace.
#pragma once

#include "analyzer/dependence/Term.h"

namespace cudalint::dependence {

struct Slot {
  struct Cell {
    Term Held;
    std::int64_t Bytes = 0;
    bool operator==(const Cell &) const = default;
  };
  ir::VariableId Variable;
  std::map<std::int64_t, Cell> Cells; ///< By offset.
  Term Rest;                          ///< What the other bytes rest on.

  bool operator==(const Slot &) const = default;

  /// Rests on all that it holds.
  Term whole(Atoms &Known) const;
  Term read(Atoms &Known, const Term &Offset, std::int64_t Bytes, bool IsPointer) const;
  void write(Atoms &Known, const Term &Offset, std::int64_t Bytes, const Term &New);
};

struct Locals {
  std::map<unsigned, Slot> Slots;
  Term Path;
  bool IsLive = true;

  /// This is the state where \p Condition holds, and \p Other where it does not.
  void join(Atoms &Known, const Term &Condition, Locals Other);
};

/// What the two have in common stays outside the choice, and `a < b ? a : b` is a minimum.
Term choose(Atoms &Known, const Term &Condition, const Term &Then, const Term &Else);

} // namespace cudalint::dependence
