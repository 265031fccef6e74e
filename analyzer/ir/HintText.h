// The syntax in which a user states something about a kernel: `assume blockDim=32x8 stride=1`.
#pragma once

#include "analyzer/gpu/Warp.h"

#include <llvm/Support/Error.h>

#include <optional>
#include <vector>

namespace cudalint::ir {

/// From "256" or "32x8". Nothing if no GPU would launch it.
std::optional<gpu::Dim3> parseBlock(llvm::StringRef Text);

/// The names and the values in "assume NAME=VALUE ...".
llvm::Expected<std::vector<std::pair<llvm::StringRef, llvm::StringRef>>>
splitHint(llvm::StringRef Line);

} // namespace cudalint::ir
