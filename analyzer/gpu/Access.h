// What one warp's memory instruction costs, in the units that Nsight Compute counts.
#pragma once

#include "analyzer/gpu/Warp.h"

#include <array>
#include <cstdint>

namespace cudalint::gpu {

inline constexpr unsigned SectorBytes = 32;
inline constexpr unsigned BurstBytes = 64; ///< The least that device memory moves.
inline constexpr unsigned LineBytes = 128;
inline constexpr unsigned BankCount = 32;
inline constexpr unsigned BankBytes = 4;
inline constexpr unsigned WidestAccess = 16;

enum class Operation : std::uint8_t { Load, Store, Atomic, MatrixLoad };

struct Access {
  Operation Op = Operation::Load;
  unsigned Bytes = 4; ///< Per lane: 1, 2, 4, 8 or 16.
  LaneMask Active = 0;
  std::array<std::uint64_t, WarpSize> Addresses{};
};

struct Cost {
  unsigned Actual = 0;
  unsigned Ideal = 0;
};

/// The distinct 32-byte sectors of global memory that the active lanes touch.
Cost sectors(const Access &A);

/// The same in bursts of 64 bytes, and in lines of 128.
unsigned bursts(const Access &A);
unsigned lines(const Access &A);

/// The most lanes that have one address.
unsigned mostSharers(const Access &A);

/// An estimate of the cycles that L1 takes over a global access. It looks up four lines at a time,
/// and its data lies in the same banks as shared memory.
unsigned cachePasses(const Access &A);

/// The passes through the 32 banks that a shared-memory access takes.
Cost wavefronts(const Access &A);

/// The same for the store of a `cp.async`. With `.ca` its load \p From goes through the banks of
/// L1, and with `.cg` it arrives from L2 line by line.
Cost copyWavefronts(const Access &To, const Access &From, bool IsCached);

constexpr unsigned bankOf(std::uint64_t Address) { return Address / BankBytes % BankCount; }

/// Whether a mean number of sectors per request is worth a finding. A contiguous access that is
/// merely misaligned is not.
bool wastesSectors(double Actual, double Ideal);

/// Whether a mean number of wavefronts per request is worth a finding.
bool wastesWavefronts(double Actual, double Ideal);

} // namespace cudalint::gpu
