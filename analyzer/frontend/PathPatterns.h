// Lists of path patterns, in the language of .gitignore.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>
#include <vector>

namespace cudalint {

class PathPatterns {
public:
  /// Adds a line of a .gitignore, or each line of a whole one.
  void add(llvm::StringRef Lines);

  /// What the last pattern that matches says: true, or false if it starts with `!`. \p Path is
  /// relative to the folder of the patterns.
  std::optional<bool> verdictOn(llvm::StringRef Path, bool IsFolder) const;
  /// Whether the patterns take in the file \p Path, or a folder above it.
  bool covers(llvm::StringRef Path) const;

private:
  struct Pattern {
    std::vector<std::string> Parts;
    bool IsNegated = false, WantsFolder = false;
  };
  std::vector<Pattern> Patterns;
};

} // namespace cudalint
