#include "analyzer/lsp/Positions.h"

namespace cudalint::lsp {
namespace {

/// The first byte of a character counts for all of it.
unsigned unitsOf(unsigned char Byte) { return (Byte & 0xC0) == 0x80 ? 0 : Byte >= 0xF0 ? 2 : 1; }

} // namespace

Position Position::read(const Json &Written) {
  return {Written.at("line"), Written.at("character")};
}

Position Position::at(const SourceText &Text, std::size_t Offset) {
  Position Found{Text.lineAt(Offset) - 1};
  for (const char Byte : Text.before(Offset))
    Found.Character += unitsOf(Byte);
  return Found;
}

std::size_t Position::offsetIn(llvm::StringRef Text) const {
  const SourceText Lines(Text);
  if (Line >= Lines.lineCount())
    return Text.size();
  std::size_t Offset = Lines.startOf(Line + 1), Units = 0;
  for (const char Byte : Lines.line(Line + 1)) {
    Units += unitsOf(Byte);
    if (Units > Character)
      break;
    ++Offset;
  }
  return Offset;
}

} // namespace cudalint::lsp
