#include "analyzer/ir/HintText.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::ir {

std::optional<gpu::Dim3> parseBlock(llvm::StringRef Text) {
  std::array<unsigned, 3> Sides{1, 1, 1};
  llvm::SmallVector<llvm::StringRef> Parts;
  Text.split(Parts, 'x');
  for (const auto [Side, Part] : llvm::zip(Sides, Parts))
    if (Part.getAsInteger(10, Side))
      return std::nullopt;
  const gpu::Dim3 Block{Sides[0], Sides[1], Sides[2]};
  return Parts.size() <= 3 && gpu::isLaunchable(Block) ? std::optional(Block) : std::nullopt;
}

llvm::Expected<std::vector<std::pair<llvm::StringRef, llvm::StringRef>>>
splitHint(llvm::StringRef Line) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Line, Words, ", \t");
  if (Words.size() < 2 || Words.front() != "assume")
    return llvm::createStringError("expected 'assume NAME=VALUE'");
  std::vector<std::pair<llvm::StringRef, llvm::StringRef>> Settings;
  for (const llvm::StringRef Setting : llvm::drop_begin(Words)) {
    const auto [Name, Text] = Settings.emplace_back(Setting.split('='));
    if (Text.empty())
      return llvm::createStringError("'" + Setting + "' is not of the form NAME=VALUE");
    if (Name == "blockDim" && !parseBlock(Text))
      return llvm::createStringError(
          "'" + Text + "' is not a block such as 256 or 32x8, of at most 1024 threads");
  }
  return Settings;
}

} // namespace cudalint::ir
