// Makes the instances of a kernel template that its file does not: stated ones, or plausible ones.
#pragma once

#include "analyzer/lower/Attempts.h"
#include "analyzer/lower/Hints.h"

namespace cudalint::lower {

struct Instantiation {
  std::vector<const clang::FunctionDecl *> Instances; ///< None if no arguments compile.
  bool IsGuessed = false;
  /// " (file:line: message)", of the error that the last guess was left with. May be empty.
  std::string Obstacle;
};

/// One for a file.
class Instantiator {
public:
  explicit Instantiator(Ast &Code) : Code(Code), Compiler(Code), Values(Code) {}

  /// Guesses the arguments that are not \p Stated, in several ways. Fails if a stated one is bad.
  llvm::Expected<Instantiation> instantiate(clang::FunctionTemplateDecl *Template,
                                            const StatedArguments &Stated);

private:
  class Search;

  Ast &Code;
  Attempts Compiler;
  Candidates Values;
};

} // namespace cudalint::lower
