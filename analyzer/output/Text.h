// The formats for people: findings with a closing summary, and the table of `inspect`.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/raw_ostream.h>

namespace cudalint {

/// These use colour if \p Out has it enabled.
void writeText(const Report &Whole, bool ListsUnchecked, llvm::raw_ostream &Out);
void writeInspection(const Report &Whole, bool ListsUnchecked, llvm::raw_ostream &Out);
void writeIr(const Report &Whole, llvm::raw_ostream &Out);

/// "main.cu:12".
std::string fileAndLine(const Location &Where);

/// The files that were not fully analyzed, and the headers that were missing.
void writeGaps(const Report &Whole, llvm::raw_ostream &Out);

/// "2 warnings (3 kernels in 1 file)."
std::string summarize(const Report &Whole);

} // namespace cudalint
