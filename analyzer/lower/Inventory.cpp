#include "analyzer/lower/Inventory.h"

#include "analyzer/lower/Hints.h"
#include "analyzer/lower/Templates.h"

#include <clang/ASTMatchers/ASTMatchFinder.h>
#include <clang/ASTMatchers/ASTMatchers.h>
#include <llvm/ADT/SetVector.h>

namespace cudalint::lower {

using namespace clang;
using namespace clang::ast_matchers;

namespace {

/// Whether \p Function is host code of the project that leads to a launch.
bool isLauncher(Ast &Code, const FunctionDecl *Function) {
  return Function->hasBody(Function) && Code.isInProject(Function) &&
         !Function->isDependentContext() && !Function->hasAttr<CUDAGlobalAttr>() &&
         !hasWritten<CUDADeviceAttr>(Function) && Code.summarize(Function->getBody()).HasLaunch;
}

class Collector : public MatchFinder::MatchCallback {
public:
  explicit Collector(Ast &Code) : Code(Code) {}

  void run(const MatchFinder::MatchResult &Match) override {
    if (const auto *Function = Match.Nodes.getNodeAs<FunctionDecl>("function"))
      Functions.insert(Function);
    const auto *Call = Match.Nodes.getNodeAs<CallExpr>("call");
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    const bool Launches = isa_and_nonnull<CUDAKernelCallExpr>(Call) ||
                          (Callee && Code.intrinsicOf(Callee).Does == ir::Effect::Launch);
    if (!Launches && !(Callee && isLauncher(Code, Callee)))
      return;
    if (!Launches)
      Called.insert(Callee->getCanonicalDecl());
    for (const BoundNodes &Owner :
         match(stmt(forCallable(functionDecl().bind("within"))), *Call, Code.Context))
      (Launches ? LaunchCalls : LauncherCalls)
          .insert({Call, Owner.getNodeAs<FunctionDecl>("within")});
  }

  Ast &Code;
  llvm::SetVector<const FunctionDecl *> Functions;
  llvm::MapVector<const Expr *, const FunctionDecl *> LaunchCalls, LauncherCalls;
  llvm::DenseSet<const FunctionDecl *> Called; ///< The launchers that some call names.
};

/// Matches only below the project's own declarations, so the precompiled headers stay on disk.
Collector collect(Ast &Code) {
  std::vector<Decl *> Scope;
  for (Decl *D : Code.Context.getTranslationUnitDecl()->noload_decls())
    if (Code.isInProject(D))
      Scope.push_back(D);
  Code.Context.setTraversalScope(Scope);

  Collector Found(Code);
  MatchFinder Finder;
  Finder.addMatcher(functionDecl(isDefinition()).bind("function"), &Found);
  Finder.addMatcher(callExpr().bind("call"), &Found);
  Finder.matchAST(Code.Context);
  Code.Context.setTraversalScope({Code.Context.getTranslationUnitDecl()});
  return Found;
}

ir::BlockClues cluesOf(Ast &Code, const FunctionDecl *Kernel) {
  ir::BlockClues Clues;
  if (const auto *Bounds = Kernel->getAttr<CUDALaunchBoundsAttr>();
      Bounds && !Bounds->getMaxThreads()->isValueDependent())
    if (const auto Threads = Bounds->getMaxThreads()->getIntegerConstantExpr(Code.Context))
      Clues.LaunchBound = Threads->getLimitedValue(gpu::MaxBlockThreads);
  for (const Decl *D : Kernel->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (!Variable || !Variable->hasAttr<CUDASharedAttr>())
      continue;
    llvm::SmallVector<unsigned, 3> Sides;
    for (const auto *Array = Code.Context.getAsConstantArrayType(Variable->getType()); Array;
         Array = Code.Context.getAsConstantArrayType(Array->getElementType()))
      Sides.push_back(Array->getLimitedSize());
    if (Sides.size() == 1 || Sides.size() == 2)
      (Sides.size() == 1 ? Clues.Rows : Clues.TileRows).push_back(Sides.back());
  }
  return Clues;
}

ir::Kernel describeKernel(Lowering &Module, llvm::ArrayRef<const FunctionDecl *> Instances,
                          bool IsGuessed) {
  ir::Kernel Made{{}, IsGuessed};
  for (const FunctionDecl *Instance : Instances)
    Made.Instances.push_back({Module.functionOf(Instance), cluesOf(Module.Tree, Instance)});
  const FunctionDecl *Kernel = Instances.front();
  const ir::SiteId Name = Module.Code.Functions[Made.id()].Site;
  if (!Kernel->isDependentContext()) {
    if (llvm::Error Error = readHints(Module.Tree, Kernel).moveInto(Made.Stated))
      Made.Fault = {Name, "bad cuda-lint comment: " + llvm::toString(std::move(Error))};
  } else if (const ParseError *Error = Module.Tree.errorIn(Kernel)) {
    Made.Fault = {Module.siteAt(Error->Where), Error->Message};
  } else {
    Made.Fault = {Name, "the template is never instantiated, and no plausible arguments compile"};
  }
  return Made;
}

bool isEntry(Ast &Code, const FunctionDecl *Function) {
  if (Function->isDependentContext() || Function->hasAttr<CUDADeviceAttr>() ||
      (!Function->isMain() && Function->isReferenced()))
    return false;
  const ir::Summary Holds = Code.summarize(Function->getBody());
  return Holds.HasLaunch || Holds.UsesRuntime;
}

bool isUnused(const FunctionTemplateDecl *Template) {
  return llvm::none_of(Template->specializations(), [](const FunctionDecl *Instance) {
    return Instance->isTemplateInstantiation() && Instance->hasBody();
  });
}

} // namespace

Inventory takeInventory(Lowering &Module) {
  Ast &Code = Module.Tree;
  const Collector Found = collect(Code);
  Inventory Result;
  std::vector<FunctionTemplateDecl *> Unused;
  for (const FunctionDecl *Function : Found.Functions) {
    if (!Function->doesThisDeclarationHaveABody() || !Code.isInProject(Function))
      continue;
    Result.Functions.push_back(Function);
    if (FunctionTemplateDecl *Template = Function->getDescribedFunctionTemplate();
        Template && Function->hasAttr<CUDAGlobalAttr>() && isUnused(Template))
      Unused.push_back(Template);
  }
  // An entry in the module says whether its function has a body, so all instances come first.
  std::vector<std::vector<const FunctionDecl *>> Guesses;
  Guesses.reserve(Unused.size());
  for (FunctionTemplateDecl *Template : Unused)
    Guesses.push_back(instantiatePlausibly(Code, Template));

  for (const FunctionDecl *Function : Result.Functions) {
    if (Function->hasAttr<CUDAGlobalAttr>() && !Function->isDependentContext())
      Result.Kernels.push_back(describeKernel(Module, Function, /*IsGuessed=*/false));
    else if (!Function->hasAttr<CUDAGlobalAttr>() && isEntry(Code, Function))
      Result.Entries.insert(Function->isMain() ? Result.Entries.begin() : Result.Entries.end(),
                            Module.functionOf(Function));
    else if (isLauncher(Code, Function) && !Found.Called.contains(Function->getCanonicalDecl()))
      Result.Callbacks.push_back(Module.functionOf(Function));
  }
  for (const auto [Template, Instances] : llvm::zip_equal(Unused, Guesses))
    Result.Kernels.push_back(
        Instances.empty()
            ? describeKernel(Module, Template->getTemplatedDecl(), /*IsGuessed=*/false)
            : describeKernel(Module, Instances, /*IsGuessed=*/true));
  for (const auto &[Call, Within] : Found.LaunchCalls) {
    Result.LaunchCalls.push_back(Call);
    if (!Within->isDependentContext())
      Result.Launches.push_back({Module.siteOf(Call), Module.functionOf(Within)});
  }
  for (const auto &[Call, Within] : Found.LauncherCalls)
    if (!Within->isDependentContext())
      Result.LauncherCalls.push_back({Module.siteOf(Call), Module.functionOf(Within),
                                      Module.functionOf(cast<CallExpr>(Call)->getDirectCallee())});
  return Result;
}

} // namespace cudalint::lower
