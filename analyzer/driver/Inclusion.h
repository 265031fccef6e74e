// Puts together the reports of files of which some include, launch or call others.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/frontend/Workspace.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {

/// \p Files are sorted, and \p Results are theirs. A unit that another includes may be built on its
/// own too, so it speaks for itself if it is whole. Otherwise the outer one speaks for it.
/// The files of the project that were not named and may report something in these are given to
/// \p Lint, so that a part of a tree gets what it would in a run on the whole.
void appendWithPartners(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                        Workspace &Shared,
                        llvm::function_ref<std::vector<Report>(llvm::ArrayRef<std::string>)> Lint,
                        Report &Whole);

/// Leaves out the headers that another of them includes.
void appendHeaders(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                   Report &Whole);

} // namespace cudalint
