// Runs a file's host code, once for each scenario that is asked for, to find its launches.
#pragma once

#include "analyzer/warp/HostLog.h"
#include "analyzer/warp/Inventory.h"
#include "analyzer/warp/Launch.h"

namespace cudalint::warp {

class HostRuns {
public:
  HostRuns(Program &Code, const Inventory &Found);

  /// In the order of execution.
  const std::vector<Launch> &launches(Scenario Case);

  /// What \p Start, a launch of the first scenario, becomes in another.
  std::optional<Launch> counterpart(const Launch &Start, Scenario Case);

  std::vector<HostFact> Facts; ///< Of the first scenario.

private:
  std::vector<Launch> run(Scenario Case);
  bool learnBlockSizes(const std::vector<Launch> &Launches);

  Program &Code;
  const Inventory &Found;
  std::array<std::optional<std::vector<Launch>>, 3> ByScenario;
};

} // namespace cudalint::warp
