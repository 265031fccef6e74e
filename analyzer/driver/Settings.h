// Works out the options of each file, from its build's flags and the command line.
#pragma once

#include "analyzer/driver/RunOptions.h"
#include "analyzer/frontend/CompileDatabase.h"

namespace cudalint {

class Settings {
public:
  /// Fails if the database that \p Given names cannot be used.
  static llvm::Expected<Settings> create(const RunOptions &Given);

  RunOptions optionsFor(const std::string &File);
  /// Whether the build compiles \p File as CUDA, whatever its name.
  bool isBuiltAsCuda(llvm::StringRef File);

  std::vector<std::string> Warnings;

private:
  explicit Settings(const RunOptions &Given) : Given(&Given) {}

  const CompileDatabase *databaseFor(llvm::StringRef Folder);

  const RunOptions *Given;
  std::shared_ptr<const CompileDatabase> Named;
  std::map<std::string, std::shared_ptr<const CompileDatabase>> DatabaseByFolder;
};

} // namespace cudalint
