// Values as polynomials over atoms, which stand for all that is no sum or product.
#pragma once

#include "analyzer/ir/Op.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <map>
#include <optional>

namespace cudalint::dependence {

using AtomId = unsigned;

/// Integers are taken not to wrap around. Of floats, only sums are kept.
class Term {
public:
  using Monomial = std::vector<AtomId>; ///< Sorted.

  Term(std::int64_t Number = 0) { add({}, Number); } // NOLINT(google-explicit-constructor)
  static Term of(AtomId Id);

  std::optional<std::int64_t> constant() const;
  std::optional<AtomId> atom() const;
  /// F and R such that this is F × \p Id + R, with no \p Id in R.
  std::pair<Term, Term> split(AtomId Id) const;
  /// The parts that it has in common with \p Other.
  Term common(const Term &Other) const;
  /// Whether it is at least 0, if its atoms are.
  bool isNonNegative() const;
  const std::map<Monomial, std::int64_t> &parts() const { return Parts; }

  friend Term operator+(Term A, const Term &B);
  friend Term operator*(const Term &A, const Term &B);
  friend Term operator-(const Term &A, const Term &B) { return A + B * -1; }
  auto operator<=>(const Term &) const = default;

private:
  void add(const Monomial &Product, std::uint64_t Factor);

  std::map<Monomial, std::int64_t> Parts;
};

struct Atom {
  enum Kind : std::uint8_t {
    Operation, ///< Some function of the inputs, which Detail tells from others.
    Binary,    ///< The ir::Operator Detail.
    Choice,    ///< The second input where the first holds, and else the third.
    Index,     ///< The ir::Register Detail / 4 on the axis Detail % 4.
    Parameter,
    Variable, ///< The address of the ir::VariableId Detail, which is outside the stack.
    Slot,     ///< The address of the slot Detail.
    Load,
    Trip,    ///< The number of a loop's iteration, from 0.
    Carried, ///< What the earlier iterations have done to a variable.
    Final,   ///< A variable after a loop.
  };
  Kind Is = Operation;
  std::uint64_t Detail = 0;
  std::vector<Term> Inputs;
  bool IsPointer = false;

  auto operator<=>(const Atom &) const = default;
};

class Atoms {
public:
  /// Equal atoms are one.
  Term make(Atom Made);
  /// One that equals no other, and that may get more inputs.
  AtomId makeFresh(Atom Made);
  Atom &operator[](AtomId Id) { return All[Id]; }
  const Atom &operator[](AtomId Id) const { return All[Id]; }

  /// Whether \p From rests on an atom that is \p Wanted. The inputs of \p Leaves do not count.
  bool reaches(llvm::ArrayRef<Term> From, llvm::function_ref<bool(AtomId)> Wanted,
               llvm::ArrayRef<AtomId> Leaves = {}) const;
  /// The pointer that \p Address is an offset from.
  std::optional<AtomId> rootOf(const Term &Address) const;

private:
  std::vector<Atom> All;
  std::map<Atom, AtomId> Known;
};

} // namespace cudalint::dependence
