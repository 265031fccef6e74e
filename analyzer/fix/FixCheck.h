// Tries each candidate fix on a copy in memory, and keeps it only if it mends its finding.
#pragma once

#include "analyzer/lint/Examination.h"

namespace cudalint {

/// Leaves in the findings of \p Before the fixes that pass, with their gains in their titles. False
/// if there were too many to try them all.
bool checkFixes(Examination &Before, const std::string &File, const LintOptions &Options,
                Workspace &Shared);

} // namespace cudalint
