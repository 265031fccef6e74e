// Which way each pass over a script goes where a condition is not known. A pass follows one path,
// so its strings are ones that the script can really build, and the passes together take each arm.
#pragma once

#include "analyzer/python/Syntax.h"

#include <map>
#include <set>

namespace cudalint::python {

struct Arm {
  enum class Exit : std::uint8_t { None, Leaves, Raises };

  Arm() = default;
  /// A block or an expression.
  explicit Arm(const Node &Body);

  unsigned Begin = 0, End = 0;
  Exit Ends = Exit::None;
};

class Choices {
public:
  /// Whether \p Condition had best hold this time.
  bool wish(const Node &Condition, const Arm &Then, const Arm &Else) const;
  /// For a condition that could have gone either way.
  void record(const Node &Condition, bool Held);
  bool hasTaken(const Node &Condition, bool Held) const {
    return Taken.contains({&Condition, Held});
  }
  /// One of \p Count things, and each in turn.
  std::size_t pick(const Node &At, std::size_t Count);

  void startPass() { ++Pass; }
  /// Whether the last passes have found nothing new.
  bool isSettled() const { return Pass >= LastNews + 2; }
  void noteNews() { LastNews = Pass; }

private:
  bool hasPending(std::uint16_t File, const Arm &Within) const;

  std::set<std::pair<const Node *, std::size_t>> Taken;
  std::set<std::pair<std::uint16_t, unsigned>> Pending; ///< Conditions that have gone one way only.
  unsigned Pass = 0, LastNews = 0;
};

} // namespace cudalint::python
