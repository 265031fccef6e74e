// Tells the copies of other people's libraries in a project from its own code.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace cudalint {

/// Whether the way from \p Source to \p Header leads into a folder for third parties, into that of
/// a well-known library, or into another checkout. Both paths are canonical.
bool isVendoredFor(llvm::StringRef Header, llvm::StringRef Source);

} // namespace cudalint
