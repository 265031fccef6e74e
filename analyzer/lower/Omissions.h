// The device code of a file that never gets as far as a run.
#pragma once

#include "analyzer/lower/Inventory.h"

namespace cudalint::lower {

struct Omission {
  clang::SourceLocation Where;
  std::string Kernel; ///< Empty if it has no name, or is none.
  std::string Reason;
  bool IsLoss = false; ///< To a parse error, which makes the file partial.
};

/// Kernels and launches that Clang dropped as broken, kernels that `#if` skipped, and device code
/// that is handed to a library.
std::vector<Omission> findOmissions(Ast &Code, const Inventory &Found);

} // namespace cudalint::lower
