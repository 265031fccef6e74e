// What a parse saw that the AST does not keep: errors, missing headers, and lost kernels.
#pragma once

#include "analyzer/frontend/PreprocessorLog.h"

#include <clang/Basic/Diagnostic.h>

#include <set>
#include <string>
#include <vector>

namespace cudalint {

struct ParseError {
  clang::SourceLocation Where;
  std::string Message;
};

/// By where their macros are used.
bool liesIn(clang::SourceLocation Where, clang::SourceRange Range,
            const clang::SourceManager &Sources);

/// Whether it is an error that nvcc would have too, and that harms the AST.
bool isRealError(clang::DiagnosticsEngine::Level Level, const clang::Diagnostic &Info);

class ParseLog : public clang::DiagnosticConsumer {
public:
  void watch(clang::Preprocessor &Preprocessor);
  /// To be called with each token on its way to the parser.
  void see(const clang::Token &Token, const clang::SourceManager &Sources);
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// The first error inside \p Range, if there is one.
  const ParseError *errorIn(clang::SourceRange Range, const clang::SourceManager &Sources) const;

  std::vector<ParseError> Errors;
  /// Whether an error may come from a system header that the file did not ask for.
  bool BlamesSystemHeader = false;
  /// Why some of the text was never parsed, if it was not.
  std::optional<ParseError> BrokenOff;
  std::set<std::string> MissingHeaders;
  /// The canonical paths of the project's headers that were read.
  std::set<std::string> Included;
  /// Each `__global__` and each `<<<` in the project's files. Clang drops broken code without a
  /// trace, so these are what shows that a kernel or a launch never reached the AST.
  std::vector<clang::SourceLocation> KernelMarks, LaunchMarks;
  PreprocessorLog Preprocessed;

private:
  bool IsAfterClash = false;
};

} // namespace cudalint
