// Looks things up in the project's text: its words, its macros, and what `#if` chose or skipped.
#pragma once

#include "analyzer/frontend/TranslationUnit.h"

#include <llvm/ADT/StringSet.h>

namespace cudalint {

/// A range stands for the text that its ends expand from, and must lie in one file.
class TextIndex {
public:
  using Word = PreprocessorLog::Word;

  explicit TextIndex(const TranslationUnit &Unit);

  bool contains(clang::SourceRange Range, clang::SourceLocation Where) const;

  llvm::ArrayRef<Word> wordsIn(clang::SourceRange Range) const { return within(Words, Range); }
  llvm::ArrayRef<Word> expansionsIn(clang::SourceRange Range) const {
    return within(Expansions, Range);
  }
  llvm::ArrayRef<Word> definitionsIn(clang::SourceRange Range) const {
    return within(Definitions, Range);
  }
  /// Those in skipped text, with the words of the macros that it uses.
  llvm::ArrayRef<Word> skippedWordsIn(clang::SourceRange Range) const {
    return within(SkippedWords, Range);
  }
  /// Every place where the parser got \p Name.
  llvm::ArrayRef<clang::SourceLocation> mentionsOf(const clang::IdentifierInfo *Name) const;

  /// Whether no other inclusion of its file gave the parser any words.
  bool isReadOnce(clang::FileID File) const;
  /// Whether an `#if` or an `#include` stands in \p Range.
  bool hasDirectiveIn(clang::SourceRange Range) const { return !within(Directives, Range).empty(); }
  /// Whether a build can have the text at \p Use without that at \p Definition.
  bool isOptionalAt(clang::SourceLocation Definition, clang::SourceLocation Use) const;
  bool isInSkippedText(const clang::IdentifierInfo *Name) const {
    return SkippedNames.contains(Name);
  }
  bool isDefinedInSkippedText(const clang::IdentifierInfo *Name) const {
    return SkippedDefinitions.contains(Name);
  }
  /// Whether `#if` skips one of the project's own headers after \p Where.
  bool skipsHeaderAfter(clang::SourceLocation Where) const;

private:
  clang::SourceLocation::UIntTy positionOf(clang::SourceLocation Where) const;
  llvm::ArrayRef<Word> within(llvm::ArrayRef<Word> Sorted, clang::SourceRange Range) const;
  std::vector<clang::Token> lex(clang::SourceRange Range, std::size_t Limit) const;
  void readConditionals();
  void readSkipped(clang::SourceRange Range);

  const TranslationUnit &Unit;
  const clang::SourceManager &Sources;
  /// Each is in the order of positionOf().
  std::vector<Word> Words, Expansions, Definitions, Directives, SkippedWords;
  llvm::DenseMap<const clang::IdentifierInfo *, std::vector<clang::SourceLocation>> Mentions;
  /// The conditionals that can go either way, by file.
  llvm::DenseMap<clang::FileID, std::vector<clang::SourceRange>> Choices;
  llvm::DenseSet<const clang::IdentifierInfo *> SkippedNames, SkippedDefinitions;
  std::vector<clang::SourceLocation> SkippedHeaders;
  llvm::DenseMap<const clang::FileEntry *, llvm::SmallDenseSet<clang::FileID, 2>> Inclusions;
};

} // namespace cudalint
