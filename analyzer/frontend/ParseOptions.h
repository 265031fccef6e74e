// What decides how a source file is parsed.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/frontend/BuildFlags.h"
#include "analyzer/frontend/Toolkit.h"

namespace cudalint {

struct ParseOptions {
  Toolkit Cuda;
  gpu::Architecture Arch;
  BuildFlags Flags; ///< Its architecture and its toolkit have been settled in the two above.
  bool UseCache = true;
  Overlay Texts;
  bool IsHostPass = false; ///< The project's files do not see `__CUDA_ARCH__`.
};

} // namespace cudalint
