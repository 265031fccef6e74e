// The table of GPU architectures that `--arch` accepts.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudalint::gpu {

struct Architecture {
  std::string Name = "sm_90"; ///< As nvcc spells it, with any feature suffix.
  unsigned Number = 90;
};

/// Accepts "sm_86", "sm_90a", "compute_86" and "86".
std::optional<Architecture> findArchitecture(std::string_view Name);

/// "sm_50, sm_52, …", for error messages.
std::string architectureNames();

} // namespace cudalint::gpu
