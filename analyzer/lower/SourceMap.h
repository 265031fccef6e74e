// The way back from the ids of a module to the AST that it was lowered from.
#pragma once

#include "analyzer/ir/Ids.h"

#include <clang/AST/Expr.h>

namespace cudalint::lower {

/// The id 0 gives null.
struct SourceMap {
  /// Null for a statement.
  const clang::Expr *operator[](ir::SiteId Id) const {
    return llvm::dyn_cast_or_null<clang::Expr>(Sites[Id]);
  }
  const clang::VarDecl *operator[](ir::VariableId Id) const { return Variables[Id]; }
  /// The definition, if there is one. Null for the initializer of a variable.
  const clang::FunctionDecl *operator[](ir::FunctionId Id) const {
    return llvm::dyn_cast_or_null<clang::FunctionDecl>(Functions[Id]);
  }
  clang::SourceRange rangeOf(ir::SiteId Id) const {
    return Id ? Sites[Id]->getSourceRange() : clang::SourceRange();
  }
  /// Where a diagnostic about the site points.
  clang::SourceLocation locationOf(ir::SiteId Id) const {
    return (*this)[Id] ? (*this)[Id]->getExprLoc() : rangeOf(Id).getBegin();
  }

  /// Whether a node or a declaration only marks a place in another file. See Proxies.
  bool isProxy(const void *Node) const { return Proxies.contains(Node); }

  /// The operands of an `asm` statement that give the address of an access, and of a copy's source.
  struct PtxAccess {
    const clang::Expr *Address = nullptr, *Source = nullptr;
  };
  /// By the site and the gpu::Operation.
  llvm::DenseMap<std::pair<ir::SiteId, unsigned>, PtxAccess> PtxAccesses;
  llvm::DenseSet<const void *> Proxies;
  ir::Table<ir::SiteId, const clang::Stmt *> Sites;
  ir::Table<ir::VariableId, const clang::VarDecl *> Variables;
  ir::Table<ir::FunctionId, const clang::ValueDecl *> Functions;
};

} // namespace cudalint::lower
