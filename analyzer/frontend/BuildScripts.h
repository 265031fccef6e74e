// Finds a file's macros and include folders where there is no compilation database.
#pragma once

#include "analyzer/frontend/Makefile.h"

namespace cudalint {

class BuildScripts {
public:
  /// From the nearest Makefile or `setup.py` above \p File that compiles CUDA, within its checkout.
  BuildFlags flagsFor(const std::string &File);

private:
  struct Scripts {
    std::optional<Makefile> Make;
    std::vector<std::string> SetupFlags;
  };
  const Scripts &scriptsIn(const std::string &Folder);

  std::map<std::string, Scripts> ByFolder;
};

} // namespace cudalint
