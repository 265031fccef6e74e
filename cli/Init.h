// The `init` command: writes a commented configuration, and a baseline of the present findings.
#pragma once

#include "cli/CommandLine.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// Changes no file that is already there.
ExitCode init(const Command &Request, llvm::raw_ostream &Out);

} // namespace cudalint
