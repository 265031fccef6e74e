// What the linter and the harness both need to know of nvcc.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cudalint::gpu {

/// What ptxas gave a kernel, for each thread.
struct Resources {
  unsigned Registers = 0;
  unsigned StackBytes = 0; ///< With the functions that it calls.
  unsigned SpillStoreBytes = 0, SpillLoadBytes = 0;
};

/// Reads what `-Xptxas -v` prints. The keys are demangled.
std::map<std::string, Resources> parsePtxasLog(const std::string &Log);

/// A name that is not mangled stays as it is.
std::string demangle(const std::string &Name);

/// "scale" from "void ns::scale<float>(float*)".
std::string plainKernelName(std::string_view Signature);

/// nvcc hands its arguments on to a shell, which would read some characters as its own.
inline bool isSafeForNvcc(std::string_view Argument) {
  return Argument.find_first_of("$`\"\\\n") == std::string_view::npos;
}

} // namespace cudalint::gpu
