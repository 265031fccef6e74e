// Lints and applies fixes in memory, round after round.
#pragma once

#include "analyzer/config/RunOptions.h"
#include "analyzer/fix/Revision.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Writes nothing.
llvm::Expected<Revision> fixPaths(llvm::ArrayRef<std::string> Paths, RunOptions Options,
                                  bool AllowsUnsafe);

} // namespace cudalint
