// What the parses of one run share, and what they have read.
#pragma once

#include "analyzer/frontend/DiskLog.h"
#include "analyzer/frontend/PreludeCache.h"
#include "analyzer/frontend/ProjectHeaders.h"

namespace cudalint {

/// All that a result depends on besides the options.
struct Inputs {
  DiskLog Files;
  /// The digest of each precompiled prelude, by its manifest.
  std::map<std::string, std::uint64_t> Preludes;
  /// Each header that was looked up by name, with its path or with nothing.
  std::map<std::string, std::string> Lookups;
};

struct Workspace {
  ProjectHeaders Headers;
  PreludeCache Preludes;
  Inputs Read;
};

} // namespace cudalint
