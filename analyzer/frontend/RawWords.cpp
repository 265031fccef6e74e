#include "analyzer/frontend/RawWords.h"

#include <clang/Lex/Lexer.h>

namespace cudalint {
namespace {

std::vector<RawWord> lex(llvm::StringRef Text, bool KeepsComments) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = Language.LineComment =
      Language.RawStringLiterals = Language.CUDA = true;
  clang::Lexer Reader({}, Language, Text.begin(), Text.begin(), Text.end());
  Reader.SetCommentRetentionState(KeepsComments);
  std::vector<RawWord> Words;
  for (clang::Token Next; Reader.LexFromRawLexer(Next), Next.isNot(clang::tok::eof);)
    Words.push_back({Next.getKind(),
                     {Reader.getBufferLocation() - Next.getLength(), Next.getLength()},
                     Next.isAtStartOfLine()});
  return Words;
}

} // namespace

std::vector<RawWord> rawWordsOf(llvm::StringRef Text) { return lex(Text, /*KeepsComments=*/false); }

std::vector<llvm::StringRef> commentsIn(llvm::StringRef Text) {
  const std::string Terminated = Text.str();
  std::vector<llvm::StringRef> Comments;
  for (const RawWord &Word : lex(Terminated, /*KeepsComments=*/true))
    if (Word.Kind == clang::tok::comment)
      Comments.push_back(Text.substr(Word.Text.data() - Terminated.data(), Word.Text.size()));
  return Comments;
}

std::optional<llvm::ArrayRef<RawWord>> takeDirective(llvm::ArrayRef<RawWord> &Words) {
  if (Words.front().Kind != clang::tok::hash || !Words.front().StartsLine)
    return std::nullopt;
  const auto Line = Words.drop_front().take_until(std::mem_fn(&RawWord::StartsLine));
  Words = Words.drop_front(1 + Line.size());
  return Line;
}

} // namespace cudalint
