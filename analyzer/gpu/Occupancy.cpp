#include "analyzer/gpu/Occupancy.h"

#include <algorithm>

namespace cudalint::gpu {
namespace {

constexpr unsigned RegisterUnit = 256;
constexpr unsigned Schedulers = 4;

constexpr std::uint64_t roundUp(std::uint64_t Count, unsigned Unit) {
  return (Count + Unit - 1) / Unit * Unit;
}

unsigned blocksBySharedMemory(const Architecture &Arch, std::uint64_t Bytes) {
  // From Ampere on, the driver keeps a kibibyte of each block's shared memory for itself.
  const std::uint64_t Taken = Arch.Number >= 80 ? roundUp(Bytes + 1024, 128) : roundUp(Bytes, 256);
  return Arch.SharedKiB * 1024 / std::max<std::uint64_t>(Taken, 1);
}

/// Each scheduler has its own part of the registers, and a warp lives in one part.
unsigned blocksByRegisters(const Architecture &Arch, unsigned Warps, unsigned Registers) {
  const std::uint64_t PerWarp = roundUp(std::uint64_t{Registers} * WarpSize, RegisterUnit);
  const unsigned Parts = Arch.Number == 60 ? 2 : Schedulers;
  const unsigned PerBlock = RegisterFile / (Arch.Number == 53 || Arch.Number == 62 ? 2 : 1);
  return PerWarp * roundUp(Warps, Schedulers) > PerBlock
             ? 0
             : RegisterFile / Parts / PerWarp * Parts / Warps;
}

} // namespace

Occupancy occupancy(const Architecture &Arch, const Demand &Block) {
  const unsigned Warps = std::max(warpsIn({Block.Threads}), 1U);
  Occupancy Result{std::min(Arch.Blocks, Arch.Warps / Warps)};
  const auto Limit = [&](unsigned Blocks, Limiter Cause) {
    if (Blocks < Result.Blocks)
      Result = {Blocks, 0, Cause};
  };
  Limit(blocksBySharedMemory(Arch, Block.SharedBytes), Limiter::SharedMemory);
  if (Block.Registers != 0)
    Limit(blocksByRegisters(Arch, Warps, Block.Registers), Limiter::Registers);
  Result.Warps = Result.Blocks * Warps;
  return Result;
}

} // namespace cudalint::gpu
