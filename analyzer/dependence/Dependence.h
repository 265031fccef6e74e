// What one iteration of a loop takes from another, through variables and through memory.
#pragma once

#include "analyzer/dependence/Trace.h"

namespace cudalint::dependence {

/// The questions about one loop of a trace. An answer that is not proved is the worst.
class LoopView {
public:
  LoopView(const Trace &Whole, unsigned Index);

  bool holds(const Effect &Next) const;
  bool isInvariant(const Term &Value) const;
  /// Whether \p Access is to the same bytes in all iterations.
  bool isFixed(const Effect &Access) const;
  /// The bytes by which \p Access moves in each iteration, if they are always the same.
  std::optional<Term> strideOf(const Effect &Access) const;

  /// Whether something that the kernel does rests on the value of \p Variable after the loop.
  bool isUsedAfter(const Change &Variable) const;
  /// Whether no iteration reads what another has left in \p Variable.
  bool isPrivate(const Change &Variable) const;
  /// The operator, if iterations only fold their own values into \p Variable, in any order.
  std::optional<ir::Operator> reductionOf(const Change &Variable) const;
  /// Whether the loop does nothing with these \p Accesses to one word but add to it.
  bool onlyAdds(llvm::ArrayRef<const Effect *> Accesses) const;

  enum Independence : std::uint8_t {
    None,
    IfRowsFit, ///< If no subscript runs from one row into the next, and no stride is 0.
    Proved,
  };
  /// Whether no iteration touches what another writes, if different roots do not overlap. Where
  /// threads take turns, \p Thread is the index by which an iteration differs from its neighbour.
  Independence independence(llvm::ArrayRef<const Effect *> Ignored,
                            std::optional<AtomId> Thread = std::nullopt) const;
  /// The accesses to each word that the loop writes and that stays the same, where no other access
  /// can reach that word.
  std::vector<std::vector<const Effect *>> fixedWords() const;

  const Trace &Whole;
  const unsigned Index;
  const Loop &Own;
  std::vector<const Effect *> Effects;

private:
  struct Shape;
  bool restsOn(llvm::ArrayRef<Term> Values, AtomId Wanted) const;
  /// Whether anything in the loop but the next value of \p Variable rests on its present one.
  bool isObserved(const Change &Variable) const;
  bool isFold(const Term &Value, const Change &Variable, ir::Operator How) const;
  std::optional<Shape> shapeOf(const Effect &Access) const;
  Independence compare(const Effect &Writes, const Effect &Other,
                       std::optional<AtomId> Thread) const;

  std::vector<AtomId> CarriedAtoms;
};

/// Whether the two never touch the same byte in one iteration, by their offsets from one root.
bool areApart(const Effect &A, const Effect &B);
/// Whether \p Value may differ between threads that differ in this index alone.
bool restsOnIndex(const Trace &Whole, const Term &Value, ir::Register Which, unsigned Axis);
/// Whether a caller may have made two of \p Among overlap, of which one writes.
bool mayAlias(const Trace &Whole, llvm::ArrayRef<const Effect *> Among);

} // namespace cudalint::dependence
