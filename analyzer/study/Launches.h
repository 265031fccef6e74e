// Which of a kernel's launches are run, and what is supposed where they leave something open.
#pragma once

#include "analyzer/exec/Launch.h"
#include "analyzer/ir/Inventory.h"

namespace cudalint::study {

struct Selection {
  std::vector<exec::Launch> Picked;
  /// The last of a series that goes on past those. It is where a sweep oversteps a bound.
  std::vector<exec::Launch> Late;
  /// One of each site at which a chain of calls, or a block shape, is left out.
  std::vector<const exec::Launch *> Dropped;
};

/// A few launches that differ: the first of each block shape, then the first of each site. Here and
/// below, each takes over the counts of those that it stands for.
Selection pickLaunches(llvm::ArrayRef<const exec::Launch *> All);
/// One for each site, shape and set of arguments.
Selection pickDistinctLaunches(llvm::ArrayRef<const exec::Launch *> All);

/// Makes \p Start fit to run, with the \p Guess th plausible instance and block if it has none.
exec::Launch complete(exec::Launch Start, ir::Source &Source, const ir::Kernel &Kernel,
                      unsigned Guess);

/// Leaves the arguments that rest on stand-ins to be filled in afresh.
exec::Launch withoutStandIns(exec::Launch Start);

} // namespace cudalint::study
