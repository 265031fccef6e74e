// The language server. It only waits and answers; each analysis is a process of its own.
#pragma once

#include "analyzer/config/RunOptions.h"

namespace cudalint::lsp {

/// Serves standard input until `exit` or its end. Gives whether `shutdown` came first.
bool serve(const RunOptions &Options);

} // namespace cudalint::lsp
