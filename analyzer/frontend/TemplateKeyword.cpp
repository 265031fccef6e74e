#include "analyzer/frontend/TemplateKeyword.h"

#include <clang/Basic/CharInfo.h>

namespace cudalint {

using namespace clang;

namespace {

/// With the backslash that continues a macro.
constexpr llvm::StringLiteral Blanks = " \t\r\n\\";

/// Whether \p Text starts with `name<arguments>(`, written as nobody writes two comparisons.
bool startsWithTemplateCall(llvm::StringRef Text) {
  Text = Text.ltrim(Blanks);
  const llvm::StringRef Name = Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Name.size());
  if (Name.empty() || Name == "operator" || !Text.starts_with("<") || Text.starts_with("<<"))
    return false;
  for (int Angles = 0, Parentheses = 0; !Text.empty() && Parentheses >= 0;) {
    const char Next = Text.front();
    Text = Text.drop_front();
    if (Next == '(' || Next == ')')
      Parentheses += Next == '(' ? 1 : -1;
    else if (Next == '<' || Next == '>')
      Angles += Parentheses > 0 ? 0 : Next == '<' ? 1 : -1;
    else if (!isAsciiIdentifierContinue(Next) && !Blanks.contains(Next) &&
             !llvm::StringRef(",:+-*/%!").contains(Next))
      return false;
    if (Angles == 0)
      return Text.ltrim(Blanks).starts_with("(");
  }
  return false;
}

} // namespace

void supplyTemplateKeyword(Preprocessor &Reader, const Token &Token) {
  if (!Token.isOneOf(tok::period, tok::arrow, tok::coloncolon))
    return;
  const SourceManager &Sources = Reader.getSourceManager();
  const SourceLocation Written = Sources.getSpellingLoc(Token.getLocation());
  if (Sources.isInSystemHeader(Written))
    return;
  const auto [File, Offset] = Sources.getDecomposedLoc(Written);
  if (!startsWithTemplateCall(Sources.getBufferData(File).substr(Offset + Token.getLength())))
    return;
  auto *Keyword = new (Reader.getPreprocessorAllocator()) clang::Token(Token);
  Keyword->setKind(tok::kw_template);
  Keyword->setIdentifierInfo(Reader.getIdentifierInfo("template"));
  Reader.EnterTokenStream(llvm::ArrayRef(*Keyword), /*DisableMacroExpansion=*/true,
                          /*IsReinject=*/true);
}

} // namespace cudalint
