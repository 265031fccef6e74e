// Lints or fixes, and hands the report to a writer.
#pragma once

#include "cli/CommandLine.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

ExitCode lint(Command Request, llvm::raw_ostream &Out);

} // namespace cudalint
