#include "analyzer/gpu/Access.h"

#include <algorithm>
#include <span>

namespace cudalint::gpu {
namespace {

constexpr unsigned LinesPerLookup = 4;
constexpr double WastefulRatio = 1.9;
constexpr double WastefulSectors = 2.6;

/// The aligned units of memory that some lanes touch.
class Units {
public:
  Units(const Access &A, LaneMask Lanes, unsigned UnitBytes) {
    for (const unsigned Lane : lanesOf(Lanes)) {
      // The hardware faults on a misaligned access, so one lane never straddles a sector.
      const std::uint64_t First = A.Addresses[Lane] / A.Bytes * A.Bytes;
      for (std::uint64_t Unit = First / UnitBytes; Unit <= (First + A.Bytes - 1) / UnitBytes;
           ++Unit)
        Items[Size++] = Unit;
    }
  }

  std::span<const std::uint64_t> all() const { return {Items.data(), Size}; }

  std::span<const std::uint64_t> distinct() {
    const std::span Used(Items.data(), Size);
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

} // namespace

Cost sectors(const Access &A) {
  return withIdeal(A, Units(A, A.Active, SectorBytes).distinct().size(), SectorBytes);
}

unsigned cachePasses(const Access &A) {
  const unsigned Lines = Units(A, A.Active, LineBytes).distinct().size();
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

bool wastesSectors(double Actual, double Ideal) {
  return wastesWavefronts(Actual, Ideal) && Actual - Ideal >= WastefulSectors;
}

bool wastesWavefronts(double Actual, double Ideal) {
  return Ideal > 0 && Actual >= WastefulRatio * Ideal;
}

} // namespace cudalint::gpu
