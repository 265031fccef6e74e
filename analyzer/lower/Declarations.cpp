#include "analyzer/lower/Declarations.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>

namespace cudalint::lower {

using namespace clang;

namespace {

class Collector : public DynamicRecursiveASTVisitor {
public:
  explicit Collector(Ast &Code) : Code(Code) {
    ShouldVisitTemplateInstantiations = ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(Decl *D) override {
    auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (!Function || !Function->doesThisDeclarationHaveABody())
      return DynamicRecursiveASTVisitor::TraverseDecl(D);
    if (!Code.isInProject(Function) || !Seen.insert(Function).second)
      return true;
    Found.Functions.push_back(Function);
    const FunctionDecl *Outer = std::exchange(Within, Function);
    DynamicRecursiveASTVisitor::TraverseDecl(D);
    Within = Outer;
    return true;
  }
  bool VisitDeclRefExpr(DeclRefExpr *Name) override { return note(Name->getDecl()); }
  bool VisitMemberExpr(MemberExpr *Name) override { return note(Name->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) override { return note(E->getConstructor()); }
  bool VisitCallExpr(CallExpr *Call) override {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Within)
      return true;
    if (isa<CUDAKernelCallExpr>(Call) ||
        (Callee && Code.intrinsicOf(Callee).Does == ir::Effect::Launch))
      Found.LaunchCalls.insert({Call, Within});
    else if (Callee && isLauncher(Code, Callee))
      Found.LauncherCalls.insert({Call, Within});
    return true;
  }

  /// Goes through the launchers and the kernels that are named and have not been met.
  void followNames() {
    // The list grows on the way.
    for (std::size_t Next = 0; Next < Found.Named.size();)
      if (const FunctionDecl *Function = Found.Named[Next++]->getDefinition();
          Function && (Function->hasAttr<CUDAGlobalAttr>() || isLauncher(Code, Function)))
        TraverseDecl(const_cast<FunctionDecl *>(Function));
  }

  Declarations Found;

private:
  bool note(const Decl *D) {
    if (const auto *Function = dyn_cast<FunctionDecl>(D); Function && Code.isInProject(Function))
      Found.Named.insert(Function->getCanonicalDecl());
    return true;
  }

  Ast &Code;
  llvm::DenseSet<const FunctionDecl *> Seen;
  const FunctionDecl *Within = nullptr;
};

} // namespace

bool isLauncher(Ast &Code, const FunctionDecl *Function) {
  return Function->hasBody(Function) && Code.isInProject(Function) &&
         !Function->isDependentContext() && !Function->hasAttr<CUDAGlobalAttr>() &&
         !hasWritten<CUDADeviceAttr>(Function) && Code.summarize(Function->getBody()).HasLaunch;
}

Declarations findDeclarations(Ast &Code) {
  Collector Finder(Code);
  // This leaves the precompiled headers on disk.
  for (Decl *D : Code.Context.getTranslationUnitDecl()->noload_decls())
    if (Code.Unit.isOwn(D->getLocation()))
      Finder.TraverseDecl(D);
  Finder.followNames();
  return std::move(Finder.Found);
}

} // namespace cudalint::lower
