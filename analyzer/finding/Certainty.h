// How sure a conclusion is. One that rests on several things is as sure as the least sure of them.
#pragma once

#include <algorithm>
#include <cstdint>

namespace cudalint {

enum class Certainty : std::uint8_t {
  Possible, ///< It rests on data, or fails for some plausible value of an unknown: a note.
  Likely,   ///< It holds wherever the code runs, for each plausible value: a warning.
  Certain,  ///< The thread, the path and the address are all known: an error.
};

constexpr Certainty operator&(Certainty A, Certainty B) { return std::min(A, B); }
constexpr Certainty &operator&=(Certainty &A, Certainty B) { return A = A & B; }

/// Certain if \p Holds, and else \p Otherwise.
constexpr Certainty certainIf(bool Holds, Certainty Otherwise = Certainty::Possible) {
  return Holds ? Certainty::Certain : Otherwise;
}

} // namespace cudalint
