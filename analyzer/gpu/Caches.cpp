#include "analyzer/gpu/Caches.h"

#include <algorithm>
#include <cmath>

namespace cudalint::gpu {
namespace {

/// What L1 has besides the most that it can give to shared memory.
constexpr double LeastL1Bytes = 28 << 10;
/// Each half of a large L2 keeps a copy of what its multiprocessors read from the other.
constexpr double UsableL2 = 0.6;
/// Of that, the part that may wait to be written back, as Nsight Compute's counts show.
constexpr double DirtyL2 = 0.5;

double missShare(double Bytes, double Capacity) {
  return std::clamp(Bytes / Capacity - 1, 0.0, 1.0);
}

} // namespace

CacheRoom::CacheRoom(const Card &Gpu, const Workload &Load)
    : Wave(std::min(Load.Blocks, waveOf(Gpu, Load.Block))),
      Resident(std::ceil(Wave / Gpu.Multiprocessors)),
      L1Bytes(LeastL1Bytes +
              std::max(0.0, (Gpu.Arch.SharedKiB << 10) -
                                Resident * static_cast<double>(Load.Block.SharedBytes))),
      L2Bytes(UsableL2 * Gpu.L2MiB * (1 << 20)) {}

double CacheRoom::pastL1(double Bytes) const { return missShare(Bytes, L1Bytes); }

double CacheRoom::pastL2(double Bytes) const { return missShare(Bytes, L2Bytes); }

double CacheRoom::writtenBack(double Bytes) const {
  return 1 - DirtyL2 * L2Bytes / std::max(Bytes, DirtyL2 * L2Bytes);
}

} // namespace cudalint::gpu
