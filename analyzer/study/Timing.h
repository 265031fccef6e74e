// Times one launch: runs a few of its blocks, each loop for long enough to know its rate.
#pragma once

#include "analyzer/exec/Program.h"
#include "analyzer/observe/Facts.h"
#include "analyzer/study/Sampling.h"

namespace cudalint::study {

struct TimingEffort {
  unsigned Steps; ///< That its warps share.
  /// What a block took in an earlier trial. If that was too much, no run is spent on finding out.
  std::uint64_t EarlierSteps = 0;
  unsigned Registers = 0; ///< Of each thread, if ptxas has said.
};

/// A trial with the facts about costs, and with Trial::Load. \p Start must be complete.
observe::Trial timeLaunch(exec::Program &World, const exec::Launch &Start, TimingEffort Effort,
                          Sizes Unknown);

} // namespace cudalint::study
