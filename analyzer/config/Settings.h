// Works out the options of each file: its build's flags, its configuration, then the command line.
#pragma once

#include "analyzer/config/Configuration.h"
#include "analyzer/config/RunOptions.h"
#include "analyzer/frontend/BuildScripts.h"
#include "analyzer/frontend/CompileDatabase.h"

#include <set>

namespace cudalint {

/// All paths are canonical.
class Settings {
public:
  /// Fails if the database that \p Given names cannot be used.
  static llvm::Expected<Settings> create(const RunOptions &Given);

  /// Its Rules are those that run. \p Own are flags that the file itself gives in place of a build.
  RunOptions optionsFor(const std::string &File, const BuildFlags *Own = nullptr);
  /// For the flags of a file that is linted, and not of one that is only consulted.
  void warnIfIncomplete(const BuildFlags &Flags);
  Preferences preferencesFor(llvm::StringRef File);
  bool excludes(llvm::StringRef File);
  /// Whether the build names a folder above \p File with `-isystem`.
  bool isSystemHeader(const std::string &File);
  /// Whether the build compiles \p File as CUDA, whatever its name.
  bool isBuiltAsCuda(llvm::StringRef File);

  /// Fails if one of the configurations that were needed so far is bad.
  llvm::Error check() const;

  std::vector<std::string> Warnings;

private:
  explicit Settings(const RunOptions &Given) : Given(&Given) {}

  const CompileDatabase *databaseFor(llvm::StringRef Folder);
  const Configuration *configurationFor(llvm::StringRef Folder);

  const RunOptions *Given;
  std::optional<CompileDatabase> Named;
  BuildScripts Scripts;
  std::map<std::string, std::optional<CompileDatabase>> DatabaseByFolder;
  std::map<std::string, std::optional<Configuration>> ConfigurationByFolder;
  std::map<std::string, gpu::Architecture> DefaultArchByToolkit;
  std::set<std::string> Losses; ///< Those that have had their warning.
  std::string Failure;
};

} // namespace cudalint
