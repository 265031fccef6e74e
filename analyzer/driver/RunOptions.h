// Everything that decides the result of a run.
#pragma once

#include "analyzer/driver/Preferences.h"
#include "analyzer/frontend/ParseOptions.h"

#include <chrono>
#include <functional>

namespace cudalint {

struct RunOptions {
  ParseOptions Parsing;
  bool IsToolkitChosen = false; ///< By the user, so that the build's does not count.
  std::string BuildFolder;      ///< Where the compilation database is, if it is not to be found.
  Preferences Wanted;           ///< On the command line.
  std::vector<Rule> Rules; ///< All that there are, until Settings has chosen those of one file.
  /// The nvcc that is asked for each kernel's real stack frame, or nothing.
  std::string Nvcc;
  bool TakesIncluders = false; ///< A named header stands for the files that include it.
  bool OffersFixes = false;
  bool ListsAccesses = false;
  bool ListsLaunches = false;
  unsigned Jobs = 1;
  std::chrono::seconds FileTimeLimit{300};
  /// Called with how many files are done, and of how many.
  std::function<void(std::size_t, std::size_t)> OnProgress;
};

} // namespace cudalint
