// The values that a template parameter may plausibly have.
#pragma once

#include "analyzer/lower/Ast.h"

#include <clang/AST/DeclTemplate.h>

namespace cudalint::lower {

/// By position. Those that are left off take their defaults.
using TemplateArguments = llvm::SmallVector<clang::TemplateArgument, 8>;

clang::TemplateArgumentListInfo spell(clang::Sema &Semantics, const TemplateArguments &Arguments,
                                      clang::SourceLocation Where);

/// Null if \p Parameter is no number.
clang::TemplateArgument numberFor(const clang::NamedDecl *Parameter, std::int64_t Number);

/// Null if it has none that stands by itself.
clang::TemplateArgument defaultOf(const clang::NamedDecl *Parameter);

/// How many of \p Parameters must be given for the rest to have defaults.
unsigned countRequired(const clang::TemplateParameterList &Parameters);

/// A first guess at all the parameters of a template.
struct Choice {
  /// The Nth digit, to the base of their count, picks the Nth type parameter from the usual types.
  unsigned Types;
  unsigned Extent, Other;
  bool Flag;
};

class Candidates {
public:
  explicit Candidates(Ast &Code);

  /// Takes a digit off the types of \p Pick, if it uses one. Null if nothing fits.
  clang::TemplateArgument usual(const clang::NamedDecl *Parameter, Choice &Pick,
                                bool IsExtent) const;

  /// What to try for a parameter that is to blame for \p Error, with the likeliest first.
  /// \p Members are those that the kernel itself asks of a type.
  TemplateArguments others(const clang::NamedDecl *Parameter,
                           llvm::SmallVector<clang::DeclarationName> Members,
                           llvm::StringRef Error) const;

private:
  void collect(clang::Decl *D);
  TemplateArguments classesWith(llvm::ArrayRef<clang::DeclarationName> Members) const;
  TemplateArguments instancesOf(clang::ClassTemplateDecl *Template) const;
  TemplateArguments functionsFor(const clang::NonTypeTemplateParmDecl *Parameter) const;

  Ast &Code;
  std::vector<clang::QualType> UsualTypes, RarerTypes;
  /// The project's own, with templates among the classes.
  std::vector<const clang::CXXRecordDecl *> Classes;
  std::vector<clang::FunctionDecl *> DeviceFunctions;
};

} // namespace cudalint::lower
