#include "analyzer/gpu/Access.h"

#include <algorithm>
#include <bit>
#include <span>

namespace cudalint::gpu {
namespace {

constexpr unsigned LinesPerLookup = 4;
constexpr double WastefulRatio = 1.9;
constexpr double WastefulSectors = 2.6;

/// The aligned units of memory that some lanes touch.
class Units {
public:
  /// The size of a unit is a power of two, as is that of an access.
  Units(const Access &A, LaneMask Lanes, unsigned UnitBytes) {
    const unsigned Shift = std::countr_zero(UnitBytes);
    const unsigned Each = std::max(A.Bytes >> Shift, 1U);
    // The hardware faults on a misaligned access, so one lane never straddles a sector.
    for (const unsigned Lane : lanesOf(Lanes))
      for (unsigned Part = 0; Part < Each; ++Part)
        Items[Size++] = ((A.Addresses[Lane] & ~std::uint64_t{A.Bytes - 1}) >> Shift) + Part;
  }

  std::span<const std::uint64_t> all() const { return {Items.data(), Size}; }

  std::span<const std::uint64_t> distinct() {
    const std::span Used(Items.data(), Size);
    if (!std::ranges::is_sorted(Used))
      std::ranges::sort(Used);
    Size -= std::ranges::unique(Used).size();
    return all();
  }

private:
  std::array<std::uint64_t, std::size_t{WarpSize} * WidestAccess / BankBytes> Items;
  std::size_t Size = 0;
};

Cost withIdeal(const Access &A, unsigned Actual, unsigned BytesPerUnit) {
  const unsigned Needed = (laneCount(A.Active) * A.Bytes + BytesPerUnit - 1) / BytesPerUnit;
  return {Actual, std::min(Actual, Needed)};
}

/// The most words that these lanes want from one bank. Atomics do not broadcast.
unsigned busiestBank(const Access &A, LaneMask Lanes) {
  Units Words(A, Lanes & A.Active, BankBytes);
  std::array<unsigned, BankCount> Load{};
  for (const std::uint64_t Word : A.Op == Operation::Atomic ? Words.all() : Words.distinct())
    ++Load[Word % BankCount];
  return std::ranges::max(Load);
}

bool sharesAddressWithPartner(const Access &A, unsigned Distance) {
  for (const unsigned Lane : lanesOf(A.Active))
    if (hasLane(A.Active, Lane ^ Distance) && A.Addresses[Lane] != A.Addresses[Lane ^ Distance])
      return false;
  return true;
}

/// The lanes that can store together go as one load, which takes the passes of its own conflicts.
unsigned cachedCopyPasses(const Access &To, const Access &From, LaneMask Left) {
  unsigned Passes = 0;
  while (Left != 0) {
    std::array<std::uint64_t, BankCount> Served{};
    for (const unsigned Lane : lanesOf(Left))
      Served[bankOf(To.Addresses[Lane])] = To.Addresses[Lane];
    LaneMask Together = 0;
    for (const unsigned Lane : lanesOf(Left))
      Together |= Served[bankOf(To.Addresses[Lane])] == To.Addresses[Lane] ? laneBit(Lane) : 0;
    Passes += busiestBank(From, Together);
    Left &= ~Together;
  }
  return Passes;
}

/// A pass takes pieces of one line to one row of the banks. It can exchange them by one XOR of
/// their places, or rotate their sectors by one amount.
unsigned uncachedCopyPasses(const Access &To, const Access &From, LaneMask Left) {
  const auto LinesOf = [&](unsigned Lane) {
    return std::pair(To.Addresses[Lane] / LineBytes, From.Addresses[Lane] / LineBytes);
  };
  unsigned Passes = 0;
  while (Left != 0) {
    const auto Lines = LinesOf(firstLane(Left));
    unsigned Exchanges = 0, Rotations = 0;
    for (const unsigned Lane : lanesOf(Left)) {
      if (LinesOf(Lane) != Lines)
        continue;
      const unsigned Target = To.Addresses[Lane] % LineBytes / WidestAccess;
      const unsigned Source = From.Addresses[Lane] % LineBytes / WidestAccess;
      Exchanges |= 1U << (Target ^ Source);
      Rotations |= 1U << ((Target / 2 - Source / 2) % 4 * 2 + (Target ^ Source) % 2);
      Left &= ~laneBit(Lane);
    }
    Passes += std::min(std::popcount(Exchanges), std::popcount(Rotations));
  }
  return Passes;
}

} // namespace

Cost sectors(const Access &A) {
  return withIdeal(A, Units(A, A.Active, SectorBytes).distinct().size(), SectorBytes);
}

unsigned bursts(const Access &A) { return Units(A, A.Active, BurstBytes).distinct().size(); }

unsigned lines(const Access &A) { return Units(A, A.Active, LineBytes).distinct().size(); }

unsigned mostSharers(const Access &A) {
  const Units Words(A, A.Active, A.Bytes);
  unsigned Most = 0;
  for (const std::uint64_t Word : Words.all())
    Most = std::max<unsigned>(Most, std::ranges::count(Words.all(), Word));
  return Most;
}

unsigned cachePasses(const Access &A) {
  const unsigned Lines = lines(A);
  return Lines == 1 ? 1
                    : std::max((Lines + LinesPerLookup - 1) / LinesPerLookup, wavefronts(A).Actual);
}

Cost wavefronts(const Access &A) {
  const unsigned GroupSize = WarpSize * BankBytes / std::max(A.Bytes, BankBytes);
  const auto Group = [&](unsigned First) { return firstLanes(GroupSize) << First; };
  if (GroupSize == WarpSize)
    return withIdeal(A, busiestBank(A, AllLanes), BankCount * BankBytes);

  // A wide load whose lanes pair up moves half the data, so two groups can share a wavefront.
  const bool Paired =
      A.Op == Operation::Load && (sharesAddressWithPartner(A, 1) || sharesAddressWithPartner(A, 2));
  unsigned Total = 0;
  for (unsigned First = 0; First < WarpSize; First += 2 * GroupSize) {
    const LaneMask Low = Group(First);
    const LaneMask High = Group(First + GroupSize);
    Total +=
        Paired && busiestBank(A, Low | High) == 1 ? 1 : busiestBank(A, Low) + busiestBank(A, High);
  }
  return withIdeal(A, Total, BankCount * BankBytes);
}

Cost copyWavefronts(const Access &To, const Access &From, bool IsCached) {
  const unsigned GroupSize = WarpSize * BankBytes / To.Bytes;
  unsigned Total = 0;
  for (unsigned First = 0; First < WarpSize; First += GroupSize)
    Total += (IsCached ? cachedCopyPasses : uncachedCopyPasses)(
        To, From, To.Active & (firstLanes(GroupSize) << First));
  return withIdeal(To, Total, BankCount * BankBytes);
}

bool wastesSectors(double Actual, double Ideal) {
  return wastesWavefronts(Actual, Ideal) && Actual - Ideal >= WastefulSectors;
}

bool wastesWavefronts(double Actual, double Ideal) {
  return Ideal > 0 && Actual >= WastefulRatio * Ideal;
}

} // namespace cudalint::gpu
