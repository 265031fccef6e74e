// Keeps the prelude precompiled on disk: headers are nearly the whole cost of a parse.
#pragma once

#include "analyzer/frontend/ParseOptions.h"

#include <llvm/ADT/ArrayRef.h>

#include <optional>
#include <string>

namespace cudalint {

/// The path of the precompiled header for these languageFlags(), built now if need be. Gives
/// nothing if the cache cannot be written or the prelude has errors.
std::optional<std::string> precompiledPrelude(llvm::ArrayRef<std::string> Flags);

/// Builds the header that most files will need.
void warmPreludeCache(const ParseOptions &Options);

} // namespace cudalint
