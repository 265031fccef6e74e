// A .cuda-lint.yaml. docs/configuration.md has the format.
#pragma once

#include "analyzer/config/Preferences.h"
#include "analyzer/frontend/PathPatterns.h"

namespace cudalint {

struct Configuration {
  static constexpr const char *FileName = ".cuda-lint.yaml";

  /// \p Path is canonical. An error names its line.
  static llvm::Expected<Configuration> parse(llvm::StringRef Text, llvm::StringRef Path,
                                             llvm::ArrayRef<Rule> Rules);

  /// \p File must lie below Folder.
  Preferences preferencesFor(llvm::StringRef File) const;
  bool excludes(llvm::StringRef File) const;

  std::string Folder;
  Preferences Common;
  PathPatterns Excludes;
  std::vector<std::pair<PathPatterns, Preferences>> Overrides;
};

} // namespace cudalint
