// Finds by name the files of a project that launch, call or define a function.
#pragma once

#include "analyzer/frontend/ProjectHeaders.h"

#include <cstdint>

namespace cudalint {

/// What a file does with a name, as far as its text shows.
enum class Relation : std::uint8_t {
  Launches, ///< The kernel, which it neither defines nor includes.
  Includes, ///< The file that asks, and it names the kernel.
  Calls,
  Defines,
};

class Partners {
public:
  /// The `.cu` files with \p Wanted to \p Name, the nearest to \p Source first. A tree may hold
  /// many programs with the same names, so the search ends in the smallest folder that has one.
  std::vector<std::string> find(ProjectHeaders &Files, Relation Wanted, llvm::StringRef Name,
                                const std::string &Source);

private:
  const std::string &textOf(const std::string &File);
  bool includes(const std::string &File, llvm::StringRef Source);

  std::map<std::string, std::string> Texts;
};

} // namespace cudalint
