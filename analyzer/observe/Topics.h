// The kinds of fact. A rule names those that it reads, and only their observers are run.
#pragma once

#include <cstdint>

namespace cudalint::observe {

using Topics = std::uint16_t;

namespace topic {
inline constexpr Topics Traffic = 1, Divergence = 2, LocalArrays = 4, Constants = 8, Reloads = 16,
                        Doubles = 32, Addresses = 64, Barriers = 128, Masks = 256, Races = 512,
                        Overflow = 1024, Launches = 2048, Host = 4096;
inline constexpr Topics Faults = Addresses | Barriers | Masks | Races;
inline constexpr Topics All = 8191;
} // namespace topic

} // namespace cudalint::observe
