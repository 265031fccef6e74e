// A change to the source that mends a finding, as plain data.
#pragma once

#include "analyzer/finding/Location.h"
#include "analyzer/finding/Picture.h"

#include <cstdint>
#include <map>
#include <vector>

namespace cudalint {

struct Edit {
  Location Where; ///< Empty for an insertion.
  std::string Text;
  std::uint64_t FileHash = 0; ///< Of the text that the offsets refer to.

  auto operator<=>(const Edit &) const = default;
};

struct Fix {
  std::string Title;
  /// What could not be proved. A fix is safe if there is nothing.
  std::string Doubt;
  std::vector<Edit> Edits; ///< In order, and not overlapping.
  /// The names whose every use the fix has to know of.
  std::vector<std::string> Names;
  Picture Drawing; ///< Of the finding's site, once it is applied.

  bool isSafe() const { return Doubt.empty(); }
  std::string describe() const { return Title + (isSafe() ? "" : " (unsafe: " + Doubt + ")"); }
  /// The first doubt stands.
  void doubt(std::string Reason) { Doubt = isSafe() ? std::move(Reason) : Doubt; }
};

/// Texts that stand in for files, by canonical path.
using Overlay = std::map<std::string, std::string>;

/// Applies those of \p Edits that are in \p File. They must be in order.
std::string applyEdits(std::string Text, const std::string &File, const std::vector<Edit> &Edits);

/// Where the byte at \p Offset of \p File is after \p Edits.
unsigned offsetAfter(const std::vector<Edit> &Edits, const std::string &File, unsigned Offset);

bool overlap(const Edit &A, const Edit &B);

} // namespace cudalint
