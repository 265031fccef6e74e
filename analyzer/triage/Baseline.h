// A list of findings that a project has accepted for now. docs/configuration.md has the format.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/Error.h>

#include <set>

namespace cudalint {

/// The fingerprints.
llvm::Expected<std::set<std::string>> readBaseline(const std::string &Path);

/// Keeps the old entries of the files that \p Whole says nothing sure of.
llvm::Error writeBaseline(const std::string &Path, const Report &Whole);

} // namespace cudalint
