// How the text of a kernel template uses its template parameters, each known by its position.
#pragma once

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::lower {

struct ParameterUses {
  explicit ParameterUses(clang::FunctionTemplateDecl *Template);

  /// Those that size an array or bound an index.
  llvm::DenseSet<unsigned> Extents;
  /// The members that a type must have.
  llvm::DenseMap<unsigned, llvm::SmallSetVector<clang::DeclarationName, 8>> Members;
};

/// Those that the code at \p Where rests on, through its constants and aliases, and then those that
/// decide whether it is compiled. All of them if it names none.
llvm::SmallVector<unsigned> parametersBehind(clang::FunctionTemplateDecl *Template,
                                             clang::SourceLocation Where);

} // namespace cudalint::lower
