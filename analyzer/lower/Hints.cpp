#include "analyzer/lower/Hints.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint::lower {

using namespace clang;
using ir::Hints;

namespace {

/// The comment lines that stand directly above the kernel's declaration.
llvm::SmallVector<llvm::StringRef> commentAbove(const FunctionDecl *Kernel,
                                                const TranslationUnit &Unit) {
  Kernel = patternOf(Kernel);
  const Decl *Whole = Kernel->getDescribedFunctionTemplate();
  const auto [File, Offset] =
      Unit.sources().getDecomposedExpansionLoc((Whole ? Whole : Kernel)->getBeginLoc());
  const SourceText &Text = Unit.textOf(File);
  llvm::SmallVector<llvm::StringRef> Lines;
  for (unsigned Number = Text.lineAt(Offset); --Number > 0;) {
    llvm::StringRef Line = Text.line(Number).trim();
    if (!Line.starts_with("//") && !Line.starts_with("/*") && !Line.starts_with("*"))
      break;
    Line.consume_back("*/");
    Lines.push_back(Line.ltrim("/*! \t"));
  }
  return Lines;
}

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

llvm::Error readSetting(Ast &Code, const FunctionDecl *Kernel, llvm::StringRef Name,
                        llvm::StringRef Text, Hints &Stated) {
  if (Name == "blockDim") {
    Stated.Block = parseBlock(Text);
    return llvm::Error::success();
  }
  for (const ParmVarDecl *Parameter : Kernel->parameters()) {
    if (plainName(Parameter) != Name)
      continue;
    const auto Type = Code.scalarOf(Parameter->getType());
    double Number = Text == "true" ? 1 : 0;
    if (!Type || *Type == ir::PointerType)
      return llvm::createStringError("'" + Name +
                                     "' is not a number, so it cannot be given a value");
    if (Text != "true" && Text != "false" && Text.getAsDouble(Number))
      return llvm::createStringError("'" + Text + "' is not a number");
    Stated.Arguments.emplace_back(Parameter->getFunctionScopeIndex(), Number);
    return llvm::Error::success();
  }
  return llvm::createStringError("'" + Name +
                                 "' is neither blockDim nor a parameter of the kernel");
}

} // namespace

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

llvm::Expected<Hints> readHints(Ast &Code, const FunctionDecl *Kernel) {
  Hints Stated;
  for (llvm::StringRef Line : commentAbove(Kernel, Code.Unit)) {
    if (!Line.consume_front("cuda-lint:"))
      continue;
    auto Settings = splitHint(Line);
    if (!Settings)
      return Settings.takeError();
    for (const auto &[Name, Text] : *Settings)
      if (llvm::Error Error = readSetting(Code, Kernel, Name, Text, Stated))
        return Error;
  }
  return Stated;
}

} // namespace cudalint::lower
