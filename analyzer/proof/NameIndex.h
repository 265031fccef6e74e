// Every declaration and every use of a name in the project, in each instance of its templates.
#pragma once

#include "analyzer/lower/Ast.h"
#include "analyzer/proof/TextIndex.h"

#include <clang/AST/ParentMap.h>

namespace cudalint {

struct Reference {
  const clang::Expr *Name;
  const clang::FunctionDecl *Within; ///< Null outside functions.
  /// The launch that has it as its kernel, if there is one.
  const clang::CUDAKernelCallExpr *Launch = nullptr;
  bool IsInLaunchShape = false;
};

/// It sees types and implicit code too. The AST alone could still hide a use, in a template with no
/// instance or an arm of `if constexpr` that none takes, so it is held against the text.
class NameIndex {
public:
  NameIndex(lower::Ast &Code, const TextIndex &Text);

  llvm::ArrayRef<Reference> referencesTo(const clang::Decl *Name) const;
  /// Whether each word that spells \p Name, in its scope, is a declaration or a known reference.
  bool knowsEveryMention(const clang::NamedDecl *Name) const;
  llvm::ArrayRef<const clang::NamedDecl *> declarationsOf(const clang::IdentifierInfo *Name) const;

  /// All that were made from the same text as the argument, which is one of them.
  llvm::ArrayRef<const clang::FunctionDecl *>
  instancesOf(const clang::FunctionDecl *Function) const;
  llvm::ArrayRef<const clang::VarDecl *> instancesOf(const clang::VarDecl *Variable) const;
  llvm::ArrayRef<Reference> instancesOf(const clang::CUDAKernelCallExpr *Launch) const;

  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const { return Kernels; }
  llvm::ArrayRef<const clang::UsingDirectiveDecl *> usingDirectives() const { return Directives; }

  /// Of its body, which leaves out types. It is empty for null.
  const clang::ParentMap &parentsIn(const clang::FunctionDecl *Function);

private:
  class Builder;

  const TextIndex &Text;
  llvm::DenseMap<const clang::Decl *, std::vector<Reference>> References;
  llvm::DenseMap<const clang::IdentifierInfo *, std::vector<const clang::NamedDecl *>> Declarations;
  llvm::DenseSet<clang::SourceLocation> Known;
  llvm::DenseMap<clang::SourceLocation, std::vector<const clang::FunctionDecl *>> Functions;
  llvm::DenseMap<clang::SourceLocation, std::vector<const clang::VarDecl *>> Variables;
  llvm::DenseMap<clang::SourceLocation, std::vector<Reference>> Launches;
  std::vector<const clang::FunctionDecl *> Kernels;
  std::vector<const clang::UsingDirectiveDecl *> Directives;
  std::map<const clang::FunctionDecl *, clang::ParentMap> Parents;
};

/// The function whose body declares \p Name, even if it is `extern`. Null if there is none.
inline const clang::FunctionDecl *ownerOf(const clang::Decl *Name) {
  return llvm::dyn_cast_or_null<clang::FunctionDecl>(
      Name->getParentFunctionOrMethod(/*LexicalParent=*/true));
}

} // namespace cudalint
