// The questions about a file's AST that lowering, proofs and rules all ask, each answered once.
#pragma once

#include "analyzer/frontend/TranslationUnit.h"
#include "analyzer/ir/Module.h"

#include <clang/AST/ExprCXX.h>

namespace cudalint::lower {

class Ast {
public:
  explicit Ast(const TranslationUnit &Unit) : Unit(Unit), Context(Unit.context()) {}

  /// Nothing for void, records, arrays and vectors. A reference is held as a pointer.
  std::optional<ir::Scalar> scalarOf(clang::QualType Type);
  /// 0 if the size is not known.
  std::uint64_t sizeOf(clang::QualType Type) const;
  unsigned alignOf(clang::QualType Type) const;
  std::int64_t offsetOf(const clang::FieldDecl *Field) const;
  std::int64_t offsetOf(const clang::CXXRecordDecl *Class,
                        const clang::CXXBaseSpecifier &Base) const;

  bool isInProject(const clang::Decl *D);
  /// The parse errors in a function of the project, but for the arms that its instance discards.
  std::vector<const ParseError *> errorsIn(const clang::FunctionDecl *Function);
  /// The first of them.
  const ParseError *errorIn(const clang::FunctionDecl *Function);
  ir::Intrinsic intrinsicOf(const clang::FunctionDecl *Function);
  ir::Summary summarize(const clang::Stmt *Code);

  /// Of a function that another parse defines, if one has been linked.
  std::function<ir::Summary(const clang::FunctionDecl *)> SummarizeElsewhere;
  void forgetSummaries() { Summaries.clear(); }

  const TranslationUnit &Unit;
  clang::ASTContext &Context;

private:
  void summarizeCall(const clang::FunctionDecl *Function, ir::Summary &Sum);

  llvm::DenseMap<const clang::Type *, std::optional<ir::Scalar>> Scalars;
  llvm::DenseMap<const clang::Decl *, bool> InProject;
  llvm::DenseMap<const clang::FunctionDecl *, const ParseError *> Errors;
  llvm::DenseMap<const clang::FunctionDecl *, ir::Intrinsic> Intrinsics;
  llvm::DenseMap<const clang::Stmt *, ir::Summary> Summaries;
};

/// The name of \p D, or nothing if it is an operator or the like.
inline llvm::StringRef plainName(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// The function that \p Function was instantiated from, or else itself.
inline const clang::FunctionDecl *patternOf(const clang::FunctionDecl *Function) {
  const clang::FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  return Pattern ? Pattern : Function;
}

/// Whether the source gives \p D this attribute. Clang adds some that nvcc does not.
template <typename Attribute> bool hasWritten(const clang::Decl *D) {
  const auto *Found = D->getAttr<Attribute>();
  return Found && !Found->isImplicit();
}

/// Whether \p D lies in the namespace \p Name, at any depth.
bool isInNamespace(const clang::Decl *D, llvm::StringRef Name);

inline bool isStream(clang::QualType Type) {
  return Type->isPointerType() && plainName(Type->getPointeeCXXRecordDecl()) == "CUstream_st";
}

/// The function that \p Code itself names or constructs with, if any.
const clang::FunctionDecl *functionUsedBy(const clang::Stmt *Code);

/// The grid, the block, the shared bytes and the stream of \p Call, or nothing if it is broken.
llvm::ArrayRef<const clang::Expr *> configurationOf(const clang::CUDAKernelCallExpr *Call);

/// From the keyword of a branch or a loop to its closing parenthesis, or the condition of a `do`.
/// The whole of any other statement.
clang::SourceRange headOf(const clang::Stmt *Node);

/// Passes over the nodes that only wrap another expression.
const clang::Expr *unwrap(const clang::Expr *E);

} // namespace cudalint::lower
