// The warp and the block shapes that it is cut from.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace cudalint::gpu {

inline constexpr unsigned WarpSize = 32;
inline constexpr unsigned MaxBlockThreads = 1024;

/// Bit N stands for lane N.
using LaneMask = std::uint32_t;
inline constexpr LaneMask AllLanes = ~LaneMask{0};

constexpr LaneMask laneBit(unsigned Lane) { return LaneMask{1} << Lane; }
constexpr bool hasLane(LaneMask Mask, unsigned Lane) { return (Mask & laneBit(Lane)) != 0; }
constexpr unsigned laneCount(LaneMask Mask) { return std::popcount(Mask); }
constexpr LaneMask firstLanes(unsigned Count) {
  return Count >= WarpSize ? AllLanes : laneBit(Count) - 1;
}
/// The lowest lane of \p Mask, or 0 if it has none.
constexpr unsigned firstLane(LaneMask Mask) { return std::countr_zero(Mask) % WarpSize; }

/// Iterates over the lanes of a mask: `for (unsigned Lane : lanesOf(Mask))`.
class LaneRange {
public:
  constexpr explicit LaneRange(LaneMask Mask) : Left(Mask) {}
  constexpr LaneRange begin() const { return *this; }
  static constexpr LaneRange end() { return LaneRange(0); }
  constexpr unsigned operator*() const { return firstLane(Left); }
  constexpr void operator++() { Left &= Left - 1; }
  constexpr bool operator==(const LaneRange &) const = default;

private:
  LaneMask Left;
};
constexpr LaneRange lanesOf(LaneMask Mask) { return LaneRange(Mask); }

struct Dim3 {
  unsigned X = 1, Y = 1, Z = 1;

  constexpr std::uint64_t volume() const { return std::uint64_t{X} * Y * Z; }
  constexpr unsigned operator[](unsigned Axis) const { return Axis == 0 ? X : Axis == 1 ? Y : Z; }
  constexpr bool operator==(const Dim3 &) const = default;

  /// The position of the thread with this rank. Threads fill x first, then y, then z.
  constexpr Dim3 position(unsigned Rank) const { return {Rank % X, Rank / X % Y, Rank / X / Y}; }

  /// "256", "32×8" or "7×7×2".
  std::string str() const {
    std::string Text = std::to_string(X);
    if (Y != 1 || Z != 1)
      Text += "×" + std::to_string(Y);
    if (Z != 1)
      Text += "×" + std::to_string(Z);
    return Text;
  }
};

constexpr bool isLaunchable(Dim3 Block) {
  return Block.X <= MaxBlockThreads && Block.Y <= MaxBlockThreads && Block.Z <= MaxBlockThreads &&
         Block.volume() > 0 && Block.volume() <= MaxBlockThreads;
}

constexpr unsigned warpsIn(Dim3 Block) {
  return static_cast<unsigned>((Block.volume() + WarpSize - 1) / WarpSize);
}

} // namespace cudalint::gpu
