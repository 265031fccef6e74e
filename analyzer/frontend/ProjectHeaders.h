// Finds a header by its name in the project, for sources that come with no include paths.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

/// The names that stand in `#include` lines, whatever `#if` makes of them.
std::vector<std::string> includedNames(llvm::StringRef Bytes);

class ProjectHeaders {
public:
  /// The file in \p Source's project whose path ends in \p Name and lies nearest to \p Source.
  /// As on Windows, backslashes part folders, and another letter case will do if no file has this.
  std::optional<std::string> find(llvm::StringRef Name, llvm::StringRef Source) {
    return find(projectOf(Source), Name, Source);
  }

  /// The `.cu` files whose text includes \p Header, directly or through others, the nearest first.
  std::vector<std::string> findIncluders(const std::string &Header);

  /// The `.cu` and `.cuh` files of \p Source's project.
  const std::vector<std::string> &cudaFilesAround(llvm::StringRef Source) {
    return projectOf(Source).CudaFiles;
  }

  /// Lists \p Source's project now, so that workers forked later need not each do it.
  void prepare(llvm::StringRef Source) { projectOf(Source); }

private:
  struct Project {
    llvm::StringMap<std::vector<std::string>> Files; ///< By their names in lower case.
    std::vector<std::string> CudaFiles;
    /// The files that include each header directly, once that was asked.
    std::optional<std::map<std::string, std::vector<std::string>>> Includers;
  };

  Project &projectOf(llvm::StringRef Source);
  static std::optional<std::string> find(const Project &Within, llvm::StringRef Written,
                                         llvm::StringRef Source);
  static void readIncludes(Project &Within);

  std::map<std::string, Project> ByRoot;
};

} // namespace cudalint
