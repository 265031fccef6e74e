// The CUDA commands of a compile_commands.json, which is data and never trusted.
#pragma once

#include "analyzer/frontend/BuildFlags.h"

#include <map>

namespace cudalint {

class CompileDatabase {
public:
  /// \p Path is the file or its folder.
  static llvm::Expected<CompileDatabase> load(llvm::StringRef Path);
  /// Relative folders start at \p Base.
  static llvm::Expected<CompileDatabase> parse(llvm::StringRef Text, llvm::StringRef Base,
                                               FileReader Read);
  /// The databases in \p Folder and in its build folders, the likeliest first.
  static std::vector<std::string> candidatesIn(llvm::StringRef Folder);

  /// The flags of \p File, or else those of its nearest neighbour. Null if there are no commands.
  const BuildFlags *flagsFor(const std::string &File) const;

  /// By canonical path. Of several commands for a file, the first.
  std::map<std::string, BuildFlags> Commands;
};

} // namespace cudalint
