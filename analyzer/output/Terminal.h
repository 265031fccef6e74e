// Makes users' text safe to show on a terminal.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

/// Each tab becomes a space, and each control character or invalid byte becomes U+FFFD.
std::string printable(llvm::StringRef Text);

} // namespace cudalint
