// Lints one file, in the process that calls it.
#pragma once

#include "analyzer/driver/RunOptions.h"
#include "analyzer/finding/Report.h"
#include "analyzer/frontend/ProjectHeaders.h"

namespace cudalint {

struct FileResult {
  Report Found;
  std::vector<std::string> Included; ///< The project's headers that the file read.
};

FileResult analyzeFile(const std::string &File, const RunOptions &Options, ProjectHeaders &Project);

/// The result for a file of which nothing can be said.
FileResult failedFile(const std::string &File, std::string Reason);

} // namespace cudalint
