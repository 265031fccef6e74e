#include "analyzer/finding/SourceText.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {

llvm::Expected<llvm::StringRef> decodeText(llvm::StringRef Bytes) {
  if (llvm::hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return llvm::createStringError("it is UTF-16 text; save it as UTF-8");
  if (Bytes.contains('\0'))
    return llvm::createStringError("it is binary, or UTF-16 with no mark, and not text");
  Bytes.consume_front("\xEF\xBB\xBF");
  return Bytes;
}

SourceText::SourceText(llvm::StringRef Text)
    : Text(Text),
      Starts{Text.size() - llvm::expectedToOptional(decodeText(Text)).value_or(Text).size()} {
  for (std::size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\n' || (Text[At] == '\r' && !Text.substr(At).starts_with("\r\n")))
      Starts.push_back(At + 1);
}

llvm::StringRef SourceText::line(unsigned Number) const {
  if (Number == 0 || Number > Starts.size())
    return {};
  return Text.slice(Starts[Number - 1], Number < Starts.size() ? Starts[Number] : Text.size())
      .rtrim("\r\n");
}

llvm::StringRef SourceText::lineEnd() const {
  return Starts.size() > 1 ? Text.slice(Starts[0] + line(1).size(), Starts[1]) : "\n";
}

std::uint64_t SourceText::hash() const {
  if (!Hash)
    Hash = llvm::xxh3_64bits(Text);
  return *Hash;
}

unsigned SourceText::lineAt(std::size_t Offset) const {
  return std::max<unsigned>(llvm::upper_bound(Starts, Offset) - Starts.begin(), 1);
}

llvm::StringRef SourceText::before(std::size_t Offset) const {
  return Text.slice(Starts[lineAt(Offset) - 1], Offset);
}

Location SourceText::locate(const std::string &File, unsigned Begin, unsigned End) const {
  const auto ColumnAt = [&](unsigned Offset) -> unsigned {
    return 1 + llvm::count_if(before(Offset), [](char C) { return (C & 0xC0) != 0x80; });
  };
  return {File, lineAt(Begin), ColumnAt(Begin), lineAt(End), ColumnAt(End), Begin, End};
}

} // namespace cudalint
