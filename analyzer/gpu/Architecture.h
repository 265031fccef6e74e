// The table of GPU architectures that `--arch` accepts.
#pragma once

#include "analyzer/gpu/Warp.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cudalint::gpu {

struct Architecture {
  std::string Name = "sm_90"; ///< As nvcc spells it, with any feature suffix.
  unsigned Number = 90;
  // What one multiprocessor holds.
  unsigned SharedKiB = 228;
  unsigned Warps = 64;
  unsigned Blocks = 32;
};

/// All of them, from the oldest on, with no suffix.
std::vector<Architecture> architectures();

/// Accepts "sm_86", "sm_90a", "compute_86" and "86".
std::optional<Architecture> findArchitecture(std::string_view Name);

inline constexpr unsigned MaxStaticSharedBytes = 48 << 10;

/// How many blocks a multiprocessor holds at once, if registers are no limit.
unsigned residentBlocks(const Architecture &Arch, Dim3 Block, std::uint64_t SharedBytes);

/// "sm_50, sm_52, …", for error messages.
std::string architectureNames();

} // namespace cudalint::gpu
