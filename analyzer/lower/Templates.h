// Instantiates a kernel template that the file never uses, with plausible arguments.
#pragma once

#include "analyzer/lower/Ast.h"

namespace cudalint::lower {

/// One instance for each scenario, as far as they compile: sizes of 32, sizes of 16, and 1 for each
/// number that need not be a size. Empty if no choice of arguments compiles.
std::vector<const clang::FunctionDecl *>
instantiatePlausibly(Ast &Code, clang::FunctionTemplateDecl *Template);

} // namespace cudalint::lower
