// Puts together the reports of files of which some include others.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// \p Files are sorted, and \p Results are theirs. A unit that another includes may be built on its
/// own too, so it speaks for itself if it is whole. Otherwise the outer one speaks for it.
void appendUnits(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results, Report &Whole);

/// Leaves out the headers that another of them includes.
void appendHeaders(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                   Report &Whole);

} // namespace cudalint
