// Decides which findings are shown: by configuration, by comments and by the baseline.
#pragma once

#include "analyzer/config/Settings.h"
#include "analyzer/finding/Report.h"

#include <set>

namespace cudalint {

/// \p Whole is normalized. \p FullySeen are the files of which every use was linted, so that a
/// comment in them that suppresses nothing is of no use.
llvm::Error triage(Report &Whole, const std::set<std::string> &FullySeen, const RunOptions &Options,
                   Settings &Chooser);

} // namespace cudalint
