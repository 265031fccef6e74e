// The linted script, and the modules and sources that it reads, each read once.
#pragma once

#include "analyzer/python/Script.h"

#include <functional>
#include <map>

namespace cudalint::python {

/// The bytes of a file, or nothing if there is no such file.
using FileSource = std::function<std::optional<std::string>(const std::string &)>;

class Project {
public:
  Project(std::unique_ptr<Script> Linted, FileSource Read);

  const Script &operator[](std::uint16_t File) const { return *Scripts[File]; }
  Location locate(const Origin &From) const {
    return (*this)[From.File].locate(From.Begin, From.End);
  }
  const FileSource &source() const { return Read; }

  /// The number of the script at \p Path, which may be relative to the linted one.
  std::optional<std::uint16_t> open(llvm::StringRef Path);
  /// The module that `import` finds in the file \p Importer, if it is one of the project's. \p Name
  /// may begin with dots.
  std::optional<std::uint16_t> findModule(llvm::StringRef Name, std::uint16_t Importer);

private:
  std::optional<std::uint16_t> searchModule(llvm::StringRef Name, std::uint16_t Importer);

  FileSource Read;
  std::vector<std::unique_ptr<Script>> Scripts;
  std::map<std::string, std::optional<std::uint16_t>> Numbers;
  std::map<std::pair<std::string, std::uint16_t>, std::optional<std::uint16_t>> Modules;
};

} // namespace cudalint::python
