#include "analyzer/rewrite/Editor.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/xxhash.h>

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
  Editor Trial(Unit);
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
  llvm::StringRef Before = Unit.sources().getBufferData(File).take_front(Offset);
  Before = Before.substr(Before.find_last_of("\r\n") + 1);
  return Before.trim(" \t").empty() ? std::optional(Before.str()) : std::nullopt;
}

void Editor::add(SourceLocation Begin, SourceLocation End, std::string Text) {
  // JSON could not carry it.
  HasFailed |= !llvm::json::isUTF8(Text);
  if (HasFailed)
    return;
  const llvm::StringRef Whole = Unit.sources().getBufferData(Unit.sources().getFileID(Begin));
  Text = llvm::join(llvm::to_vector(SourceText(Text).lines()), Whole.detectEOL());
  Edit Change{Unit.locate(CharSourceRange::getCharRange(Begin, End)), std::move(Text),
              llvm::xxh3_64bits(Whole)};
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

std::optional<Fix> Editor::finish(const llvm::Twine &Title) {
  if (HasFailed || Made.Edits.empty())
    return std::nullopt;
  Made.Title = Title.str();
  std::ranges::stable_sort(Made.Edits, {}, [](const Edit &E) {
    return std::tie(E.Where.File, E.Where.Offset, E.Where.EndOffset);
  });
  return Made;
}

} // namespace cudalint
