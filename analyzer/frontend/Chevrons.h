// Lets Clang read the spellings of a launch that only nvcc accepts.
#pragma once

#include <clang/Lex/Preprocessor.h>

namespace cudalint {

/// \p Text with `<< <` and `>> >` closed up and the spaces behind them, so that nothing else moves.
/// Nothing if it has no such launch.
std::optional<std::string> closeChevrons(llvm::StringRef Text);

/// Gives the parser each of the project's files with its chevrons closed up.
class ChevronCloser : public clang::PPCallbacks {
public:
  /// Before the main file is entered. The preprocessor owns the result.
  static ChevronCloser &install(clang::Preprocessor &Reader);

  explicit ChevronCloser(clang::SourceManager &Sources) : Sources(Sources) {}
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &Directive,
                          llvm::StringRef Name, bool IsAngled, clang::CharSourceRange Range,
                          clang::OptionalFileEntryRef File, llvm::StringRef SearchPath,
                          llvm::StringRef RelativePath, const clang::Module *Suggested,
                          bool IsImported, clang::SrcMgr::CharacteristicKind Kind) override;
  /// After the parse, so that findings quote and fixes edit what the user wrote.
  void restore();

private:
  void close(clang::FileEntryRef File);

  clang::SourceManager &Sources;
  llvm::DenseSet<const clang::FileEntry *> Seen;
  std::vector<std::pair<char *, std::string>> Originals;
};

/// Puts `dim3` before a list in braces that stands for a grid or a block.
class ShapeNamer {
public:
  explicit ShapeNamer(clang::Preprocessor &Reader) : Reader(&Reader) {}

  /// To be called with each token on its way to the parser.
  void see(clang::Token &Token);

private:
  clang::Preprocessor *Reader;
  unsigned Depth = 0; ///< 1 between the chevrons, and more in brackets there.
  bool StartsArgument = false;
};

} // namespace cudalint
