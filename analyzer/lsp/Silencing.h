// Writes the comment that suppresses a finding, in the language of the place where it must stand.
#pragma once

#include "analyzer/finding/Finding.h"
#include "analyzer/python/Script.h"

namespace cudalint::lsp {

/// \p File holds the finding, and may be C++ too. Nothing if no comment fits there, as in the
/// middle of a Python statement that backslashes continue.
std::optional<Edit> silence(const Finding &F, const python::Script &File);

} // namespace cudalint::lsp
