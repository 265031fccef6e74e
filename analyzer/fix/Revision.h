// Fixes that have been applied in memory, and writing them to disk without losing anything.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/Error.h>

namespace cudalint {

struct Revision {
  Overlay Before, After;            ///< Of the files that changed.
  std::vector<std::string> Applied; ///< A line about each fix.
  /// What they are estimated to gain together, by the file of their findings and by kernel.
  std::map<std::string, std::map<std::string, double>> Speedups;
  bool Rounds = false; ///< One of them changes the rounding of floats.
  Report First;        ///< Of the sources as they were.
};

/// Fixes that do not meet. Each was checked alone, so a kernel gets one in each round. Notes
/// them in \p Fixed.
std::vector<Edit> pickRound(const Report &Whole, bool AllowsUnsafe, Revision &Fixed);

/// Fails if a file is no longer the one that \p Edits were made for.
llvm::Error applyRound(const std::vector<Edit> &Edits, Revision &Fixed);

/// Replaces all of the files, or none if one has changed since it was read or cannot be written.
llvm::Error saveRevision(const Revision &Fixed);

} // namespace cudalint
