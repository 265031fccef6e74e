// Paths as they are compared and as they are shown.
#pragma once

#include "analyzer/finding/Fix.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

/// The absolute path with symbolic links resolved, as far as it exists.
std::string canonicalPath(llvm::StringRef Path);

/// Relative to the working directory if it lies under it, else absolute.
std::string displayPath(llvm::StringRef Path);

/// Whether \p Path is \p Folder or lies below it. Both must be canonical.
bool isUnder(llvm::StringRef Path, llvm::StringRef Folder);

/// The text of a file, from \p Texts if it is there.
llvm::Expected<std::string> readSource(const std::string &Path, const Overlay &Texts);

/// How many leading folders two canonical paths have in common.
unsigned sharedDepth(llvm::StringRef A, llvm::StringRef B);

} // namespace cudalint
