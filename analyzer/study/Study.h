// Studies every kernel of one file: picks its launches, and runs the trials that each one needs.
#pragma once

#include "analyzer/exec/Program.h"
#include "analyzer/ir/Inventory.h"
#include "analyzer/observe/HostTimeline.h"
#include "analyzer/study/Witnesses.h"

namespace cudalint::study {

/// The trials of one launch. The first is the one to report, and the others put it to the test.
struct LaunchStudy {
  std::vector<observe::Trial> Trials;
  /// Those that were run only for the hazards that ask for them, and that know no costs.
  std::vector<observe::Trial> Witnesses;
  std::optional<observe::Trial> Deep; ///< See runDeepTrial.

  const observe::Trial &main() const { return Trials.front(); }
  /// Null if it was not run.
  const observe::Trial *trialOf(exec::Scenario Case) const {
    for (const observe::Trial &Run : llvm::concat<const observe::Trial>(Trials, Witnesses))
      if (Run.Case == Case)
        return &Run;
    return nullptr;
  }
};

struct KernelStudy {
  ir::FunctionId Kernel;
  std::vector<LaunchStudy> Launches;
  std::vector<LaunchStudy> LateLaunches; ///< They are searched for faults alone.
  std::optional<ir::Gap> Gap;            ///< Why it was not fully understood.
  observe::OmissionList Omissions;
};

/// A launch that the source shows, of a kernel in this file or another.
struct LaunchFact {
  exec::Launch Start;
  /// Whether the block is the same under other stand-ins. A known block always is.
  bool IsBlockSteady = true;
};

struct Study {
  std::vector<KernelStudy> Kernels;
  std::vector<LaunchFact> Launches;
  std::vector<GridWitness> LargeGrids;
  std::vector<observe::HostFact> Host;
  observe::OmissionList Omissions; ///< In host code.
};

enum class Scope : std::uint8_t {
  Code, ///< Every kernel, with a few of its launches.
  Run,  ///< Every distinct launch that `main` comes to. All code, if it comes to none.
};

Study studyFile(exec::Program &World, const ir::Inventory &Found, observe::Topics Wanted,
                Scope Covered = Scope::Code);

} // namespace cudalint::study
