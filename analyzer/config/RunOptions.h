// Everything that decides the result of a run.
#pragma once

#include "analyzer/config/Preferences.h"
#include "analyzer/lint/LintOptions.h"

#include <chrono>
#include <functional>

namespace cudalint {

struct RunOptions : LintOptions {
  bool IsToolkitChosen = false; ///< By the user, so that the build's does not count.
  std::string BuildFolder;      ///< Where the compilation database is, if it is not to be found.
  Preferences Wanted;           ///< On the command line.
  bool TakesIncluders = false;  ///< A named header stands for the files that include it.
  bool ListsLaunches = false;
  bool ListsIr = false;
  bool ListsTimes = false;
  unsigned Jobs = 1;
  std::chrono::seconds FileTimeLimit{300};
  /// Called with how many files are done, and of how many.
  std::function<void(std::size_t, std::size_t)> OnProgress;
};

} // namespace cudalint
