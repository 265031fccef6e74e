// How a finding or a launch can be measured while the program runs.
#pragma once

#include <string>
#include <vector>

namespace cudalint {

/// Text to put around a range of a file's bytes. In it, ProbeNumber stands for the probe's number.
struct Wrap {
  std::string File;
  unsigned Begin = 0, End = 0;
  std::string Before, After;
};
inline constexpr char ProbeNumber = '#';

struct Probe {
  /// One of the kinds that docs/verification.md lists.
  std::string Kind = "none";
  std::string Obstacle; ///< Why the kind is "none". Nothing if its rule has no probe.
  std::vector<Wrap> Wraps;
};

} // namespace cudalint
