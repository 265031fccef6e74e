// How many blocks a multiprocessor holds at once, and what keeps it from holding more.
#pragma once

#include "analyzer/gpu/Architecture.h"

namespace cudalint::gpu {

/// What one block takes.
struct Demand {
  unsigned Threads = 0;
  std::uint64_t SharedBytes = 0;
  unsigned Registers = 0; ///< For each thread, or 0 if that is not known.
};

enum class Limiter : std::uint8_t { BlockSize, SharedMemory, Registers };

struct Occupancy {
  unsigned Blocks = 0;
  unsigned Warps = 0;
  Limiter Cause = Limiter::BlockSize;
};

Occupancy occupancy(const Architecture &Arch, const Demand &Block);

} // namespace cudalint::gpu
