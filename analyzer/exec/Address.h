// How a pointer is held in a lane's number: a memory space, an object in it, and an offset.
#pragma once

#include <cstdint>

namespace cudalint::exec {

enum class Space : std::uint8_t {
  None,   ///< The null pointer, or a number that was never an address.
  Local,  ///< A variable, parameter or temporary of a running function.
  Static, ///< Host memory, and `__constant__` memory, whose contents are followed.
  Global,
  Shared,
  Function,
};
inline constexpr unsigned SpaceCount = 6;

/// Each object starts in the middle of a range of its own, aligned to any size, so that pointers
/// compare and subtract as plain numbers.
class Address {
public:
  static constexpr unsigned OffsetBits = 40;
  static constexpr unsigned ObjectBits = 19;

  constexpr explicit Address(std::uint64_t Number) : Number(Number) {}
  constexpr Address(Space Where, unsigned Object)
      : Number((((static_cast<std::uint64_t>(Where) << ObjectBits) | Object) << OffsetBits) |
               Middle) {}

  constexpr std::uint64_t bits() const { return Number; }
  constexpr Space space() const {
    const std::uint64_t Tag = Number >> (OffsetBits + ObjectBits);
    return Tag < SpaceCount ? static_cast<Space>(Tag) : Space::None;
  }
  constexpr unsigned object() const { return (Number >> OffsetBits) & ((1U << ObjectBits) - 1); }
  constexpr std::int64_t offset() const {
    return static_cast<std::int64_t>((Number & OffsetMask) - Middle);
  }
  constexpr Address base() const { return Address((Number & ~OffsetMask) | Middle); }
  /// Stays in its object however wild \p Bytes is, since it may come from a stand-in.
  constexpr Address operator+(std::uint64_t Bytes) const {
    return Address((Number & ~OffsetMask) | ((Number + Bytes) & OffsetMask));
  }
  constexpr bool operator==(const Address &) const = default;

private:
  static constexpr std::uint64_t OffsetMask = (std::uint64_t{1} << OffsetBits) - 1;
  static constexpr std::uint64_t Middle = std::uint64_t{1} << (OffsetBits - 1);

  std::uint64_t Number;
};

} // namespace cudalint::exec
