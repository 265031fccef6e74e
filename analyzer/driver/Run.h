// A whole run: from the paths on the command line to one report.
#pragma once

#include "analyzer/driver/RunOptions.h"
#include "analyzer/finding/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Fails for a path that does not exist, or for settings that cannot be used. What goes wrong in a
/// file is in the report.
llvm::Expected<Report> lintPaths(llvm::ArrayRef<std::string> Paths, const RunOptions &Options);

} // namespace cudalint
