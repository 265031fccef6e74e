// What the preprocessor did in the project's files, of which the AST keeps no trace.
#pragma once

#include <clang/Lex/Preprocessor.h>

#include <vector>

namespace cudalint {

struct PreprocessorLog {
  struct Word {
    const clang::IdentifierInfo *Name;
    clang::SourceLocation Where;
    const clang::MacroInfo *Macro = nullptr; ///< Of an expansion.
  };

  void watch(clang::Preprocessor &Preprocessor);
  /// To be called with each token on its way to the parser.
  void see(const clang::Token &Token, const clang::SourceManager &Sources);

  std::vector<Word> Words; ///< The names and keywords that the parser got.
  std::vector<Word> Expansions;
  std::vector<Word> Definitions;                ///< Each `#define` and `#undef`.
  std::vector<clang::SourceRange> Conditionals; ///< From the `if` to the `endif`.
  std::vector<clang::SourceRange> Skipped;
  std::vector<clang::SourceLocation> Includes;
  std::vector<clang::FileID> Files; ///< As they were entered.
};

} // namespace cudalint
