// Finds the CUDA Toolkit whose headers the sources are parsed with.
#pragma once

#include "analyzer/gpu/Architecture.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

struct Toolkit {
  std::string Root;
  std::string IncludeDir;

  /// Whether our own declarations stand in for one.
  bool isBuiltIn() const { return Root.empty(); }
};

/// The toolkit whose headers are in \p Root/include or the like, if they are.
std::optional<Toolkit> toolkitAt(const std::string &Root);

/// The toolkit at \p Chosen; or, if that is empty, the first one named by the environment, by
/// `nvcc` on the PATH, by a usual place of installation or by this program's build. The built-in
/// one is the last resort, and is called "none".
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Chosen);

/// What the nvcc of \p Cuda compiles for when it is not told.
gpu::Architecture defaultArchOf(const Toolkit &Cuda);

/// The nvcc of \p Cuda, or else the one on the PATH.
llvm::Expected<std::string> findNvcc(const Toolkit &Cuda);

} // namespace cudalint
