// Instantiates kernel templates with arguments that may not compile, and tells where they do not.
#pragma once

#include "analyzer/lower/Candidates.h"

namespace cudalint::lower {

struct Obstacle {
  /// The place in the kernel's own text that leads to the error, if that is known.
  clang::SourceLocation Within;
  ParseError Error;
};

struct Attempt {
  const clang::FunctionDecl *Instance = nullptr; ///< Null if the arguments do not compile.
  std::vector<Obstacle> Obstacles;               ///< In the order of the kernel's text.
};

/// One for a file. Clang reports an error only once, so this remembers which functions have one.
class Attempts : private clang::DiagnosticConsumer {
public:
  /// While it lives, errors come here and not to the file's log: our guesses are not the user's.
  explicit Attempts(Ast &Code);
  ~Attempts() override;

  Attempt run(clang::FunctionTemplateDecl *Template, const TemplateArguments &Arguments);

private:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  Attempt substitute(clang::FunctionTemplateDecl *Template, const TemplateArguments &Arguments);
  Attempt instantiate(clang::FunctionDecl *Instance);
  /// The error in \p Function or in what it calls.
  const ParseError *errorBehind(const clang::FunctionDecl *Function,
                                llvm::DenseSet<const clang::Decl *> &Seen) const;

  Ast &Code;
  clang::DiagnosticConsumer *Log;
  clang::SourceRange Text; ///< Of the kernel that is being instantiated.
  std::vector<Obstacle> Met;
  llvm::DenseMap<const clang::Decl *, ParseError> Spoiled;
  std::map<llvm::FoldingSetNodeID, Attempt> Made; ///< By the template and its arguments.
};

} // namespace cudalint::lower
