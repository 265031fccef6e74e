// Reads from a Makefile's text the command that it has for a CUDA source. Nothing is run.
#pragma once

#include "analyzer/frontend/BuildFlags.h"

#include <map>

namespace cudalint {

class Makefile {
public:
  /// \p Read gives the files that it includes.
  Makefile(llvm::StringRef Text, std::string Folder, FileReader Read);

  /// The words of the first recipe that runs nvcc and names \p File, or else of one that may be for
  /// any `.cu` file. A word that only running something would tell is left out.
  std::vector<std::string> commandFor(llvm::StringRef File) const;

private:
  struct Recipe {
    std::string Rule, Command;
  };
  enum class Arm : std::uint8_t { Taken, Awaited, Passed };

  void read(llvm::StringRef Text, FileReader Read, unsigned Depth);
  bool readConditional(llvm::StringRef Line);
  Arm test(llvm::StringRef Directive, llvm::StringRef Rest) const;
  bool readAssignment(llvm::StringRef Line);
  std::string expand(llvm::StringRef Text) const;
  std::string expand(llvm::StringRef Text, unsigned &Budget) const;

  std::string Folder;
  std::map<std::string, std::string, std::less<>> Variables;
  std::vector<Arm> Conditionals;
  std::vector<Recipe> Recipes;
};

} // namespace cudalint
