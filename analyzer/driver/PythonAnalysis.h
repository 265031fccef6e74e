// Lints the CUDA inside one Python file or notebook, in the process that calls it.
#pragma once

#include "analyzer/config/Settings.h"
#include "analyzer/finding/Report.h"
#include "analyzer/frontend/Workspace.h"

namespace cudalint {

/// The report has one entry in Files.
Report analyzePython(const std::string &File, Settings &Chooser, Workspace &Shared);

} // namespace cudalint
