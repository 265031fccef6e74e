#include "analyzer/lower/Linker.h"

#include "analyzer/lower/Lowering.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>

namespace cudalint::lower {

using namespace clang;

namespace {

bool isKernel(const FunctionDecl *Function) { return Function->hasAttr<CUDAGlobalAttr>(); }

/// Empty for what has errors. A name that only its own file sees gets that file's path.
std::string symbolOf(const Lowering &Owner, const ValueDecl *D) {
  if (D->isInvalidDecl() || D->isTemplated() || D->getType()->containsErrors())
    return "";
  return (D->isExternallyVisible() ? "" : Owner.Tree.Unit.path()) +
         ASTNameGenerator(Owner.Tree.Context).getName(D);
}

} // namespace

bool isExportedToDevice(const FunctionDecl *Function) {
  return (isKernel(Function) || hasWritten<CUDADeviceAttr>(Function)) &&
         Function->isExternallyVisible() && !Function->isDependentContext() &&
         (!Function->isInlined() || isKernel(Function)) &&
         (!Function->hasBody() ||
          Function->getTemplateSpecializationKind() != TSK_ImplicitInstantiation);
}

bool isExportedToHost(const FunctionDecl *Function) {
  return !isKernel(Function) && !hasWritten<CUDADeviceAttr>(Function) && !Function->isMain() &&
         Function->isExternallyVisible() && !Function->isDependentContext() &&
         !Function->isInlined() && !Function->isImplicit() && !Function->isDefaulted();
}

bool Linker::isLinked(const FunctionDecl *Function) const {
  return isExportedToDevice(Function) || (JoinsHostCode && isExportedToHost(Function));
}

void Linker::offer(Lowering &Owner, llvm::ArrayRef<const FunctionDecl *> Definitions) {
  for (const FunctionDecl *Function : Definitions)
    // Only the kernels of the file that is linted are run.
    if (isKernel(Function) ? !Owner.isGuest() : isLinked(Function))
      if (const std::string Symbol = symbolOf(Owner, Function); !Symbol.empty())
        Functions.try_emplace(Symbol, Definition{&Owner, Function});
  if (JoinsHostCode)
    offerVariables(Owner, Owner.Tree.Context.getTranslationUnitDecl());
}

void Linker::offerVariables(Lowering &Owner, const DeclContext *Scope) {
  for (const Decl *D : Scope->noload_decls())
    if (Owner.Tree.Unit.isOwn(D->getLocation()) && isa<LinkageSpecDecl, NamespaceDecl>(D))
      offerVariables(Owner, cast<DeclContext>(D));
    else if (const auto *Variable = dyn_cast<VarDecl>(D);
             Variable && Owner.Tree.Unit.isOwn(D->getLocation()) && Variable->hasInit() &&
             Variable->isExternallyVisible())
      Initialized.try_emplace(symbolOf(Owner, Variable), &Owner, Variable);
}

std::pair<Lowering *, const VarDecl *> Linker::initializerOf(Lowering &User,
                                                             const VarDecl *Variable) const {
  if (Initialized.empty() || !Variable->isFileVarDecl() || Variable->getAnyInitializer())
    return {};
  const std::string Symbol = symbolOf(User, Variable);
  const auto Found = Initialized.lookup(Symbol);
  return Symbol.empty() || Found.first == &User ? decltype(Found)() : Found;
}

Linker::Definition Linker::resolve(Lowering &User, const FunctionDecl *Function) const {
  const bool IsWanted = Function->hasBody() ? isKernel(Function) && User.isGuest()
                                            : User.Tree.isInProject(Function) && isLinked(Function);
  const Definition Found = IsWanted ? Functions.lookup(symbolOf(User, Function)) : Definition();
  return Found.Owner != &User ? Found : Definition();
}

ir::VariableId *Linker::sharedId(Lowering &User, const VarDecl *Variable) {
  if (!Variable->isFileVarDecl() ||
      (!hasWritten<CUDADeviceAttr>(Variable) && !hasWritten<CUDAConstantAttr>(Variable) &&
       (!JoinsHostCode || !User.Tree.isInProject(Variable))))
    return nullptr;
  const std::string Symbol = symbolOf(User, Variable);
  return Symbol.empty() ? nullptr : &Variables[Symbol];
}

} // namespace cudalint::lower
