// Runs a sample of the warps of one launch.
#pragma once

#include "analyzer/warp/Facts.h"
#include "analyzer/warp/Program.h"

namespace cudalint::warp {

/// The block of \p Start must be launchable.
Trial runTrial(Program &Code, const Launch &Start, Scenario Case);

} // namespace cudalint::warp
