// All that one thread of a kernel does, for every input: its effects and its loops, as terms.
#pragma once

#include "analyzer/dependence/Term.h"
#include "analyzer/ir/Module.h"

namespace cudalint::dependence {

/// Whatever a thread does outside its own variables.
struct Effect {
  enum Kind : std::uint8_t {
    Load,
    Store,
    Atomic,
    Stop, ///< Of the whole launch, by an assertion or a trap. What follows is traced all the same.
    Print,
    Meeting, ///< With other threads: a barrier, a shuffle or a volatile access.
    Unknown,
  };
  Kind Is = Unknown;
  ir::SiteId Site; ///< In the kernel's own body, so that of the call if IsInCallee.
  bool IsInCallee = false;
  std::vector<unsigned> Loops; ///< Around it, from the outermost on.
  Term Path;                   ///< Stands for the conditions on the way.
  Term Value;                  ///< What is loaded, stored or passed on.
  // Of an access.
  AtomId Root = 0;
  Term Offset;
  std::int64_t Bytes = 0;

  bool isAccess() const { return Is <= Atomic; }
};

/// A variable that was declared before a loop, and that the loop changes.
struct Change {
  ir::VariableId Variable;
  Term Entry;      ///< Before the loop.
  Term Start, End; ///< Of an iteration.
  AtomId Carried = 0, Final = 0;
  bool IsInduction = false; ///< Each iteration adds the same to it.
  bool IsScalar = false;
};

struct Loop {
  ir::SiteId Site;
  std::vector<unsigned> Around;
  AtomId Trip = 0;
  Term Path; ///< See Effect.
  Term Condition;
  std::optional<Term> Count; ///< Of its iterations, unless that is negative.
  bool Leaves = false;       ///< By `break` or `return`.
  std::vector<Change> Changes;
};

struct Trace {
  /// If not, the control flow was not followed, and nothing else here counts.
  bool IsWhole = true;
  Atoms Known;
  std::vector<Effect> Effects; ///< In the order of the text.
  std::vector<Loop> Loops;     ///< Each before those in it. Those of a callee have no site.
  /// What no other root can lead into: a variable, or a pointer that is `__restrict__`.
  std::vector<AtomId> Exclusive;
  /// threadIdx, blockIdx, blockDim and gridDim, on each axis.
  std::array<std::array<AtomId, 3>, 4> Indices{};

  AtomId index(ir::Register Which, unsigned Axis = 0) const {
    return Indices[static_cast<unsigned>(Which)][Axis];
  }
};

/// Follows calls into their bodies. It goes by a list of the operations that it knows, and any
/// other is an Unknown effect.
Trace traceKernel(ir::Source &Source, ir::FunctionId Kernel);

} // namespace cudalint::dependence
