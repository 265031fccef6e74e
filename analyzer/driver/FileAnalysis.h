// Lints one file, in the process that calls it.
#pragma once

#include "analyzer/config/RunOptions.h"
#include "analyzer/finding/Report.h"
#include "analyzer/frontend/Workspace.h"

namespace cudalint {

/// The report has one entry in Files.
Report analyzeFile(const std::string &File, const RunOptions &Options, Workspace &Shared);

/// The result for a file of which nothing can be said.
Report failedFile(const std::string &File, std::string Reason);

} // namespace cudalint
