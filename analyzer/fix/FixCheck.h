// Tries each candidate fix on a copy in memory, and keeps it only if it mends its finding.
#pragma once

#include "analyzer/lint/Examination.h"

namespace cudalint {

/// Leaves in the findings of \p Before the fixes that pass, with their costs in their titles.
void checkFixes(Examination &Before, const std::string &File, const LintOptions &Options,
                Workspace &Shared);

} // namespace cudalint
