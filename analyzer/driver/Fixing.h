// Applies fixes in memory, round after round, and then writes the files without losing anything.
#pragma once

#include "analyzer/driver/RunOptions.h"
#include "analyzer/finding/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

struct Revision {
  Overlay Before, After;            ///< Of the files that changed.
  std::vector<std::string> Applied; ///< A line about each fix.
  Report First;                     ///< Of the sources as they were.
};

/// Writes nothing.
llvm::Expected<Revision> fixPaths(llvm::ArrayRef<std::string> Paths, RunOptions Options,
                                  bool AllowsUnsafe);

/// Replaces all of the files, or none if one has changed since it was read or cannot be written.
llvm::Error saveRevision(const Revision &Fixed);

} // namespace cudalint
