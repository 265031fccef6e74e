// Makes Clang accept what nvcc does, where no flag and no header can.
#pragma once

#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>

namespace cudalint {

/// Lets barriers and pipelines of libcu++ be `__shared__`, and leaves out the libraries' host code.
std::unique_ptr<clang::ASTConsumer> createLenientConsumer(clang::CompilerInstance &Compiler);
/// Parses only, with that consumer.
std::unique_ptr<clang::FrontendAction> createLenientParser();

/// Doubles the `%` of a register such as `%laneid` in inline PTX. Clang takes it for a bad escape
/// and drops the statement.
class PtxEscaper {
public:
  explicit PtxEscaper(clang::Preprocessor &Preprocessor) : Preprocessor(&Preprocessor) {}

  /// To be called with each token on its way to the parser.
  void see(clang::Token &Token);

private:
  clang::Preprocessor *Preprocessor;
  bool IsInAsm = false;
};

} // namespace cudalint
