#include "analyzer/output/Uri.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {

std::string uriOf(llvm::StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (const char C : Path)
    if (llvm::isAlnum(C) || llvm::StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + llvm::toHex(llvm::StringRef(&C, 1));
  return Uri;
}

std::optional<std::string> pathOfUri(llvm::StringRef Uri) {
  if (!Uri.consume_front("file:"))
    return std::nullopt;
  if (Uri.consume_front("//"))
    Uri.consume_front("localhost");
  std::string Path;
  for (; !Uri.empty(); Uri = Uri.drop_front()) {
    std::uint8_t Byte = Uri.front();
    if (Byte == '%' && Uri.size() > 2 && llvm::tryGetHexFromNibbles(Uri[1], Uri[2], Byte))
      Uri = Uri.drop_front(2);
    Path += static_cast<char>(Byte);
  }
  return Path.starts_with('/') && Path.find('\0') == std::string::npos ? std::optional(Path)
                                                                       : std::nullopt;
}

} // namespace cudalint
