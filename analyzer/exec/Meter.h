// What a warp that is timed tells of each instruction.
#pragma once

#include "analyzer/exec/Value.h"

namespace cudalint::exec {

struct Call;

/// Unlike an observer it writes to each result, to say when that is ready. Requests reach it as
/// events.
class Meter {
public:
  virtual ~Meter() = default;

  virtual void operate(Operator How, const Value &A, const Value &B, Scalar Type,
                       Value &Result) = 0;
  virtual void convert(Scalar From, Scalar To, Value &Result) = 0;
  /// \p Pointer has been given a subscript.
  virtual void index(Value &Pointer) = 0;
  /// An intrinsic has run, apart from any wait.
  virtual void call(const Call &C, Value &Result) = 0;
  /// Inline PTX.
  virtual void issue(std::uint64_t Instructions, unsigned TensorFlops) = 0;
  /// \p Loaded comes from the latest request.
  virtual void receive(Value &Loaded) = 0;
  virtual void branch(const Value &Condition) = 0;
  /// A rolled loop goes back to its head.
  virtual void repeat() = 0;
};

} // namespace cudalint::exec
