// Finds the kernels in text that is not parsed.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cudalint {

struct WrittenKernel {
  unsigned Offset; ///< Of its `__global__`.
  std::string Name;
};

/// The definitions, other than those in comments, strings, directives and `#if 0`.
std::vector<WrittenKernel> scanForKernels(llvm::StringRef Text);

} // namespace cudalint
