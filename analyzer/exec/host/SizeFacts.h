// Makes the stand-ins for sizes fit the conditions that host code has passed.
#pragma once

#include "analyzer/exec/Machine.h"

namespace cudalint::exec {

/// Under `case 128:` each copy of the unknown that was tested is 128. Behind `if (k > 4) throw` it
/// is at most 4, and behind `assert(n % 32 == 0)` a multiple of 32.
class SizeFacts {
public:
  /// To be called with each operation on integers.
  void note(Operator How, const Value &A, const Value &B, const Value &Result);
  void apply(const Refinement &Known, Scenario Case);

private:
  struct Remainder {
    Value Of;
    std::uint64_t Divisor = 1;
  };
  /// By the hashes of forms.
  std::map<std::uint64_t, Remainder> Remainders;
  std::map<std::uint64_t, std::uint64_t> Multiples, Limits;
};

} // namespace cudalint::exec
