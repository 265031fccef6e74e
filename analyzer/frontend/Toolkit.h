// Finds the CUDA Toolkit whose headers the sources are parsed with.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace cudalint {

struct Toolkit {
  std::string Root;
  std::string IncludeDir;
};

/// The toolkit at \p Chosen; or, if that is empty, the first one named by the environment, by
/// `nvcc` on the PATH, by a usual place of installation or by this program's build.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Chosen);

/// The nvcc of \p Cuda, or else the one on the PATH.
llvm::Expected<std::string> findNvcc(const Toolkit &Cuda);

} // namespace cudalint
