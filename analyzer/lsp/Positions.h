// The protocol's positions, which count lines from 0 and characters in UTF-16 units.
#pragma once

#include "analyzer/finding/SourceText.h"
#include "analyzer/output/JsonWriting.h"

namespace cudalint::lsp {

struct Position {
  static Position read(const Json &Written);
  static Position at(const SourceText &Text, std::size_t Offset);

  /// Beyond the end of a line or of \p Text, it is that end.
  std::size_t offsetIn(llvm::StringRef Text) const;
  Json write() const { return {{"line", Line}, {"character", Character}}; }
  auto operator<=>(const Position &) const = default;

  unsigned Line = 0, Character = 0;
};

/// A range in one of the client's documents.
struct Span {
  Json range() const { return {{"start", Start.write()}, {"end", End.write()}}; }

  std::string Uri;
  Position Start, End;
};

} // namespace cudalint::lsp
