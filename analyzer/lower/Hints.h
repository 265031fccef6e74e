// Reads what a user states about a kernel, in a comment above it or in the configuration.
#pragma once

#include "analyzer/ir/Inventory.h"
#include "analyzer/lower/Ast.h"

namespace cudalint::lower {

/// The name of a kernel, and a line such as "assume blockDim=32x8".
using Assumptions = std::vector<std::pair<std::string, std::string>>;

/// The text of some arguments of a template, by the names of their parameters.
using StatedArguments = std::map<llvm::StringRef, llvm::StringRef>;

llvm::Expected<ir::Hints> readHints(Ast &Code, const clang::FunctionDecl *Kernel,
                                    const Assumptions &Configured);

/// One for each line that names parameters of the template \p Kernel.
std::vector<StatedArguments> statedInstancesOf(Ast &Code, const clang::FunctionDecl *Kernel,
                                               const Assumptions &Configured);

} // namespace cudalint::lower
