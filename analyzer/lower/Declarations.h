// Finds the functions and the launches in the project's part of a translation unit.
#pragma once

#include "analyzer/lower/Ast.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::lower {

/// In the order of the source. Of vendored code, only what leads from the project's to a kernel.
struct Declarations {
  /// The definitions, with templates and their instances.
  std::vector<const clang::FunctionDecl *> Functions;
  /// With those in templates, and each with the function that it stands in.
  llvm::MapVector<const clang::Expr *, const clang::FunctionDecl *> LaunchCalls;
  /// The same for the calls of host functions that lead to a launch.
  llvm::MapVector<const clang::CallExpr *, const clang::FunctionDecl *> LauncherCalls;
  /// The first declarations of the project's functions that the definitions refer to.
  llvm::SetVector<const clang::FunctionDecl *> Named;
};

Declarations findDeclarations(Ast &Code);

/// Whether \p Function is host code of the project that leads to a launch.
bool isLauncher(Ast &Code, const clang::FunctionDecl *Function);

} // namespace cudalint::lower
