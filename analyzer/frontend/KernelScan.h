// Finds the kernels, and the uses of a function, in text that is not parsed.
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

struct NameUse {
  bool IsDefined = false;
  bool IsUsed = false; ///< Other than in a declaration.
};

/// A guess from the tokens around each place that has \p Name, which only a parse can confirm.
NameUse scanForName(const std::string &Text, llvm::StringRef Name);

} // namespace cudalint
