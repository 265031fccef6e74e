// Makes the instances of a kernel template that its file does not: stated ones, or plausible ones.
#pragma once

#include "analyzer/lower/Hints.h"

namespace cudalint::lower {

struct Instantiation {
  std::vector<const clang::FunctionDecl *> Instances; ///< None if no arguments compile.
  bool IsGuessed = false;
};

/// Guesses the arguments that are not \p Stated, in several ways. Fails if a stated one is bad.
llvm::Expected<Instantiation> instantiatePlausibly(Ast &Code, clang::FunctionTemplateDecl *Template,
                                                   const StatedArguments &Stated);

} // namespace cudalint::lower
