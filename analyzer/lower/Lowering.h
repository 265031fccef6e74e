// Gives the sites, types, variables and functions of an AST their entries in a module.
#pragma once

#include "analyzer/lower/Ast.h"
#include "analyzer/lower/SourceMap.h"

namespace cudalint::lower {

class Lowering : public ir::Source {
public:
  explicit Lowering(Ast &Tree) : Tree(Tree) {}

  ir::SiteId siteOf(const clang::Stmt *Node);
  /// For what has no node of its own, such as the destruction of a member.
  ir::SiteId siteAt(clang::SourceLocation Where);
  /// Another site for the same node.
  ir::SiteId twinOf(ir::SiteId Site);
  ir::TypeId typeOf(clang::QualType Type);
  /// The same for all functions that one pointer can lead to.
  ir::TypeId signatureOf(clang::QualType FunctionType);
  ir::VariableId variableOf(const clang::VarDecl *Variable);
  ir::FunctionId functionOf(const clang::FunctionDecl *Function);

  /// A copy for use without the AST. All of the project's \p Definitions are lowered in it.
  ir::Module exportProject(llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  Ast &Tree;
  SourceMap Map;

private:
  void lower(ir::FunctionId Id) override;
  ir::FunctionId add(ir::Function Made, const clang::ValueDecl *Declaration);
  void collectLeaves(clang::QualType Type, std::int64_t Offset, llvm::StringRef Field,
                     std::vector<ir::Leaf> &Leaves);

  llvm::DenseMap<const clang::Stmt *, ir::SiteId> Sites;
  llvm::DenseMap<std::pair<const clang::Type *, unsigned>, ir::TypeId> Types;
  std::map<std::vector<const clang::Type *>, ir::TypeId> Signatures;
  llvm::DenseMap<const clang::VarDecl *, ir::VariableId> Variables;
  llvm::DenseMap<const clang::FunctionDecl *, ir::FunctionId> Functions;
};

} // namespace cudalint::lower
