#include "analyzer/rewrite/Editor.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/JSON.h>

namespace cudalint {

using namespace clang;

CharSourceRange Editor::written(SourceRange Tokens) {
  const CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Tokens), Unit.sources(), Unit.context().getLangOpts());
  HasFailed |= Range.isInvalid() || !Unit.isInProject(Range.getBegin());
  // A macro may do anything with its argument, such as print it.
  if (!HasFailed && Range.getBegin() != Unit.sources().getExpansionLoc(Tokens.getBegin()))
    Made.doubt("it changes the argument of a macro");
  return Range;
}

bool Editor::canReach(SourceRange Tokens) const {
  Editor Trial(Proofs);
  Trial.written(Tokens);
  return !Trial.HasFailed;
}

std::string Editor::text(SourceRange Tokens) {
  const CharSourceRange Range = written(Tokens);
  return HasFailed
             ? ""
             : Lexer::getSourceText(Range, Unit.sources(), Unit.context().getLangOpts()).str();
}

std::string Editor::operand(const Expr *E) {
  const std::string Text = text(E->getSourceRange());
  return isa<BinaryOperator, AbstractConditionalOperator, CXXOperatorCallExpr>(E->IgnoreImplicit())
             ? "(" + Text + ")"
             : Text;
}

std::optional<std::string> Editor::indentation(SourceLocation Token) {
  const auto [File, Offset] = Unit.sources().getDecomposedExpansionLoc(Token);
  const llvm::StringRef Before = Unit.textOf(File).before(Offset);
  return Before.trim(" \t").empty() ? std::optional(Before.str()) : std::nullopt;
}

void Editor::add(SourceLocation Begin, SourceLocation End, std::string Text) {
  // JSON could not carry it.
  HasFailed |= !llvm::json::isUTF8(Text);
  if (HasFailed)
    return;
  const FileID File = Unit.sources().getFileID(Begin);
  const SourceText &Whole = Unit.textOf(File);
  // Each inclusion would need its own proof.
  doubtUnless(Proofs.Text.isReadOnce(File), "its file is included more than once");
  Text = llvm::join(llvm::to_vector(SourceText(Text).lines()), Whole.lineEnd());
  doubtUnless(!llvm::StringRef(Text).contains(Whole.lineEnd()) || !Proofs.countsLines(),
              "it adds lines, and device code uses __LINE__");
  add({Unit.locate(CharSourceRange::getCharRange(Begin, End)), std::move(Text), Whole.hash()});
}

void Editor::absorb(const Fix &Part) {
  Made.merge(Part);
  for (const Edit &Change : Part.Edits)
    add(Change);
}

void Editor::add(Edit Change) {
  // The instances of a template, and a macro that uses its argument twice, ask for an edit again.
  if (llvm::is_contained(Made.Edits, Change))
    return;
  HasFailed |= llvm::any_of(Made.Edits, [&](const Edit &Other) { return overlap(Other, Change); });
  Made.Edits.push_back(std::move(Change));
}

void Editor::replace(SourceRange Tokens, const llvm::Twine &Text) {
  const CharSourceRange Range = written(Tokens);
  add(Range.getBegin(), Range.getEnd(), Text.str());
}

void Editor::insertBefore(SourceLocation Token, const llvm::Twine &Text) {
  if (SourceLocation Start;
      Token.isMacroID() &&
      Lexer::isAtStartOfMacroExpansion(Token, Unit.sources(), Unit.context().getLangOpts(), &Start))
    Token = Start;
  const CharSourceRange Range = written(Token);
  add(Range.getBegin(), Range.getBegin(), Text.str());
}

void Editor::insertAfter(SourceLocation Token, const llvm::Twine &Text) {
  const CharSourceRange Range = written(Token);
  add(Range.getEnd(), Range.getEnd(), Text.str());
}

void Editor::doubtUnless(bool IsProved, const llvm::Twine &Reason) {
  if (!IsProved)
    Made.doubt(Reason.str());
}

void Editor::doubtUnknown(llvm::ArrayRef<std::string> Constructs) {
  for (const std::string &Construct : Constructs)
    if (!llvm::is_contained(Unknown, Construct))
      Unknown.push_back(Construct);
}

void Editor::restOn(const FunctionDecl *Function) {
  for (const FunctionDecl *Instance : Proofs.Names.instancesOf(Function)) {
    Subjects.insert(Instance);
    for (const FunctionDecl *Kernel : Proofs.kernelsRunning(Instance)) {
      Subjects.insert(Kernel);
      Made.Kernels.insert(Unit.locate(Kernel->getLocation()));
    }
  }
}

std::optional<Fix> Editor::finish(const llvm::Twine &Title) {
  if (HasFailed || Made.Edits.empty())
    return std::nullopt;
  Made.Title = Title.str();
  std::ranges::stable_sort(Made.Edits, TextOrder());
  doubtUnless(Unknown.empty(), "the proof does not cover " + listBriefly(Unknown));
  for (const std::string &Reason : Proofs.Builds.doubtsAbout(Subjects.getArrayRef(), Launches))
    doubt(Reason);
  return Made;
}

} // namespace cudalint
