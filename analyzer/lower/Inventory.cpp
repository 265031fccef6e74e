#include "analyzer/lower/Inventory.h"

#include "analyzer/lower/Templates.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

namespace cudalint::lower {

using namespace clang;

namespace {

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
                          bool IsGuessed, const Assumptions &Configured) {
  ir::Kernel Made{{}, IsGuessed};
  for (const FunctionDecl *Instance : Instances)
    Made.Instances.push_back({Module.functionOf(Instance), cluesOf(Module.Tree, Instance)});
  const FunctionDecl *Kernel = Instances.front();
  const ir::SiteId Name = Module.Code.Functions[Made.id()].Site;
  if (!Kernel->isDependentContext()) {
    if (llvm::Error Error = readHints(Module.Tree, Kernel, Configured).moveInto(Made.Stated))
      Made.Fault = {Name, llvm::toString(std::move(Error))};
  } else if (const ParseError *Error = Module.Tree.errorIn(Kernel)) {
    Made.Fault = {Module.siteAt(Error->Where), Error->Message};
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

/// Instances that the source does not make itself, and that stand for one kernel.
struct Extra {
  std::vector<const FunctionDecl *> Instances;
  bool IsGuessed = false;
  std::string Fault;
};

std::vector<Extra> makeInstances(Ast &Code, llvm::ArrayRef<FunctionTemplateDecl *> Templates,
                                 const Assumptions &Configured) {
  std::vector<Extra> All;
  std::optional<Instantiator> Maker;
  for (FunctionTemplateDecl *Template : Templates) {
    const FunctionDecl *Pattern = Template->getTemplatedDecl();
    std::vector<StatedArguments> Stated = statedInstancesOf(Code, Pattern, Configured);
    if (Stated.empty() && isUnused(Template))
      Stated.emplace_back();
    for (const StatedArguments &Given : Stated) {
      auto Made = (Maker ? *Maker : Maker.emplace(Code)).instantiate(Template, Given);
      if (!Made)
        All.push_back({{Pattern}, false, "bad assumption: " + llvm::toString(Made.takeError())});
      else if (!Made->Instances.empty())
        All.push_back({std::move(Made->Instances), Made->IsGuessed});
      else if (Code.errorIn(Pattern))
        All.push_back({{Pattern}});
      else
        All.push_back({{Pattern},
                       false,
                       "the template is never instantiated, and no plausible arguments compile" +
                           Made->Obstacle + "; name some in an 'assume' comment"});
    }
  }
  return All;
}

void describeExtras(Lowering &Module, llvm::ArrayRef<Extra> Extras, const Assumptions &Configured,
                    Inventory &Result) {
  for (const Extra &Next : Extras) {
    // The user may name an instance that the file has.
    if (!Next.Instances.front()->isDependentContext() &&
        llvm::is_contained(Result.Functions, Next.Instances.front()))
      continue;
    ir::Kernel &Made = Result.Kernels.emplace_back(
        describeKernel(Module, Next.Instances, Next.IsGuessed, Configured));
    if (!Next.Fault.empty())
      Made.Fault = {Module.Code.Functions[Made.id()].Site, Next.Fault};
  }
}

std::vector<FunctionTemplateDecl *> kernelTemplatesOf(const Declarations &Found) {
  std::vector<FunctionTemplateDecl *> Templates;
  for (const FunctionDecl *Function : Found.Functions)
    if (Function->getDescribedFunctionTemplate() && Function->hasAttr<CUDAGlobalAttr>())
      Templates.push_back(Function->getDescribedFunctionTemplate());
  return Templates;
}

TemplateName nameOf(const Ast &Code, const FunctionTemplateDecl *Template) {
  return {Code.Unit.locate(Template->getLocation()).File, Template->getNameAsString()};
}

} // namespace

ir::HostCode describeHostCode(Lowering &Module, const Declarations &Found) {
  Ast &Code = Module.Tree;
  ir::HostCode Result;
  llvm::DenseSet<const FunctionDecl *> Called;
  for (const CallExpr *Call : llvm::make_first_range(Found.LauncherCalls))
    Called.insert(Call->getDirectCallee()->getCanonicalDecl());
  for (const FunctionDecl *Function : Found.Functions) {
    if (!Function->hasAttr<CUDAGlobalAttr>() && isEntry(Code, Function))
      Result.Entries.insert(Function->isMain() ? Result.Entries.begin() : Result.Entries.end(),
                            Module.functionOf(Function));
    else if (isLauncher(Code, Function) && !Called.contains(Function->getCanonicalDecl()))
      Result.Callbacks.push_back(Module.functionOf(Function));
  }
  for (const auto &[Call, Within] : Found.LaunchCalls)
    if (!Within->isDependentContext())
      Result.Launches.push_back({Module.siteOf(Call), Module.functionOf(Within)});
  for (const auto &[Call, Within] : Found.LauncherCalls)
    if (!Within->isDependentContext())
      Result.LauncherCalls.push_back({Module.siteOf(Call), Module.functionOf(Within),
                                      Module.functionOf(Call->getDirectCallee())});
  return Result;
}

Inventory takeInventory(Lowering &Module, const Assumptions &Configured) {
  Ast &Code = Module.Tree;
  Inventory Result{{}, findDeclarations(Code)};
  // An entry in the module says whether its function has a body, so all instances come first.
  std::vector<FunctionTemplateDecl *> Templates;
  for (FunctionTemplateDecl *Template : kernelTemplatesOf(Result))
    if (Code.Unit.sources().isInMainFile(Template->getLocation()) || !isUnused(Template) ||
        !statedInstancesOf(Code, Template->getTemplatedDecl(), Configured).empty())
      Templates.push_back(Template);
    else
      Result.Unused.push_back(nameOf(Code, Template));
  const std::vector<Extra> Extras = makeInstances(Code, Templates, Configured);

  for (const FunctionDecl *Function : Result.Functions)
    if (Function->hasAttr<CUDAGlobalAttr>() && !Function->isDependentContext())
      Result.Kernels.push_back(describeKernel(Module, Function, /*IsGuessed=*/false, Configured));
  describeExtras(Module, Extras, Configured, Result);
  static_cast<ir::HostCode &>(Result) = describeHostCode(Module, Result);
  return Result;
}

Inventory takeTemplates(Lowering &Module, llvm::ArrayRef<TemplateName> Wanted,
                        const Assumptions &Configured) {
  Inventory Result{{}, findDeclarations(Module.Tree)};
  std::vector<FunctionTemplateDecl *> Templates = kernelTemplatesOf(Result);
  llvm::erase_if(Templates, [&](const FunctionTemplateDecl *Template) {
    return !llvm::is_contained(Wanted, nameOf(Module.Tree, Template));
  });
  describeExtras(Module, makeInstances(Module.Tree, Templates, Configured), Configured, Result);
  return Result;
}

} // namespace cudalint::lower
