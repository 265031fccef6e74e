// Runs a file's host code, once for each scenario that is asked for, to find its launches.
#pragma once

#include "analyzer/exec/Program.h"
#include "analyzer/ir/Inventory.h"
#include "analyzer/observe/HostTimeline.h"

namespace cudalint::study {

class HostRuns {
public:
  HostRuns(exec::Program &World, const ir::Inventory &Found) : World(World), Found(Found) {}

  /// In the order of execution.
  const std::vector<exec::Launch> &launches(exec::Scenario Case);
  /// The same where some unknowns have these values.
  const std::vector<exec::Launch> &launchesWith(const exec::Choice &Chosen);

  /// What \p Start, a launch of the first scenario, becomes in another.
  std::optional<exec::Launch> counterpart(const exec::Launch &Start, exec::Scenario Case) {
    return counterpart(Start, launches(Case));
  }
  static std::optional<exec::Launch> counterpart(const exec::Launch &Start,
                                                 llvm::ArrayRef<exec::Launch> Among);

  /// Whether the first scenario's run from `main` launches a kernel of any file.
  bool hasLaunchingRun() const { return HasLaunchingRun; }

  // Of the first scenario.
  std::vector<observe::HostFact> Facts;
  observe::OmissionList Omissions;

private:
  std::vector<exec::Launch> run(exec::Scenario Case);

  exec::Program &World;
  const ir::Inventory &Found;
  bool HasLaunchingRun = false;
  std::array<std::optional<std::vector<exec::Launch>>, 3> ByScenario;
  std::map<exec::Choice, std::vector<exec::Launch>> BySizes;
};

} // namespace cudalint::study
