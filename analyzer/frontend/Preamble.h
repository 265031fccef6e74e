// The libraries that one file includes, listed so that they can be precompiled for its next edit.
#pragma once

#include "analyzer/frontend/ParseOptions.h"

#include <clang/Lex/Preprocessor.h>

namespace cudalint {

/// None of the project's own code is in a preamble, so no edit of that makes it stale.
struct Preamble {
  /// The `#include` lines, each behind the macros that the project had defined by then.
  std::string Text;
  // What a parse with it does not come to see.
  std::vector<std::string> FoundDirs, Included;

  /// What an earlier run has stored for \p File, if anything.
  static std::optional<Preamble> load(const std::string &File, const ParseOptions &Options);
  void store(const std::string &File, const ParseOptions &Options) const;
};

class PreambleRecorder : public clang::PPCallbacks {
public:
  /// The preprocessor owns the result.
  static PreambleRecorder &install(clang::Preprocessor &Reader, const std::string &File);

  PreambleRecorder(clang::Preprocessor &Reader, std::string File)
      : Reader(Reader), File(std::move(File)) {}
  /// To be called with each token on its way to the parser.
  void see(const clang::Token &Token);
  /// After the parse.
  std::string text() const;
  /// Whether the libraries that were read are worth keeping precompiled.
  bool isHeavy() const;

  void LexedFileChanged(clang::FileID Entered, LexedFileChangeReason Reason,
                        clang::SrcMgr::CharacteristicKind Kind, clang::FileID Previous,
                        clang::SourceLocation Where) override;
  void InclusionDirective(clang::SourceLocation Hash, const clang::Token &Directive,
                          llvm::StringRef Name, bool IsAngled, clang::CharSourceRange Range,
                          clang::OptionalFileEntryRef Header, llvm::StringRef SearchPath,
                          llvm::StringRef RelativePath, const clang::Module *Suggested,
                          bool IsImported, clang::SrcMgr::CharacteristicKind Kind) override;
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *Macro) override;
  void MacroUndefined(const clang::Token &Name, const clang::MacroDefinition &Macro,
                      const clang::MacroDirective *Undefinition) override;

private:
  struct Line {
    std::string Text;
    clang::OptionalFileEntryRef Header; ///< Or else it is about this macro.
    llvm::StringRef Macro;
  };

  bool isLibrary(clang::FileEntryRef Header, clang::SrcMgr::CharacteristicKind Kind) const;
  bool isRecording() const { return !HasEnded && !Open.empty() && Open.back(); }

  clang::Preprocessor &Reader;
  const std::string File;
  std::vector<bool> Open; ///< For each file that is being read, whether it is the project's own.
  std::vector<Line> Lines;
  std::uint64_t LibraryBytes = 0;
  int Braces = 0;
  bool HasEnded = false; ///< At an include that cannot be moved to the top.
};

} // namespace cudalint
