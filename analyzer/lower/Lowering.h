// Gives the sites, types, variables and functions of an AST their entries in a module.
#pragma once

#include "analyzer/lower/Ast.h"
#include "analyzer/lower/Linker.h"
#include "analyzer/lower/Proxies.h"

namespace cudalint::lower {

class Lowering : public ir::Source {
public:
  explicit Lowering(Ast &Tree) : Tree(Tree), Map(OwnMap), Home(*this) {}
  /// A guest, which lowers another parse into the module of \p Home.
  Lowering(Ast &Tree, Lowering &Home)
      : Source(Home.Code), Tree(Tree), Map(Home.Map), Home(Home),
        Stands(std::in_place, Tree, Home.Tree, Home.Map) {}

  bool isGuest() const { return &Home != this; }
  /// Lets the other parses reach \p Definitions, and this one theirs. The first call counts.
  void link(Linker &Table, llvm::ArrayRef<const clang::FunctionDecl *> Definitions);
  /// For a guest that is another parse of the same file. See Proxies.
  void addTwins(llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  ir::SiteId siteOf(const clang::Stmt *Node);
  /// For what has no node of its own, such as the destruction of a member.
  ir::SiteId siteAt(clang::SourceLocation Where);
  /// Another site for the same node.
  ir::SiteId twinOf(ir::SiteId Site);
  /// With \p Packing, it is aligned to no more than that.
  ir::TypeId typeOf(clang::QualType Type, unsigned Packing = 0);
  /// The same for all functions that one pointer can lead to.
  ir::TypeId signatureOf(clang::QualType FunctionType);
  ir::VariableId variableOf(const clang::VarDecl *Variable);
  ir::FunctionId functionOf(const clang::FunctionDecl *Function);

  /// A copy for use without the AST. All of the project's \p Definitions are lowered in it.
  ir::Module exportProject(llvm::ArrayRef<const clang::FunctionDecl *> Definitions);

  Ast &Tree;
  SourceMap &Map;

private:
  void lower(ir::FunctionId Id) override;
  ir::FunctionId add(ir::Function Made, const clang::ValueDecl *Declaration);
  void collectLeaves(clang::QualType Type, std::int64_t Offset, llvm::StringRef Field,
                     std::vector<ir::Leaf> &Leaves);

  SourceMap OwnMap;
  Lowering &Home;
  std::optional<Proxies> Stands; ///< Of a guest.
  Linker *Symbols = nullptr;     ///< Only if there is more than one parse.
  /// In the home file's: who lowers each function, and from what.
  ir::Table<ir::FunctionId, std::pair<Lowering *, const clang::ValueDecl *>> Origins;

  llvm::DenseMap<const clang::Stmt *, ir::SiteId> Sites;
  llvm::DenseMap<std::pair<const clang::Type *, unsigned>, ir::TypeId> Types;
  std::map<std::vector<const clang::Type *>, ir::TypeId> Signatures;
  llvm::DenseMap<const clang::VarDecl *, ir::VariableId> Variables;
  llvm::DenseMap<const clang::FunctionDecl *, ir::FunctionId> Functions;
};

} // namespace cudalint::lower
