// Describes the kernels and the host code of a translation unit in terms of its module.
#pragma once

#include "analyzer/ir/Inventory.h"
#include "analyzer/lower/Declarations.h"
#include "analyzer/lower/Hints.h"
#include "analyzer/lower/Lowering.h"

namespace cudalint::lower {

struct Inventory : ir::Inventory, Declarations {
  using ir::Inventory::LauncherCalls;
};

/// Makes instances of the kernel templates that the file never uses.
Inventory takeInventory(Lowering &Module, const Assumptions &Configured = {});

ir::HostCode describeHostCode(Lowering &Module, const Declarations &Found);

} // namespace cudalint::lower
