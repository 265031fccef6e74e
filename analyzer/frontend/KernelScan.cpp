#include "analyzer/frontend/KernelScan.h"

#include <clang/Lex/Lexer.h>

#include <optional>

namespace cudalint {

namespace tok = clang::tok;

namespace {

struct Word {
  tok::TokenKind Kind;
  llvm::StringRef Text;
  bool StartsLine;
};

std::vector<Word> wordsOf(const std::string &Text) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = Language.LineComment =
      Language.RawStringLiterals = true;
  clang::Lexer Reader({}, Language, Text.data(), Text.data(), Text.data() + Text.size());
  std::vector<Word> Words;
  for (clang::Token Next; Reader.LexFromRawLexer(Next), Next.isNot(tok::eof);)
    Words.push_back({Next.getKind(),
                     {Reader.getBufferLocation() - Next.getLength(), Next.getLength()},
                     Next.isAtStartOfLine()});
  return Words;
}

/// Leaves the code that some build may see.
std::vector<Word> withoutDirectives(llvm::ArrayRef<Word> Words) {
  std::vector<Word> Code;
  unsigned DeadDepth = 0;
  while (!Words.empty()) {
    const Word &First = Words.consume_front();
    if (First.Kind != tok::hash || !First.StartsLine) {
      if (DeadDepth == 0)
        Code.push_back(First);
      continue;
    }
    const llvm::ArrayRef<Word> Line =
        Words.take_until([](const Word &Next) { return Next.StartsLine; });
    Words = Words.drop_front(Line.size());
    const llvm::StringRef Name = Line.empty() ? "" : Line[0].Text;
    if (Name.starts_with("if") && (DeadDepth > 0 || (Line.size() == 2 && Line[1].Text == "0")))
      ++DeadDepth;
    else if ((Name == "endif" && DeadDepth > 0) || (Name.starts_with("el") && DeadDepth == 1))
      --DeadDepth;
  }
  return Code;
}

} // namespace

std::vector<WrittenKernel> scanForKernels(llvm::StringRef Text) {
  if (!Text.contains("__global__"))
    return {};
  // The lexer needs a zero at the end.
  const std::string Copy = Text.str();
  std::vector<WrittenKernel> Found;
  std::optional<WrittenKernel> Open;
  llvm::StringRef Previous;
  unsigned Depth = 0;
  for (const Word &Next : withoutDirectives(wordsOf(Copy))) {
    if (Next.Text == "__global__") {
      Open = {static_cast<unsigned>(Next.Text.data() - Copy.data()), ""};
      Depth = 0;
    } else if (Open && Next.Kind == tok::l_paren && Depth++ == 0) {
      // Its parameters are the last parentheses, after those of any attribute.
      Open->Name = Previous;
    } else if (Open && Next.Kind == tok::r_paren && Depth > 0) {
      --Depth;
    } else if (Open && Depth == 0 && (Next.Kind == tok::l_brace || Next.Kind == tok::semi)) {
      if (Next.Kind == tok::l_brace)
        Found.push_back(*Open);
      Open.reset();
    }
    Previous = Next.Kind == tok::raw_identifier ? Next.Text : "";
  }
  return Found;
}

} // namespace cudalint
