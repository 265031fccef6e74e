// Guesses the block shapes of a kernel whose launch is out of sight.
#pragma once

#include "analyzer/warp/Program.h"

namespace cudalint::warp {

/// The likeliest shape first, from `__launch_bounds__`, the shared arrays and the axes in use.
std::vector<gpu::Dim3> plausibleBlocks(Program &Code, const clang::FunctionDecl *Kernel);

} // namespace cudalint::warp
