// The format for scripts and coding agents: one line for each finding, with its advice.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// What was not analyzed or not checked gets lines of the same shape, so no line means clean.
void writeConcise(const Report &Whole, bool ListsUnchecked, llvm::raw_ostream &Out);

} // namespace cudalint
