#include "analyzer/lower/ParameterUses.h"

#include "analyzer/frontend/ParseLog.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::lower {

using namespace clang;

namespace {

class UseFinder : public DynamicRecursiveASTVisitor {
public:
  UseFinder(unsigned Depth, ParameterUses &Found) : Depth(Depth), Found(Found) {}

  bool TraverseDependentSizedArrayTypeLoc(DependentSizedArrayTypeLoc Array,
                                          bool Qualifier) override {
    const llvm::SaveAndRestore Inside(IsInExtent, true);
    return DynamicRecursiveASTVisitor::TraverseDependentSizedArrayTypeLoc(Array, Qualifier);
  }
  bool TraverseBinaryOperator(BinaryOperator *Binary) override {
    const llvm::SaveAndRestore Inside(IsInExtent, IsInExtent || Binary->isRelationalOp());
    return DynamicRecursiveASTVisitor::TraverseBinaryOperator(Binary);
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (const auto *Parameter = dyn_cast<NonTypeTemplateParmDecl>(Name->getDecl());
        Parameter && IsInExtent)
      Found.Extents.insert(Parameter->getIndex());
    return true;
  }
  bool VisitCXXDependentScopeMemberExpr(CXXDependentScopeMemberExpr *Use) override {
    const QualType Base = Use->getBaseType();
    return need(Use->isArrow() ? Base->getPointeeOrArrayElementType() : Base.getTypePtr(),
                Use->getMember());
  }
  bool VisitDependentScopeDeclRefExpr(DependentScopeDeclRefExpr *Use) override {
    return need(Use->getQualifier(), Use->getDeclName());
  }
  bool VisitDependentNameType(DependentNameType *Use) override {
    return need(Use->getQualifier(), Use->getIdentifier());
  }

private:
  bool need(NestedNameSpecifier Scope, DeclarationName Member) {
    return Scope.getKind() != NestedNameSpecifier::Kind::Type || need(Scope.getAsType(), Member);
  }
  bool need(const Type *Owner, DeclarationName Member) {
    if (const auto *Parameter = dyn_cast<TemplateTypeParmType>(Owner->getCanonicalTypeInternal());
        Parameter && Parameter->getDepth() == Depth)
      Found.Members[Parameter->getIndex()].insert(Member);
    return true;
  }

  unsigned Depth;
  ParameterUses &Found;
  bool IsInExtent = false;
};

/// Follows names to their declarations within the kernel.
class Tracer : public DynamicRecursiveASTVisitor {
public:
  explicit Tracer(unsigned Depth) : Depth(Depth) {}

  bool VisitTemplateTypeParmType(TemplateTypeParmType *Name) override {
    if (Name->getDepth() == Depth)
      Found.insert(Name->getIndex());
    return true;
  }
  bool VisitTypedefType(TypedefType *Name) override { return follow(Name->getDecl()); }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override {
    if (const auto *Parameter = dyn_cast<NonTypeTemplateParmDecl>(Name->getDecl());
        Parameter && Parameter->getDepth() == Depth)
      Found.insert(Parameter->getIndex());
    return follow(Name->getDecl());
  }

  /// The nearer a parameter is to what was traversed, the earlier it comes.
  void finish() {
    for (std::size_t Next = 0; Next < Named.size();) {
      Decl *D = Named[Next++];
      const auto *Variable = dyn_cast<VarDecl>(D);
      // The value of a variable that is set at run time is no cause of an error.
      if (Variable && !Variable->getType().isConstQualified() &&
          !Variable->getType()->getContainedAutoType())
        TraverseType(Variable->getType());
      else
        TraverseDecl(D);
    }
  }

  llvm::SmallSetVector<unsigned, 8> Found;

private:
  bool follow(Decl *D) {
    if (D->getDeclContext()->isDependentContext() || isa<NonTypeTemplateParmDecl>(D))
      Named.insert(D);
    return true;
  }

  unsigned Depth;
  llvm::SetVector<Decl *> Named;
};

} // namespace

ParameterUses::ParameterUses(FunctionTemplateDecl *Template) {
  UseFinder(Template->getTemplateParameters()->getDepth(), *this)
      .TraverseDecl(Template->getTemplatedDecl());
}

llvm::SmallVector<unsigned> parametersBehind(FunctionTemplateDecl *Template, SourceLocation Where) {
  const FunctionDecl *Kernel = Template->getTemplatedDecl();
  const auto Holds = [&](const auto *Node) {
    return Node &&
           liesIn(Where, Node->getSourceRange(), Kernel->getASTContext().getSourceManager());
  };
  Tracer Trace(Template->getTemplateParameters()->getDepth());
  for (ParmVarDecl *Parameter : llvm::make_filter_range(Kernel->parameters(), Holds))
    Trace.TraverseDecl(Parameter);

  llvm::SmallVector<Stmt *> Conditions;
  for (Stmt *Next = Holds(Kernel->getBody()) ? Kernel->getBody() : nullptr; Next;) {
    if (auto *If = dyn_cast<IfStmt>(Next); If && If->isConstexpr())
      Conditions.push_back(If->getCond());
    if (isa<Expr, DeclStmt, AsmStmt>(Next)) {
      Trace.TraverseStmt(Next);
      break;
    }
    const auto Inner = llvm::find_if(Next->children(), Holds);
    Next = Inner == Next->child_end() ? nullptr : *Inner;
  }
  Trace.finish();
  for (Stmt *Condition : llvm::reverse(Conditions))
    Trace.TraverseStmt(Condition);
  Trace.finish();
  if (Trace.Found.empty())
    Trace.Found.insert_range(llvm::seq(Template->getTemplateParameters()->size()));
  return {Trace.Found.begin(), Trace.Found.end()};
}

} // namespace cudalint::lower
