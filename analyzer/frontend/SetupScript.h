// Reads the literal compiler flags out of a `setup.py`. Nothing is run.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// Its strings that are flags, its `define_macros` and its `include_dirs`, as words for nvcc. What
/// stands under a condition is left out.
std::vector<std::string> flagsOfSetupScript(llvm::StringRef Text);

} // namespace cudalint
