// A text with its lines, for going between bytes and places once the AST is gone.
#pragma once

#include "analyzer/finding/Location.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <vector>

namespace cudalint {

/// The part of a file's \p Bytes that is its text: all but a byte-order mark. Like a compiler, it
/// takes any encoding that extends ASCII, so that a fix can keep every other byte.
llvm::Expected<llvm::StringRef> decodeText(llvm::StringRef Bytes);

/// Does not own the text. Lines count from 1, and end at LF, CRLF or CR.
class SourceText {
public:
  explicit SourceText(llvm::StringRef Text);

  unsigned lineCount() const { return Starts.size(); }
  /// Without its end, and empty if there is no such line.
  llvm::StringRef line(unsigned Number) const;
  /// Its offset, or one beyond the end of the text if it comes after the last.
  std::size_t startOf(unsigned Number) const {
    return Number > Starts.size() ? Text.size() + 1 : Starts[std::max(Number, 1U) - 1];
  }
  /// Every line, from the first on.
  auto lines() const {
    return llvm::map_range(llvm::seq_inclusive(1U, lineCount()),
                           [this](unsigned Number) { return line(Number); });
  }
  /// That of its first line, or LF.
  llvm::StringRef lineEnd() const;
  std::uint64_t hash() const;
  unsigned lineAt(std::size_t Offset) const;
  /// What stands in front of \p Offset on its line.
  llvm::StringRef before(std::size_t Offset) const;
  Location locate(const std::string &File, unsigned Begin, unsigned End) const;

private:
  llvm::StringRef Text;
  std::vector<std::size_t> Starts;
  mutable std::optional<std::uint64_t> Hash;
};

} // namespace cudalint
