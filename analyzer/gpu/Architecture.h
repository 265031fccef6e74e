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

// The limits that all of them share.
inline constexpr Dim3 MaxBlock{MaxBlockThreads, MaxBlockThreads, 64};
inline constexpr Dim3 MaxGrid{(1U << 31) - 1, 65'535, 65'535};
inline constexpr unsigned MaxStaticSharedBytes = 48 << 10;
inline constexpr unsigned MaxConstantBytes = 64 << 10;
inline constexpr unsigned RegisterFile = 64 << 10; ///< Of a multiprocessor.
/// What a block may opt in to on the most generous of them.
inline constexpr unsigned MaxSharedBytes = 227 << 10;
/// The blocks of a cluster that all with clusters allow, and that one may opt in to on some.
inline constexpr unsigned PortableClusterBlocks = 8, MaxClusterBlocks = 16;

/// Of one kernel together, since CUDA 12.1.
inline unsigned maxParameterBytes(const Architecture &Arch) {
  return Arch.Number >= 70 ? 32'764 : 4096;
}

/// Whether doubles run at half the rate of floats, rather than at a thirty-second or less.
bool hasFastDoubles(const Architecture &Arch);

/// "sm_50, sm_52, …", for error messages.
std::string architectureNames();

} // namespace cudalint::gpu
