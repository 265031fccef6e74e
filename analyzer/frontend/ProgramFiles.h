// Finds by name the other files of the program that a file belongs to.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

/// It looks at the files that the user has named, and then at the C, C++ and CUDA files beside
/// them.
class ProgramFiles {
public:
  ProgramFiles(const std::string &Home, llvm::ArrayRef<std::string> Named);

  /// Those that call or launch \p Name without a definition of their own.
  std::vector<std::string> usersOf(llvm::StringRef Name) const;
  /// Other than those with a `main`, which belong to another program.
  std::vector<std::string> definersOf(llvm::StringRef Name) const;

private:
  struct Entry {
    std::string Path, Text;
  };
  std::vector<Entry> Files;
};

} // namespace cudalint
