// Finds a header by its name in the project, for sources that come with no include paths.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cudalint {

class ProjectHeaders {
public:
  /// The file in \p Source's project whose path ends in \p Name and lies nearest to \p Source.
  std::optional<std::string> find(llvm::StringRef Name, llvm::StringRef Source);

  /// The `.cu` file nearest to \p Header whose text includes it, directly or through other headers.
  std::optional<std::string> findIncluder(const std::string &Header,
                                          llvm::function_ref<bool(llvm::StringRef)> IsExcluded);

  /// Lists \p Source's project now, so that workers forked later need not each do it.
  void prepare(llvm::StringRef Source) { indexFor(Source); }

private:
  using PathsByFileName = llvm::StringMap<std::vector<std::string>>;

  const PathsByFileName &indexFor(llvm::StringRef Source);

  std::map<std::string, PathsByFileName> ByRoot;
};

} // namespace cudalint
