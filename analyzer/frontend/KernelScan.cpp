#include "analyzer/frontend/KernelScan.h"

#include "analyzer/frontend/RawWords.h"

#include <optional>

namespace cudalint {

namespace tok = clang::tok;

namespace {

/// Leaves the code that some build may see.
std::vector<RawWord> withoutDirectives(llvm::ArrayRef<RawWord> Words) {
  std::vector<RawWord> Code;
  unsigned DeadDepth = 0;
  while (!Words.empty()) {
    const auto Directive = takeDirective(Words);
    if (!Directive) {
      if (const RawWord &Next = Words.consume_front(); DeadDepth == 0)
        Code.push_back(Next);
      continue;
    }
    const llvm::ArrayRef<RawWord> Line = *Directive;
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
  for (const RawWord &Next : withoutDirectives(rawWordsOf(Copy))) {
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

NameUse scanForName(const std::string &Text, llvm::StringRef Name) {
  NameUse Use;
  if (!llvm::StringRef(Text).contains(Name))
    return Use;
  std::vector<RawWord> Words;
  // The last word of `#endif` or `#ifdef X` is no type.
  const std::vector<RawWord> Written = rawWordsOf(Text);
  for (llvm::ArrayRef<RawWord> Rest = Written; !Rest.empty();)
    if (const auto Line = takeDirective(Rest); !Line)
      Words.push_back(Rest.consume_front());
    else if (!Line->empty() && Line->front().Text == "define") {
      llvm::append_range(Words, *Line);
      Words.push_back({tok::semi, ";", false});
    }
  for (const auto [Index, Word] : llvm::enumerate(Words)) {
    if (Word.Text != Name)
      continue;
    // A type stands before a declaration, and an operator or a keyword before a use.
    const auto Before = llvm::ArrayRef(Words).take_front(Index);
    const RawWord *Scope = Before.end();
    while (Scope - Before.begin() >= 2 && Scope[-1].Kind == tok::coloncolon)
      Scope -= 2;
    const RawWord *Type = Scope == Before.begin() ? nullptr : Scope - 1;
    const bool IsTyped = Type && Type->Kind == tok::raw_identifier &&
                         !llvm::is_contained({"return", "else", "do"}, Type->Text);
    const auto After = llvm::ArrayRef(Words).drop_front(Index + 1);
    const auto Head = After.take_until([](const RawWord &Next) {
      return llvm::is_contained({tok::l_brace, tok::semi, tok::lesslessless}, Next.Kind);
    });
    const auto Count = [&](tok::TokenKind Kind) {
      return std::ranges::count(Head, Kind, &RawWord::Kind);
    };
    const bool HasBody = Head.size() < After.size() && Head.end()->Kind == tok::l_brace &&
                         Count(tok::l_paren) != 0 && Count(tok::l_paren) == Count(tok::r_paren);
    Use.IsDefined |= HasBody;
    Use.IsUsed |=
        !HasBody &&
        (!IsTyped || (Head.size() < After.size() && Head.end()->Kind == tok::lesslessless));
  }
  return Use;
}

} // namespace cudalint
