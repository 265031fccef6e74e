// Chooses the blocks of one launch, and runs them under the observers.
#pragma once

#include "analyzer/exec/Program.h"
#include "analyzer/observe/Facts.h"

namespace cudalint::study {

/// The block that stands for most of a grid.
gpu::Dim3 innerBlockOf(gpu::Dim3 Grid);

/// The block of \p Start must be launchable.
observe::Trial runTrial(exec::Program &World, const exec::Launch &Start, exec::Scenario Case,
                        observe::Topics Wanted);
/// Runs one block with far more steps, so that its loops end by themselves. It shows no costs.
observe::Trial runDeepTrial(exec::Program &World, const exec::Launch &Start,
                            observe::Topics Wanted);

} // namespace cudalint::study
