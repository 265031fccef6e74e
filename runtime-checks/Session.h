// Builds and runs everything in a bundle.
#pragma once

#include "runtime-checks/Build.h"
#include "runtime-checks/Outputs.h"
#include "runtime-checks/Verdicts.h"

namespace cudalint::verify {

struct ProgramResult {
  const Program *Source = nullptr;
  /// What went wrong, and what the program or the compiler printed then.
  std::string Failure, Output;
  SampleResult Sample;
  std::vector<FindingResult> Findings;
  ProbeLog Timed;
  LineChanges Lines; ///< Of its output, under the probes or the fixes.
  /// Of the buffers that fixed kernels were given: how many were compared, and those that differ.
  std::size_t ComparedBuffers = 0;
  std::vector<std::string> ChangedBuffers;
  std::vector<Speedup> Speedups;

  bool isChanged() const { return !Lines.Changed.empty() || !ChangedBuffers.empty(); }
};

struct SessionOptions {
  Compiler Tool;
  std::chrono::seconds TimeLimit{300}; ///< For each run of a program.
  bool OnlyBuilds = false;
};

/// A program that fails does not stop the others.
std::vector<ProgramResult> runBundle(const Bundle &From, const SessionOptions &Options);

} // namespace cudalint::verify
