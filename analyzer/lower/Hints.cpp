#include "analyzer/lower/Hints.h"

#include "analyzer/ir/HintText.h"

#include <clang/AST/DeclTemplate.h>

namespace cudalint::lower {

using namespace clang;
using ir::Hints;
using ir::parseBlock;
using ir::splitHint;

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

bool isTemplateParameter(const FunctionDecl *Kernel, llvm::StringRef Name) {
  const FunctionTemplateDecl *Template = patternOf(Kernel)->getDescribedFunctionTemplate();
  return Template &&
         llvm::any_of(*Template->getTemplateParameters(),
                      [&](const NamedDecl *Parameter) { return plainName(Parameter) == Name; });
}

/// Those of the configuration, and then those of the comment, each from its `assume` on.
std::vector<llvm::StringRef> hintLines(Ast &Code, const FunctionDecl *Kernel,
                                       const Assumptions &Configured) {
  std::vector<llvm::StringRef> Lines;
  for (const auto &[Name, Line] : Configured)
    if (Name == plainName(Kernel))
      Lines.emplace_back(Line);
  for (llvm::StringRef Line : commentAbove(Kernel, Code.Unit))
    if (Line.consume_front("cuda-lint:"))
      Lines.push_back(Line);
  return Lines;
}

llvm::Error readSetting(Ast &Code, const FunctionDecl *Kernel, llvm::StringRef Name,
                        llvm::StringRef Text, Hints &Stated) {
  if (Name == "blockDim") {
    Stated.Block = parseBlock(Text);
    return llvm::Error::success();
  }
  if (isTemplateParameter(Kernel, Name))
    return llvm::Error::success();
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

llvm::Expected<Hints> readHints(Ast &Code, const FunctionDecl *Kernel,
                                const Assumptions &Configured) {
  Hints Stated;
  for (const llvm::StringRef Line : hintLines(Code, Kernel, Configured)) {
    const auto Refuse = [&](llvm::Error Cause) {
      const bool IsConfigured = llvm::any_of(
          Configured, [&](const auto &Entry) { return Entry.second.data() == Line.data(); });
      return llvm::createStringError(
          (IsConfigured ? "bad 'assume' in the configuration: " : "bad cuda-lint comment: ") +
          llvm::toString(std::move(Cause)));
    };
    auto Settings = splitHint(Line);
    if (!Settings)
      return Refuse(Settings.takeError());
    for (const auto &[Name, Text] : *Settings)
      if (llvm::Error Error = readSetting(Code, Kernel, Name, Text, Stated))
        return Refuse(std::move(Error));
  }
  return Stated;
}

std::vector<StatedArguments> statedInstancesOf(Ast &Code, const FunctionDecl *Kernel,
                                               const Assumptions &Configured) {
  std::vector<StatedArguments> Instances;
  for (const llvm::StringRef Line : hintLines(Code, Kernel, Configured)) {
    StatedArguments Given;
    if (const auto Settings = llvm::expectedToOptional(splitHint(Line)))
      for (const auto &[Name, Text] : *Settings)
        if (isTemplateParameter(Kernel, Name))
          Given[Name] = Text;
    if (!Given.empty() && !llvm::is_contained(Instances, Given))
      Instances.push_back(std::move(Given));
  }
  return Instances;
}

} // namespace cudalint::lower
