// Paths as URIs.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace cudalint {

/// A `file:` URI for an absolute path, and a relative reference for any other.
std::string uriOf(llvm::StringRef Path);

/// Nothing unless it is a `file:` URI of this machine.
std::optional<std::string> pathOfUri(llvm::StringRef Uri);

} // namespace cudalint
