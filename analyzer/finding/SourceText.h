// A text with its lines, for going between bytes and places once the AST is gone.
#pragma once

#include "analyzer/finding/Location.h"

#include <llvm/ADT/StringRef.h>

#include <vector>

namespace cudalint {

/// Does not own the text. Lines count from 1, and end at LF, CRLF or CR.
class SourceText {
public:
  explicit SourceText(llvm::StringRef Text);

  unsigned lineCount() const { return Starts.size(); }
  /// Without its end, and empty if there is no such line.
  llvm::StringRef line(unsigned Number) const;
  unsigned lineAt(std::size_t Offset) const;
  /// What stands in front of \p Offset on its line.
  llvm::StringRef before(std::size_t Offset) const;
  Location locate(const std::string &File, unsigned Begin, unsigned End) const;

private:
  llvm::StringRef Text;
  std::vector<std::size_t> Starts;
};

} // namespace cudalint
