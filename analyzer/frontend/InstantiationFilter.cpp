#include "analyzer/frontend/InstantiationFilter.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

namespace cudalint {

using namespace clang;

namespace {

class InstantiationFilter : public ASTConsumer {
public:
  explicit InstantiationFilter(CompilerInstance &Compiler) : Compiler(Compiler) {}

  /// Clang calls this just after it has queued \p Function.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    auto &Queue = Compiler.getSema().PendingInstantiations;
    if (!Queue.empty() && Queue.back().first == Function && !isNeeded(Function))
      Queue.pop_back();
  }

private:
  bool isInLibrary(const Decl *D) const {
    return Compiler.getSourceManager().isInSystemHeader(D->getLocation());
  }

  /// Whether it is of the parts of Thrust and CUB that launch the library's own kernels.
  bool isDispatcher(const FunctionDecl *Function) const {
    if (!isInLibrary(Function) || Function->isConstexpr())
      return false;
    const auto *Class = dyn_cast<CXXRecordDecl>(Function->getParent());
    for (const DeclContext *Scope = Function->getParent(); Scope; Scope = Scope->getParent())
      if (const auto *Space = dyn_cast<NamespaceDecl>(Scope);
          Space && (Class ? Space->getName() == "cub" && Class->getName().starts_with("Device")
                          : Space->getName() == "cuda_cub"))
        return true;
    return false;
  }

  bool isNeeded(const FunctionDecl *Function) {
    if (isDispatcher(Function))
      return false;
    if (!isInLibrary(Function) || Function->isConstexpr() || Function->hasAttr<CUDADeviceAttr>() ||
        (Function->getIdentifier() && Function->getName() == "swap"))
      return true;
    const TemplateArgumentList *Own = Function->getTemplateSpecializationArgs();
    return (Own && leadsBack(Own->asArray())) || leadsBack(dyn_cast<Decl>(Function->getParent()));
  }

  /// Whether a library that is given this can instantiate the project's code, and a launch in it:
  /// `std::visit` with a generic lambda, say.
  bool leadsBack(const Decl *D) {
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(D);
    if (!Class)
      return false;
    if (const auto [Entry, IsNew] = Verdicts.try_emplace(Class, false); !IsNew)
      return Entry->second;
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
    const auto IsHostTemplate = [](const NamedDecl *Call) {
      const FunctionDecl *Function = Call->getAsFunction();
      const auto *Device = Function ? Function->getAttr<CUDADeviceAttr>() : nullptr;
      return Function && (!Device || Device->isImplicit()) &&
             Function->getTemplatedKind() != FunctionDecl::TK_NonTemplate;
    };
    const bool Verdict =
        (!isInLibrary(Class) &&
         llvm::any_of(
             Class->lookup(Class->getASTContext().DeclarationNames.getCXXOperatorName(OO_Call)),
             IsHostTemplate)) ||
        (Instance && leadsBack(Instance->getTemplateArgs().asArray())) ||
        leadsBack(dyn_cast<Decl>(Class->getParent()));
    return Verdicts[Class] = Verdict;
  }

  bool leadsBack(llvm::ArrayRef<TemplateArgument> Arguments) {
    return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
      if (Argument.getKind() == TemplateArgument::Pack)
        return leadsBack(Argument.getPackAsArray());
      if (Argument.getKind() == TemplateArgument::Template)
        return !Argument.getAsTemplate().getAsTemplateDecl() ||
               !isInLibrary(Argument.getAsTemplate().getAsTemplateDecl());
      return Argument.getKind() == TemplateArgument::Type &&
             leadsBack(Argument.getAsType().getNonReferenceType()->getAsCXXRecordDecl());
    });
  }

  CompilerInstance &Compiler;
  llvm::DenseMap<const CXXRecordDecl *, bool> Verdicts;
};

} // namespace

std::unique_ptr<ASTConsumer> createInstantiationFilter(CompilerInstance &Compiler) {
  return std::make_unique<InstantiationFilter>(Compiler);
}

} // namespace cudalint
