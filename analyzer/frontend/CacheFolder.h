// The folder of cached files. Any of them may be damaged, or vanish, at any time.
#pragma once

#include "analyzer/frontend/DiskLog.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace cudalint {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Observation, Asked, Answer, Stamp)

/// Where the entry for \p Key would be, for this build of the program. Nothing if there is no home.
std::optional<std::string> cachePath(llvm::StringRef Key);

/// Nothing unless the entry is there and whole.
std::optional<nlohmann::json> readCacheEntry(const std::string &Path);
/// Readers see the old entry or the new one. Failing is no error.
void writeCacheEntry(const std::string &Path, const nlohmann::json &Entry);

/// Drops the entries that were used longest ago, down to the size limit, unless that was
/// done within \p Interval.
void pruneCacheFolder(std::chrono::seconds Interval = {});

} // namespace cudalint
