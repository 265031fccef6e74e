// Collects the edits of one fix and its doubts, and gives it up if an edit would fall inside a
// macro.
#pragma once

#include "analyzer/finding/Fix.h"
#include "analyzer/proof/Prover.h"

namespace cudalint {

class Editor {
public:
  explicit Editor(Prover &Proofs) : Proofs(Proofs), Unit(Proofs.Code.Unit) {}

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

  /// For text between tokens. \p Characters must lie in a file.
  void replace(clang::CharSourceRange Characters, const llvm::Twine &Text) {
    add(Characters.getBegin(), Characters.getEnd(), Text.str());
  }
  /// The characters of \p Tokens. The fix is given up if they are in the body of a macro.
  clang::CharSourceRange written(clang::SourceRange Tokens);
  /// Takes in the edits and the doubts of \p Part, which may be of another parse.
  void absorb(const Fix &Part);
  void giveUp() { HasFailed = true; }
  bool hasFailed() const { return HasFailed; }
  Claim &claims() { return Made.Claims; }

  void doubt(const llvm::Twine &Reason) { Made.doubt(Reason.str()); }
  void doubtUnless(bool IsProved, const llvm::Twine &Reason);
  /// For a proof that needs to know all that some code does, and has met \p Constructs in it.
  void doubtUnknown(llvm::ArrayRef<std::string> Constructs);
  /// Says that the fix bears on each instance of \p Function and on the kernels that run one. It is
  /// in doubt unless every build reads them alike.
  void restOn(const clang::FunctionDecl *Function);
  void restOn(const clang::RecordDecl *Type) { Subjects.insert(Type); }
  void restOn(const clang::Expr *Value) { Subjects.insert(Value); }
  void restOn(llvm::ArrayRef<Reference> More) { llvm::append_range(Launches, More); }
  std::optional<Fix> finish(const llvm::Twine &Title);

private:
  void add(clang::SourceLocation Begin, clang::SourceLocation End, std::string Text);
  void add(Edit Change);

  Prover &Proofs;
  const TranslationUnit &Unit;
  Fix Made;
  llvm::SetVector<Variability::Node> Subjects;
  std::vector<Reference> Launches;
  std::vector<std::string> Unknown;
  bool HasFailed = false;
};

} // namespace cudalint
