// Holds a fix that edits a header against the other files that read it.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/frontend/ProjectHeaders.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Drops such a fix unless each of \p Files that reads the header offers it too, and doubts it if
/// the project has another that does. \p Results has the report of each of \p Files.
void reconcileFixes(llvm::ArrayRef<std::string> Files, std::vector<Report> &Results,
                    ProjectHeaders &Project);

} // namespace cudalint
