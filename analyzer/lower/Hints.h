// Reads what a user states above a kernel: `// cuda-lint: assume blockDim=32x8 stride=1`.
#pragma once

#include "analyzer/ir/Inventory.h"
#include "analyzer/lower/Ast.h"

namespace cudalint::lower {

/// The names and the values in what follows `cuda-lint:`.
llvm::Expected<std::vector<std::pair<llvm::StringRef, llvm::StringRef>>>
splitHint(llvm::StringRef Line);

llvm::Expected<ir::Hints> readHints(Ast &Code, const clang::FunctionDecl *Kernel);

} // namespace cudalint::lower
