// What decides how a source file is parsed.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/frontend/BuildFlags.h"
#include "analyzer/frontend/Toolkit.h"

#include <functional>

namespace cudalint {

struct ParseOptions {
  Toolkit Cuda;
  gpu::Architecture Arch;
  BuildFlags Flags; ///< Its architecture and its toolkit have been settled in the two above.
  bool UseCache = true;
  Overlay Texts;
  bool IsHostPass = false; ///< The project's files do not see `__CUDA_ARCH__`.
  /// Set if the text is taken out of another file: gives the place there. It is then a whole
  /// program.
  std::function<Location(const Location &)> Embedding;
};

} // namespace cudalint
