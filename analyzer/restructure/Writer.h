// Writes statements into a function in the layout that it has.
#pragma once

#include "analyzer/rewrite/Editor.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

/// What to write in place of some nodes.
using Substitutions = llvm::MapVector<const clang::Stmt *, std::string>;

/// New code is given as lines that each end in a line feed, with no indentation but that of their
/// own nesting. A statement that is no part of a block gets braces when it gets neighbours.
class Writer {
public:
  Writer(Prover &Proofs, const clang::FunctionDecl *Function, Editor &Change);

  /// \p Wanted, with a number if the function or a macro has that name.
  std::string name(const llvm::Twine &Wanted);
  /// A new name for something that belongs to \p Old: `x_out`, or `xIndexOut`.
  std::string nameAfter(llvm::StringRef Old, llvm::StringRef Suffix);
  /// How the declarations that \p Near names write \p Type, which may be by a macro or a parameter.
  std::string typeText(clang::QualType Type, const clang::Expr *Near);
  std::string typeText(const clang::VarDecl *Variable);

  std::string text(const clang::Stmt *Node, const Substitutions &With = {});
  /// The lines from \p First to \p Last, with the comments between them.
  std::string lines(const clang::Stmt *First, const clang::Stmt *Last,
                    const Substitutions &With = {});
  std::string indented(llvm::StringRef Lines) const;
  /// `Head { Lines }`.
  std::string block(const llvm::Twine &Head, llvm::StringRef Lines) const;
  /// `Head` and one statement below it.
  std::string clause(const llvm::Twine &Head, const llvm::Twine &Statement) const;

  /// Before all of the function's own statements.
  void first(const llvm::Twine &Lines);
  void before(const clang::Stmt *Statement, const llvm::Twine &Lines);
  void after(const clang::Stmt *Statement, const llvm::Twine &Lines);
  /// Puts the statements from \p First to \p Last, which are neighbours, into a block behind \p
  /// Head.
  void wrap(const clang::Stmt *First, const clang::Stmt *Last, const llvm::Twine &Head,
            const llvm::Twine &Opening = "", const llvm::Twine &Closing = "");
  /// Makes of `if (c) return;` in the function's own block a condition around all that follows.
  void invertReturn(const clang::IfStmt *Exit);
  /// Puts \p Head in place of `if (c) return;`, around all that follows.
  void replaceReturn(const clang::IfStmt *Exit, const llvm::Twine &Head);
  void remove(const clang::Stmt *Statement);
  /// The text of what holds unless \p Condition does.
  std::string negation(const clang::Expr *Condition, const Substitutions &With = {});

  /// Gives the editor all that was asked for.
  void finish();

private:
  struct Surroundings {
    std::string Before, After;
  };
  struct Wrapping {
    unsigned Begin, End;
  };

  /// With its pragma.
  const clang::Stmt *whole(const clang::Stmt *Statement) const;
  unsigned beginOf(const clang::Stmt *Statement);
  /// Behind its semicolon or its brace.
  unsigned endOf(const clang::Stmt *Statement);
  unsigned lineStartOf(unsigned Offset) const;
  llvm::StringRef marginAt(unsigned Offset) const;
  bool startsLine(unsigned Offset) const;
  /// Behind the comment that ends its line, or else \p Offset itself.
  unsigned pastComment(unsigned Offset) const;
  /// The start of the comment lines right above \p Offset, or of its own.
  unsigned aboveComments(unsigned Offset) const;
  /// That of the line of \p Offset, once the blocks around it are written.
  std::string indentationAt(unsigned Offset) const;
  std::string splice(unsigned Begin, unsigned End, const Substitutions &With);
  void put(unsigned Begin, unsigned End, const llvm::Twine &Text);
  void surround(const clang::Stmt *Statement, const Surroundings &New);

  Prover &Proofs;
  const clang::FunctionDecl *Function;
  Editor &Change;
  const clang::ParentMap &Parents;
  clang::FileID File;
  llvm::StringRef Buffer;
  std::string Step; ///< One level of indentation.
  llvm::StringSet<> Taken;
  llvm::MapVector<const clang::Stmt *, Surroundings> Around;
  std::vector<Wrapping> Wrapped, Removed;
};

} // namespace cudalint
