// Finds the GPU and the compiler.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace cudalint::verify {

/// There is no driver, no GPU or no nvcc.
struct MissingEquipment : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Gpu {
  std::string Name;
  std::string Arch; ///< Such as "sm_90".
};

/// The first GPU, as the driver describes it.
Gpu findGpu();

/// In \p Toolkit if that is given; else on the PATH or in a usual place.
std::filesystem::path findNvcc(const std::string &Toolkit);

} // namespace cudalint::verify
