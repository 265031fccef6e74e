// One parsed source file, with its AST and the log of what went wrong.
#pragma once

#include "analyzer/finding/Finding.h"
#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/ParseLog.h"
#include "analyzer/frontend/ParseOptions.h"
#include "analyzer/frontend/Workspace.h"

#include <clang/AST/ASTContext.h>

#include <memory>

namespace clang {
class CompilerInstance;
class FrontendAction;
class Parser;
class Sema;
} // namespace clang

namespace cudalint {

class TranslationUnit {
public:
  /// Fails only if there is no AST at all. Errors in the source go into log().
  static llvm::Expected<std::unique_ptr<TranslationUnit>>
  parse(const std::string &File, const ParseOptions &Options, Workspace &Shared);

  TranslationUnit();
  TranslationUnit(const TranslationUnit &) = delete;
  TranslationUnit &operator=(const TranslationUnit &) = delete;
  ~TranslationUnit();

  clang::ASTContext &context() const;
  const clang::Preprocessor &preprocessor() const;
  /// Fit to instantiate more templates.
  clang::Sema &sema() const;
  const clang::SourceManager &sources() const { return context().getSourceManager(); }
  const ParseLog &log() const { return Log; }
  /// The folders in which headers were found by name, for want of an include path.
  const std::vector<std::string> &foundIncludeDirs() const { return FoundIncludeDirs; }

  /// Whether this is the user's code, rather than the toolkit's or the system's.
  bool isInProject(clang::SourceLocation Where) const;
  /// Whether it is, but as a copy of a library or in a folder that the configuration excludes.
  bool isVendored(clang::SourceLocation Where) const;
  bool isOwn(clang::SourceLocation Where) const { return isInProject(Where) && !isVendored(Where); }
  /// The same place in a file as \p Where, which is one of \p Other's and in no macro.
  clang::SourceLocation adopt(const TranslationUnit &Other, clang::SourceLocation Where) const;
  const std::string &path() const { return MainFile; }

  /// The text that the user wrote for \p Range: a macro's argument, or else its whole use.
  Location locate(clang::SourceRange Range) const;
  /// For a range of characters in a file.
  Location locate(clang::CharSourceRange Written) const;
  /// Where the token at \p Where is written in each macro that it came through, and their use.
  std::vector<Location> macroSitesOf(clang::SourceLocation Where) const;
  const SourceText &textOf(clang::FileID File) const;
  /// The whole line on which locate() starts.
  std::string lineOf(clang::SourceRange Range) const;
  /// The text of \p Range on one line, or nothing if it is long or comes from a macro's body.
  std::string spelling(clang::SourceRange Range) const;
  /// The tokens that locate() covers, with nothing between them.
  std::string tokensOf(clang::SourceRange Range) const;
  /// For messages. It differs from locate() where the text is a string of another file.
  Location locateForReader(clang::SourceRange Range) const;
  /// "file.cu:12".
  std::string describe(clang::SourceLocation Where) const;
  /// "file.cu:12: message".
  std::string describe(const ParseError &Error) const;

private:
  static llvm::Expected<std::unique_ptr<TranslationUnit>>
  parseWith(Prelude Kind, const std::string &File, const ParseOptions &Options, Workspace &Shared);
  /// Null if there is none, or the file has come to include other libraries.
  static std::unique_ptr<TranslationUnit> parseWithPreamble(Prelude Kind, const std::string &File,
                                                            const ParseOptions &Options,
                                                            Workspace &Shared);
  Preamble preamble() const;
  llvm::Error run(llvm::ArrayRef<std::string> Flags, const std::string &File,
                  const ParseOptions &Options, Workspace &Shared);
  clang::CharSourceRange writtenRange(clang::SourceRange Range) const;

  std::string MainFile;
  std::function<Location(const Location &)> Embedding;
  Workspace *Project = nullptr;
  ParseLog Log;
  PreambleRecorder *Recorder = nullptr;
  bool HasPreamble = false;
  mutable llvm::DenseMap<clang::FileID, bool> VendoredFiles;
  mutable std::map<std::pair<const TranslationUnit *, clang::FileID>, clang::FileID> AdoptedFiles;
  std::vector<std::string> FoundIncludeDirs;
  mutable llvm::DenseMap<clang::FileID, std::string> ShownPaths;
  mutable std::map<clang::FileID, SourceText> Texts;
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Action; ///< Set while its source file is open.
  mutable std::unique_ptr<clang::Parser> ScopeOwner;
};

} // namespace cudalint
