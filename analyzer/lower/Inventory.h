// Finds the kernels and the launches in the project's part of a translation unit.
#pragma once

#include "analyzer/ir/Inventory.h"
#include "analyzer/lower/Lowering.h"

namespace cudalint::lower {

/// Everything is in the order of the source.
struct Inventory : ir::Inventory {
  /// The project's definitions, with templates and their instances.
  std::vector<const clang::FunctionDecl *> Functions;
  /// With those in templates.
  std::vector<const clang::Expr *> LaunchCalls;
};

/// Makes instances of the kernel templates that the file never uses.
Inventory takeInventory(Lowering &Module);

} // namespace cudalint::lower
