// The flags of a build that change the machine code, and so what `--ptxas` reports.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// Those of \p Words that are on the allow-list, as nvcc takes them. None names a file or a
/// program, and none has a character that means something to a shell.
std::vector<std::string> allowedNvccFlags(llvm::ArrayRef<std::string> Words);
/// The same for the words that a command hands to ptxas.
std::vector<std::string> allowedPtxasFlags(llvm::ArrayRef<std::string> Words);

} // namespace cudalint
