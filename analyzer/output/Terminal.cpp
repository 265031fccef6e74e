#include "analyzer/output/Terminal.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace cudalint {

std::string printable(llvm::StringRef Text) {
  std::string Shown;
  while (!Text.empty()) {
    const llvm::UTF8 *Cursor = Text.bytes_begin();
    llvm::UTF32 Point = 0;
    const bool IsValid = llvm::convertUTF8Sequence(&Cursor, Text.bytes_end(), &Point,
                                                   llvm::strictConversion) == llvm::conversionOK;
    const std::size_t Length = IsValid ? Cursor - Text.bytes_begin() : 1;
    if (IsValid && llvm::sys::unicode::isPrintable(static_cast<int>(Point)))
      Shown += Text.take_front(Length);
    else
      Shown += Text.front() == '\t' ? " " : "\uFFFD";
    Text = Text.drop_front(Length);
  }
  return Shown;
}

} // namespace cudalint
