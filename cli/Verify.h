// The `verify` command: lints, writes a bundle, and hands it to cuda-lint-verify.
#pragma once

#include "cli/CommandLine.h"

namespace cudalint {

ExitCode verify(Command Request);

} // namespace cudalint
