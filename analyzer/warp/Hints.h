// Reads what a user states above a kernel: `// cuda-lint: assume blockDim=32x8 stride=1`.
#pragma once

#include "analyzer/warp/Launch.h"
#include "analyzer/warp/Program.h"

namespace cudalint::warp {

struct Hints {
  std::optional<gpu::Dim3> Block;
  /// For each parameter that has a stated value: its position, and that value.
  std::vector<std::pair<unsigned, ContentsRef>> Arguments;

  /// Fills in what \p Start does not know. What the source shows stands.
  void applyTo(Launch &Start) const;
};

/// The names and the values in what follows `cuda-lint:`.
llvm::Expected<std::vector<std::pair<llvm::StringRef, llvm::StringRef>>>
splitHint(llvm::StringRef Line);

llvm::Expected<Hints> readHints(Program &Code, const clang::FunctionDecl *Kernel);

} // namespace cudalint::warp
