// What decides how a source file is parsed.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/frontend/Toolkit.h"
#include "analyzer/gpu/Architecture.h"

#include <string>
#include <vector>

namespace cudalint {

struct ParseOptions {
  Toolkit Cuda;
  gpu::Architecture Arch;
  std::vector<std::string> IncludeDirs;
  std::vector<std::string> Defines;
  bool UseCache = true;
  Overlay Texts;
};

} // namespace cudalint
