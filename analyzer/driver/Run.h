// A whole run: from the paths on the command line to one report.
#pragma once

#include "analyzer/config/RunOptions.h"
#include "analyzer/finding/Report.h"
#include "analyzer/frontend/Workspace.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// Fails for a path that does not exist, or for settings that cannot be used. What goes wrong in a
/// file is in the report.
llvm::Expected<Report> lintPaths(llvm::ArrayRef<std::string> Paths, const RunOptions &Options);
llvm::Expected<Report> lintPaths(llvm::ArrayRef<std::string> Paths, const RunOptions &Options,
                                 Workspace &Shared);

/// Does for \p Shared what each run on \p File would begin with, so that later runs need not.
void warmUp(Workspace &Shared, const std::string &File, const RunOptions &Options);

} // namespace cudalint
