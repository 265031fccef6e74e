// What a thread is told from outside: how its code was compiled, and how much of a loop to run.
#pragma once

#include "analyzer/exec/Value.h"
#include "analyzer/ir/Module.h"

namespace cudalint::exec {

/// What stepping a loop's head without its body shows.
struct TripCount {
  bool HasBound = false;
  /// Whether the gap to the bound closes evenly. If not, there are no counts.
  bool IsLinear = false;
  bool IsConstant = false;
  /// Whether the step is a compile-time constant, and whether it is a sum of `int`s, which cannot
  /// wrap around.
  bool HasConstantStep = false, HasSignedStep = false;
  std::array<unsigned, WarpSize> Trips{};
  unsigned Most = 0;
  Provenance From;
};

struct Unrolling {
  bool IsFull = false;
  unsigned Copies = 1;  ///< Of the body, if it is rolled.
  unsigned Overlap = 1; ///< The iterations of a rolled loop whose instructions are mixed.
  /// Without a trip count, it stays unrolled for so many iterations whose tests are constants.
  unsigned OpenIterations = 0;
};

/// In instructions.
struct InstructionCosts {
  double Division = 1, DivisionByConstant = 1;
  double Call = 1; ///< Of a function of which nothing is known.
};

class Compiler {
public:
  virtual ~Compiler() = default;

  virtual Unrolling unroll(const ir::Loop &Loop, const TripCount &Count) const = 0;
  /// Whether it takes a limit that is at most \p Bound for the trip count.
  virtual bool unrollsUpTo(const ir::Loop &Loop, unsigned Bound) const = 0;

  InstructionCosts Costs;
};

/// A loop whose first iteration has run.
struct LoopSample {
  const ir::Loop &Loop;
  const TripCount &Count;
  bool IsUnrolled;
  bool IsData;   ///< Data decides when each lane leaves.
  bool IsNested; ///< In a loop whose trip count is not known.
  bool IsBrief;  ///< The thread is there only to see what is new.
};

struct IterationBudget {
  unsigned Iterations;
  double Weight = 1; ///< How many each of those after the first stands for.
};

/// What is known of a counted loop that is about to be cut short.
struct LoopEnd {
  const ir::Loop &Loop;
  bool IsReached;    ///< Its last iteration is sure to run, if the loop is entered.
  bool IsPathKnown;  ///< That leads to the loop.
  bool HasSkipped;   ///< An arm with accesses, on a value that the loop changes.
  bool HasUnrunCode; ///< Any code that only the iterations left out may run.
};

class Sampler {
public:
  virtual ~Sampler() = default;

  /// The most iterations that are worth their steps, if each takes \p Steps.
  virtual unsigned affordable(const LoopSample &Sample, unsigned Steps) const = 0;
  virtual IterationBudget budget(const LoopSample &Sample, unsigned Affordable) const = 0;
  virtual bool runsLastIteration(const LoopEnd &End) const = 0;
  /// Whether to count the trips of a loop whose body steps its counter, from its first iterations.
  virtual bool extrapolates() const { return false; }
};

struct Policy {
  const Compiler &Compiled;
  const Sampler &Sampled;
};

} // namespace cudalint::exec
