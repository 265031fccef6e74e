// What the 32 lanes did at a finding, for drawing.
#pragma once

#include <cstdint>
#include <map>

namespace cudalint {

struct Picture {
  /// What a lane's number is: an address for Sectors and Banks, an arm, or a count of turns.
  enum class Kind : std::uint8_t { None, Sectors, Banks, Arms, Turns };

  Kind Shows = Kind::None;
  unsigned Bytes = 0;                     ///< Of each lane's access.
  std::map<unsigned, std::int64_t> Lanes; ///< The active ones.
};

} // namespace cudalint
