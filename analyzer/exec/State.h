// The lanes that are running and the memory that they see. Control flow splits and joins states.
#pragma once

#include "analyzer/exec/Contents.h"

namespace cudalint::exec {

/// How the running lanes came to be here.
struct PathCondition {
  Provenance Mask; ///< What the conditions on the way rested on.
  /// The unknowns whose stand-ins would have gone another way.
  Provenance Contradicted;
  /// Whether few of the lanes are likely to be here in truth: past a bound, or on a match in data.
  bool IsThin = false;
  /// The share of the lanes that are supposed to pass the conditions on their own data.
  float LaneShare = 1;
  /// The lanes that the stand-ins lead here, and the number of branches taken against them.
  LaneMask Likely = AllLanes;
  unsigned Doubt = 0;
  std::uint32_t Against = 0; ///< A hash of which those are. It means nothing while there are none.
  /// Whether a branch on the way held a loop's counter against an unknown.
  bool IsCounterGuarded = false;
  /// Whether one held an index within the block against an unknown. Its stand-in is large, and may
  /// let the index go further than it ever does.
  bool IsBounded = false;

  /// What those of the conditions rested on that may differ between the threads of a block.
  Provenance Parted;
  /// The lanes that a certain condition sent another way, and those that it led out of the kernel.
  LaneMask Excluded = 0, Gone = 0;
  /// Whether an unknown may have sent some lanes of this very warp another way.
  bool MayPart = false;

  /// Whether the stand-ins lead here, with most of the lanes.
  bool isLikely() const { return Doubt == 0 && !IsThin; }
};

/// How far the host has run ahead of the GPU. Work is under way if it came after the last wait.
struct Backlog {
  Stamp Waited = 0;
  Stamp Launched = 0;
  ir::SiteId Launch;
};

struct JoinRules {
  Provenance Condition; ///< What parted the two states.
  llvm::ArrayRef<ContentsRef> InitialStatics;
  /// Host code gives a size a default and lets an option replace it. The default is the best guess.
  bool PrefersDefaults = false;
};

/// What stands in for an unknown behind a guard. It holds for copies that are not yet in memory.
struct Narrowing {
  UnknownId Id;
  std::uint64_t Number;
  bool IsExact;

  bool operator==(const Narrowing &) const = default;
  void applyTo(Value &Held, Scalar Type) const;
};

struct State {
  LaneMask Active = 0;
  PathCondition Path;
  Backlog Queue;
  std::vector<Narrowing> Narrowed;
  ObjectTable Locals;
  ObjectTable Statics; ///< None while an object has its initial contents.

  bool isLive() const { return Active != 0; }
  /// Takes in the lanes of \p Other. A lane that is in both, since a condition was unknown, keeps
  /// the numbers of its likelier state and is unsure wherever the two differ.
  void join(State Other, const JoinRules &Rules);
  /// The value of an expression that is \p Mine here and \p Theirs in \p Other, once they join.
  Value joinValues(const Value &Mine, const State &Other, const Value &Theirs,
                   const JoinRules &Rules) const;
  /// Lets \p Change alter each cell that has changed since \p Since.
  void revise(Stamp Since, llvm::function_ref<void(Cell &, Contents &)> Change);
};

} // namespace cudalint::exec
