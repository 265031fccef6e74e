// The lanes that are running and the memory that they see. Control flow splits and joins states.
#pragma once

#include "analyzer/warp/Value.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <optional>
#include <vector>

namespace clang {
class Expr;
} // namespace clang

namespace cudalint::warp {

/// A reading of the interpreter's clock, which ticks once for each step.
using Stamp = std::uint32_t;

struct Cell {
  std::uint32_t Offset = 0;
  Scalar Type;
  Stamp Changed = 0;
  Value Held;

  std::uint32_t end() const { return Offset + Type.Bytes; }
};

/// The scalars of one object that have a value, in order of offset. The rest is unknown.
struct Contents : llvm::RefCountedBase<Contents> {
  llvm::SmallVector<Cell, 1> Cells;
  Stamp Changed = 0;
  /// Whether the missing cells were lost to us, rather than never written.
  bool HasGaps = false;

  /// The cells that overlap a range of bytes.
  llvm::ArrayRef<Cell> overlapping(std::uint64_t Offset, std::uint64_t Bytes) const;
  /// Puts the scalar together from several cells, or cuts it from one, if the types differ.
  std::optional<Value> read(std::uint64_t Offset, Scalar Type) const;
  void write(std::uint64_t Offset, Scalar Type, const Value &New, Stamp Now);
  void erase(std::uint64_t Offset, std::uint64_t Bytes);
};

/// Shared between states until one of them writes.
using ContentsRef = llvm::IntrusiveRefCntPtr<Contents>;
Contents &makeWritable(ContentsRef &Ref);

/// How the running lanes came to be here.
struct Path {
  Origin Mask; ///< What the conditions on the way rested on.
  /// The unknowns whose stand-ins would have gone another way.
  Origin Contradicted;
  /// Whether few of the lanes are likely to be here in truth: past a bound, or on a match in data.
  bool IsThin = false;
  /// The lanes that the stand-ins lead here, and the number of turns taken against them.
  LaneMask Likely = AllLanes;
  unsigned Doubt = 0;

  /// What those of the conditions rested on that may differ between the threads of a block.
  Origin Parted;
  /// The lanes that a certain condition sent another way, and those that it led out of the kernel.
  LaneMask Excluded = 0, Gone = 0;
  /// Whether an unknown may have sent some lanes of this very warp another way.
  bool MayPart = false;
};

/// How far the host has run ahead of the GPU. Work is under way if it came after the last wait.
struct Backlog {
  Stamp Waited = 0;
  Stamp Launched = 0;
  const clang::Expr *Launch = nullptr;
};

struct JoinRules {
  Origin Condition; ///< What parted the two states.
  llvm::ArrayRef<ContentsRef> InitialStatics;
  /// Host code gives a size a default and lets an option replace it. The default is the best guess.
  bool PrefersDefaults = false;
};

struct State {
  LaneMask Active = 0;
  Path Way;
  Backlog Queue;
  std::vector<ContentsRef> Locals;
  std::vector<ContentsRef> Statics; ///< Null while an object has its initial contents.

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

} // namespace cudalint::warp
