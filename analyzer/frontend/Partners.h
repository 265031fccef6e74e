// Finds by name the files of a project that launch, call or define a function.
#pragma once

#include "analyzer/finding/Links.h"
#include "analyzer/frontend/ProjectHeaders.h"

namespace cudalint {

class Partners {
public:
  /// The `.cu` files with \p Wanted to \p Name, the nearest to \p Source first. A tree may hold
  /// many programs with the same names, so the search ends in the smallest folder that has one.
  std::vector<std::string> find(ProjectHeaders &Files, Relation Wanted, llvm::StringRef Name,
                                const std::string &Source);

private:
  /// The other CUDA files of a project, by how many folders they share with one, the most first.
  using Rings = std::map<unsigned, std::vector<std::string>, std::greater<>>;

  const Rings &ringsAround(ProjectHeaders &Files, const std::string &Source);
  const std::string &textOf(const std::string &File);
  bool includes(const std::string &File, llvm::StringRef Source);

  std::map<std::string, std::string> Texts;
  std::pair<std::string, Rings> Last; ///< A file asks for all its names in a row.
};

} // namespace cudalint
