// What the parses of one run share, and what they have read.
#pragma once

#include "analyzer/frontend/DiskLog.h"
#include "analyzer/frontend/Partners.h"
#include "analyzer/frontend/PreludeCache.h"

namespace cudalint {

/// All that a result depends on besides the options.
struct Inputs {
  DiskLog Files;
  /// The digest of each precompiled prelude, by its manifest.
  std::map<std::string, std::uint64_t> Preludes;
  /// Each header that was looked up by name and the file that was parsed, with its path or nothing.
  std::map<std::pair<std::string, std::string>, std::string> Lookups;
  /// What Workspace::describePartners() gave for each name.
  std::map<std::pair<Relation, std::string>, std::string> Searches;
  std::map<std::string, bool> Excluded; ///< The headers that it was asked of.
  bool IsWhole = true; ///< If not, the result rests on more than this, and is not kept.
};

struct Workspace {
  /// The files that \p Source needs for \p Name. Logs the search.
  std::vector<std::string> findPartners(Relation Wanted, llvm::StringRef Name,
                                        const std::string &Source);
  /// The files with their options, as one text.
  std::string describePartners(llvm::ArrayRef<std::string> Files) const;

  /// What the configuration and the build say of a file. A run sets these two.
  std::function<ParseOptions(const std::string &)> OptionsFor;
  std::function<bool(const std::string &)> Excludes;

  /// Each takes long and is large, so a run on many files only uses those that are there.
  bool BuildsPreambles = false;
  std::set<std::pair<std::string, bool>> Parsed; ///< Each file, and whether as its host pass.

  ProjectHeaders Headers;
  Partners Names;
  PreludeCache Preludes;
  Inputs Read;
};

} // namespace cudalint
