// Collects the edits of one fix, and gives it up if any would fall inside a macro.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/frontend/TranslationUnit.h"

#include <clang/AST/Expr.h>

namespace cudalint {

class Editor {
public:
  explicit Editor(const TranslationUnit &Unit) : Unit(Unit) {}

  /// Whether \p Tokens can be edited, so that a fix can do without them if not.
  bool canReach(clang::SourceRange Tokens) const;
  std::string text(clang::SourceRange Tokens);
  /// The text of \p E, in parentheses unless it binds more tightly than any operator.
  std::string operand(const clang::Expr *E);
  /// The spaces before \p Token, if it is the first on its line.
  std::optional<std::string> indentation(clang::SourceLocation Token);

  /// A line feed in \p Text becomes the file's own line end.
  void replace(clang::SourceRange Tokens, const llvm::Twine &Text);
  void insertBefore(clang::SourceLocation Token, const llvm::Twine &Text);
  void insertAfter(clang::SourceLocation Token, const llvm::Twine &Text);

  void doubtUnless(bool IsProved, const llvm::Twine &Reason);
  void touch(const clang::NamedDecl *Name) { Made.Names.push_back(Name->getNameAsString()); }
  std::optional<Fix> finish(const llvm::Twine &Title);

private:
  clang::CharSourceRange written(clang::SourceRange Tokens);
  void add(clang::SourceLocation Begin, clang::SourceLocation End, std::string Text);

  const TranslationUnit &Unit;
  Fix Made;
  bool HasFailed = false;
};

} // namespace cudalint
