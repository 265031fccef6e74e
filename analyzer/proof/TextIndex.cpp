#include "analyzer/proof/TextIndex.h"

#include <clang/Lex/Lexer.h>

namespace cudalint {

using namespace clang;

namespace {

/// As much of a conditional as is read to tell its kind.
constexpr std::size_t ConditionTokens = 24;

llvm::StringRef textOf(const Token &Next) {
  return Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
}

/// A directive that only asks which macros are defined.
struct DefinedTest {
  llvm::SmallVector<llvm::StringRef> Names; ///< It holds if one of them is, unless it is negated.
  bool IsNegated = false;
  bool DefinesIt = false; ///< On the next line, as an include guard does.

  /// Whether every build with nvcc gives it the same answer.
  bool isSettled() const {
    return (!IsNegated || Names.size() == 1) && llvm::any_of(Names, [](llvm::StringRef Name) {
             return llvm::is_contained({"__CUDACC__", "__NVCC__", "__cplusplus"}, Name);
           });
  }
};

DefinedTest readTest(llvm::ArrayRef<Token> Tokens) {
  const auto Line =
      Tokens.drop_front().take_until([](const Token &T) { return T.isAtStartOfLine(); });
  const auto Next = Tokens.drop_front(1 + Line.size());
  if (Next.empty())
    return {};
  DefinedTest Test{.IsNegated = textOf(Tokens.front()) == "ifndef"};
  for (const Token &Part : Line) {
    if (!Part.isOneOf(tok::raw_identifier, tok::exclaim, tok::pipepipe, tok::l_paren, tok::r_paren))
      return {};
    Test.IsNegated |= Part.is(tok::exclaim);
    if (Part.is(tok::raw_identifier) && textOf(Part) != "defined")
      Test.Names.push_back(textOf(Part));
  }
  Test.DefinesIt = Test.IsNegated && Test.Names.size() == 1 && Next.size() >= 3 &&
                   textOf(Next[1]) == "define" && textOf(Next[2]) == Test.Names.front();
  return Test;
}

} // namespace

TextIndex::TextIndex(const TranslationUnit &Unit)
    : Unit(Unit), Sources(Unit.sources()), Words(Unit.log().Preprocessed.Words),
      Expansions(Unit.log().Preprocessed.Expansions),
      Definitions(Unit.log().Preprocessed.Definitions) {
  for (const Word &Next : Words) {
    Mentions[Next.Name].push_back(Next.Where);
    const FileID File = Sources.getFileID(Sources.getExpansionLoc(Next.Where));
    Inclusions[Sources.getFileEntryForID(File)].insert(File);
  }
  for (const SourceLocation Where : Unit.log().Preprocessed.Includes)
    Directives.push_back({nullptr, Where});
  readConditionals();
  for (std::vector<Word> *List : {&Words, &Expansions, &Definitions, &Directives, &SkippedWords})
    std::ranges::stable_sort(*List, {}, [&](const Word &Next) { return positionOf(Next.Where); });
}

/// Clang numbers the characters of each file in a run of their own.
SourceLocation::UIntTy TextIndex::positionOf(SourceLocation Where) const {
  return Sources.getExpansionLoc(Where).getRawEncoding();
}

bool TextIndex::contains(SourceRange Range, SourceLocation Where) const {
  return !within(Word{nullptr, Where}, Range).empty();
}

llvm::ArrayRef<TextIndex::Word> TextIndex::within(llvm::ArrayRef<Word> Sorted,
                                                  SourceRange Range) const {
  if (Range.isInvalid())
    return {};
  const CharSourceRange Text = Sources.getExpansionRange(Range);
  const auto Position = [&](const Word &Next) { return positionOf(Next.Where); };
  const Word *First = std::ranges::lower_bound(Sorted, positionOf(Text.getBegin()), {}, Position);
  return {First,
          std::ranges::upper_bound(First, Sorted.end(), positionOf(Text.getEnd()), {}, Position)};
}

llvm::ArrayRef<SourceLocation> TextIndex::mentionsOf(const IdentifierInfo *Name) const {
  const auto Entry = Mentions.find(Name);
  return Entry == Mentions.end() ? llvm::ArrayRef<SourceLocation>() : llvm::ArrayRef(Entry->second);
}

bool TextIndex::isReadOnce(FileID File) const {
  return Inclusions.lookup(Sources.getFileEntryForID(File)).size() <= 1;
}

std::vector<Token> TextIndex::lex(SourceRange Range, std::size_t Limit) const {
  const auto [File, Offset] = Sources.getDecomposedLoc(Range.getBegin());
  const llvm::StringRef Text = Sources.getBufferData(File);
  Lexer Reader(Sources.getLocForStartOfFile(File), Unit.context().getLangOpts(), Text.begin(),
               Text.begin() + Offset, Text.end());
  std::vector<Token> Tokens;
  for (Token Next; Reader.LexFromRawLexer(Next), Next.isNot(tok::eof) && Tokens.size() < Limit &&
                                                     Next.getLocation() <= Range.getEnd();)
    Tokens.push_back(Next);
  return Tokens;
}

void TextIndex::readConditionals() {
  llvm::StringSet<> Expanded;
  for (const Word &Next : Expansions)
    Expanded.insert(Next.Name->getName());
  // The ends of those that go the same way in every build with nvcc.
  std::vector<Word> Settled;
  for (const SourceRange Range : Unit.log().Preprocessed.Conditionals) {
    const DefinedTest Test = readTest(lex(Range, ConditionTokens));
    const bool IsGuard = Test.DefinesIt && !Expanded.contains(Test.Names.front());
    // After a test that fails, an `#elif` still has a choice.
    if (Test.isSettled() &&
        (!Test.IsNegated || llvm::none_of(lex(Range, SIZE_MAX), [](const Token &Part) {
          return textOf(Part).starts_with("elif");
        }))) {
      Settled.insert(Settled.end(), {{nullptr, Range.getBegin()}, {nullptr, Range.getEnd()}});
    } else if (IsGuard) {
      Settled.push_back({nullptr, Range.getBegin()});
    } else {
      Choices[Sources.getFileID(Range.getBegin())].push_back(Range);
      Directives.insert(Directives.end(), {{nullptr, Range.getBegin()}, {nullptr, Range.getEnd()}});
    }
  }
  std::ranges::sort(Settled, {}, &Word::Where);
  for (const SourceRange Range : Unit.log().Preprocessed.Skipped)
    if (within(Settled, Range).empty())
      readSkipped(Range);
}

void TextIndex::readSkipped(SourceRange Range) {
  const Preprocessor &Reader = Unit.preprocessor();
  const std::vector<Token> Tokens = lex(Range, SIZE_MAX);
  for (const auto [Index, Next] : llvm::enumerate(Tokens)) {
    const llvm::StringRef Directive =
        Index >= 2 && Tokens[Index - 2].is(tok::hash) ? textOf(Tokens[Index - 1]) : "";
    if (Directive == "include" && Next.isNot(tok::less))
      SkippedHeaders.push_back(Next.getLocation());
    if (Next.isNot(tok::raw_identifier))
      continue;
    llvm::SmallSetVector<const IdentifierInfo *, 8> Names;
    Names.insert(Reader.getIdentifierInfo(textOf(Next)));
    if (Directive == "define" || Directive == "undef")
      SkippedDefinitions.insert(Names.front());
    for (std::size_t Done = 0; Done < Names.size(); ++Done) {
      SkippedNames.insert(Names[Done]);
      SkippedWords.push_back({Names[Done], Next.getLocation()});
      for (const MacroDirective *Macro = Reader.getLocalMacroDirectiveHistory(Names[Done]); Macro;
           Macro = Macro->getPrevious())
        if (const MacroInfo *Body = Macro->getMacroInfo();
            Body && Unit.isInProject(Body->getDefinitionLoc()))
          for (const Token &Part : Body->tokens())
            if (Part.getIdentifierInfo())
              Names.insert(Part.getIdentifierInfo());
    }
  }
}

bool TextIndex::isOptionalAt(SourceLocation Definition, SourceLocation Use) const {
  // A place, and the `#include` lines that lead to it.
  const auto ChainOf = [&](SourceLocation Where) {
    llvm::SmallVector<SourceLocation> Chain;
    for (Where = Sources.getExpansionLoc(Where); Where.isValid();
         Where = Sources.getIncludeLoc(Sources.getFileID(Where)))
      Chain.push_back(Where);
    return Chain;
  };
  for (const SourceLocation Where : ChainOf(Definition))
    if (const auto Entry = Choices.find(Sources.getFileID(Where)); Entry != Choices.end())
      for (const SourceRange Choice : Entry->second)
        if (contains(Choice, Where) &&
            llvm::none_of(ChainOf(Use), [&](SourceLocation At) { return contains(Choice, At); }))
          return true;
  return false;
}

bool TextIndex::skipsHeaderAfter(SourceLocation Where) const {
  return llvm::any_of(SkippedHeaders, [&](SourceLocation Header) {
    return Sources.isBeforeInTranslationUnit(Sources.getExpansionLoc(Where), Header);
  });
}

} // namespace cudalint
