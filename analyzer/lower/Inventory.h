// Describes the kernels and the host code of a translation unit in terms of its module.
#pragma once

#include "analyzer/finding/Links.h"
#include "analyzer/ir/Inventory.h"
#include "analyzer/lower/Declarations.h"
#include "analyzer/lower/Hints.h"
#include "analyzer/lower/Lowering.h"

namespace cudalint::lower {

// NOLINTNEXTLINE(misc-multiple-inheritance): both are plain lists.
struct Inventory : ir::Inventory, Declarations {
  using ir::Inventory::LauncherCalls;
  /// The kernel templates in headers that were passed over, since another file may use them.
  std::vector<TemplateName> Unused;
};

/// Makes instances of the kernel templates that the file itself holds and never uses.
Inventory takeInventory(Lowering &Module, const Assumptions &Configured = {});

/// Has nothing but instances that it makes of the \p Wanted ones.
Inventory takeTemplates(Lowering &Module, llvm::ArrayRef<TemplateName> Wanted,
                        const Assumptions &Configured);

ir::HostCode describeHostCode(Lowering &Module, const Declarations &Found);

} // namespace cudalint::lower
