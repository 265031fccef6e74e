// Gives the code of another parse nodes in the AST of the file that is linted, to be reported at.
#pragma once

#include "analyzer/lower/Ast.h"
#include "analyzer/lower/SourceMap.h"

namespace cudalint::lower {

/// Where both parses have the same code, that is the node. Otherwise it is a proxy, which has a
/// place and a name and nothing in it.
class Proxies {
public:
  Proxies(Ast &Guest, Ast &Home, SourceMap &Map) : Guest(Guest), Home(Home), Map(Map) {}

  /// Makes \p Definitions of the home file, and all in them, stand for their like in the guest.
  void addTwins(llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  const clang::Stmt *of(const clang::Stmt *Node);
  const clang::VarDecl *of(const clang::VarDecl *Variable);
  const clang::FunctionDecl *of(const clang::FunctionDecl *Function);

private:
  /// The kind of a node, its first token where it is used and where it is spelt, and its last.
  using Place = std::tuple<unsigned, clang::SourceLocation, unsigned, clang::SourceLocation>;

  Place placeOf(const Ast &Owner, unsigned Kind, clang::SourceRange Range) const;
  clang::SourceLocation adopt(clang::SourceLocation Where) const;
  clang::IdentifierInfo *nameOf(const clang::NamedDecl *D) const;

  Ast &Guest, &Home;
  SourceMap &Map;
  std::map<Place, const clang::Stmt *> TwinNodes;
  std::map<Place, const clang::FunctionDecl *> TwinFunctions;
};

} // namespace cudalint::lower
