// The one table of the library functions whose effect is known without their bodies.
#pragma once

#include "analyzer/lower/Ast.h"

namespace cudalint::lower {

/// Effect::None for a function that is not in the table, and for the project's own.
ir::Intrinsic findIntrinsic(Ast &Code, const clang::FunctionDecl *Function);

} // namespace cudalint::lower
