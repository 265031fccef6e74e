// A place in the source.
#pragma once

#include <compare>
#include <string>

namespace cudalint {

/// A range of source text. Lines and columns count from 1, columns in code points, and the end is
/// exclusive.
struct Location {
  std::string File;
  unsigned Line = 0, Column = 0;
  unsigned EndLine = 0, EndColumn = 0;
  unsigned Offset = 0, EndOffset = 0; ///< In bytes from the start of the file.

  auto operator<=>(const Location &) const = default;
};

} // namespace cudalint
