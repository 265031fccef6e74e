// Runs blocks of one launch exactly: each thread in turn, until it must wait for others.
#pragma once

#include "analyzer/gpu/Warp.h"
#include "analyzer/replay/Memory.h"
#include "analyzer/replay/Steps.h"

namespace cudalint::replay {

/// A launch in which everything has a number.
struct Launch {
  ir::FunctionId Kernel;
  gpu::Dim3 Grid, Block;
  /// For each parameter, the number of each of its scalars.
  std::vector<std::vector<Word>> Arguments;
  /// The first so many may be sizes of the problem. One that a fix has added is the grid's.
  std::size_t SizeArguments = 0;
};

struct Conditions {
  std::uint64_t MaxSteps = 0;
  /// Large sizes among the constants and the arguments become small and odd ones, as if the program
  /// were built for another problem.
  bool ShrinksSizes = false;
  bool IsReversed = false; ///< The last thread of a block runs first.
};

/// What a size becomes where sizes shrink. Equal ones stay equal.
Word shrunk(Word Size);

class Device {
public:
  Device(ir::Source &Source, const Launch &Start, Inputs &Given, Conditions Rules);

  void runBlock(gpu::Dim3 Index);

  /// Counts a step. False once the run has failed.
  bool step() {
    if (++Taken > Rules.MaxSteps)
      fail("it runs for too long");
    return Failure.empty();
  }
  void fail(llvm::StringRef Reason) { Failure = Failure.empty() ? Reason.str() : Failure; }
  bool isOutOfSteps() const { return Taken > Rules.MaxSteps; }
  /// What an integer constant becomes.
  Word sized(Word Number) const;
  Word addressOf(ir::VariableId Id);
  const Steps &stepsOf(ir::FunctionId Function);
  Memory &memoryAt(Word Where) {
    const Space Kind = Address(Where).space();
    return Kind == Space::Shared ? Shared : Kind == Space::Static ? Tables : Stored;
  }

  const ir::Module &Code;
  const Launch &Start;
  Inputs &Given;
  Memory Stored;           ///< The results.
  std::uint64_t Taken = 0; ///< Steps.
  std::string Failure;     ///< Why the run did not get to its end.

private:
  ir::Source &Source;
  const Conditions Rules;
  Memory Shared, Tables; ///< The latter holds constants and the kernel's arguments.
  std::vector<Word> Arguments;
  llvm::DenseMap<ir::VariableId, Word> Variables;
  std::map<ir::FunctionId, Steps> Functions;
};

} // namespace cudalint::replay
