// Lays the lines of a fix out as the project's `.clang-format` asks.
#pragma once

#include "analyzer/finding/Report.h"

namespace cudalint {

/// Leaves the edits of a file alone unless its folder, or one above it, has a style that Clang can
/// read. \p Texts stand in for the files on disk.
void formatFixes(Report &Result, const Overlay &Texts);

} // namespace cudalint
