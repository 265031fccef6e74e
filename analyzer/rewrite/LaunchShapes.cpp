#include "analyzer/rewrite/LaunchShapes.h"

namespace cudalint {

using namespace clang;

bool allowsNewShape(Prover &Proofs, const FunctionDecl *Kernel, Editor &Change) {
  const Footprint &Does = Proofs.Effects.of(Kernel);
  const Prover::Attributes Declared = Proofs.attributesOf(Kernel);
  Change.restOn(Kernel);
  Change.doubtUnknown(Does.Unknown);
  Change.doubtUnknown(Declared.Unknown);
  Change.doubtUnless(
      !Does.Cooperates && Does.Shared.empty(),
      "its threads cooperate, by atomics, barriers or shared or volatile memory, and "
      "other ones will run together");
  Change.doubtUnless(!Does.Prints, "its threads will print in another order");
  return !Does.UsesWarp && !Declared.FixesGrid && Proofs.readsOwnIndices(Kernel);
}

bool isFromHost(const Reference &Launch) {
  const auto *Device = Launch.Within ? Launch.Within->getAttr<CUDADeviceAttr>() : nullptr;
  return Launch.Within && !Launch.Within->hasAttr<CUDAGlobalAttr>() &&
         (!Device || Device->isImplicit());
}

std::string LaunchText::side(const Expr *Shape, unsigned Axis) {
  const Expr *E = asWritten(Shape);
  if (variableOf(E) && isDim3(E->getType()))
    return Change.text(E->getSourceRange()) + "." + "xyz"[Axis];
  const std::vector<const Expr *> Sides = Tree.sidesOf(E);
  if (Sides.empty() || !llvm::all_of(Sides, [&](const Expr *Side) {
        return Tree.isPure(Side) && Side->IgnoreImpCasts()->getType()->isIntegerType();
      }))
    Change.giveUp();
  return Axis < Sides.size() ? Change.operand(Sides[Axis]) : "1";
}

void LaunchText::resizeGrid(llvm::function_ref<std::string(const std::string &)> Make) {
  const Expr *E = asWritten(Grid);
  const std::vector<const Expr *> Sides = Tree.sidesOf(E);
  const bool IsFlat =
      !Sides.empty() && llvm::all_of(llvm::drop_begin(Sides),
                                     [&](const Expr *Side) { return Tree.constantOf(Side) == 1; });
  if (!isDim3(E->getType()))
    // It is still evaluated once, so it may be any call.
    Change.replace(E->getSourceRange(),
                   Make((E->getType()->isIntegerType() ? "" : "(unsigned)") + Change.operand(E)));
  else if (IsFlat)
    Change.replace(E->getSourceRange(), Make(side(E, 0)));
  else
    Change.replace(E->getSourceRange(), "dim3(" + Make(side(E, 0)) + ", " + side(E, 1) +
                                            (Sides.size() == 2 ? "" : ", " + side(E, 2)) + ")");
}

namespace {

/// \p Instances are all that stand for one kernel's text in this parse.
bool editIn(Prover &Proofs, llvm::ArrayRef<const FunctionDecl *> Instances, Editor &Change,
            llvm::function_ref<bool(LaunchText &)> Edit) {
  const auto IsOfThisKernel = [&](const Reference &Twin) {
    return llvm::any_of(Instances, [&](const FunctionDecl *Kernel) {
      return declaresSameEntity(Kernel, Twin.Launch->getDirectCallee());
    });
  };
  for (const FunctionDecl *Kernel : Instances) {
    if (!Proofs.isOnlyLaunched(Kernel))
      return false;
    Change.restOn(Proofs.Names.referencesTo(Kernel));
    for (const Reference &Use : Proofs.Names.referencesTo(Kernel)) {
      const llvm::ArrayRef<const Expr *> Shape = lower::configurationOf(Use.Launch);
      LaunchText Written{Proofs.Tree, Change, Use.Launch, Shape[0], Shape[1]};
      // In another instance of its template, the same text may launch an overload or a
      // specialization.
      if (!isFromHost(Use) || !llvm::all_of(Proofs.Names.instancesOf(Use.Launch), IsOfThisKernel) ||
          !Edit(Written))
        return false;
    }
  }
  return true;
}

/// What another file declares of \p Kernel.
std::vector<const FunctionDecl *> declarationsIn(Prover &Other, const FunctionDecl *Kernel) {
  std::vector<const FunctionDecl *> Found;
  for (const NamedDecl *Name :
       Other.Names.declarationsOf(&Other.Code.Context.Idents.get(Kernel->getName())))
    if (const FunctionDecl *Function = Name->getAsFunction();
        Function && Function->isExternallyVisible() &&
        Function->getNumParams() == Kernel->getNumParams() &&
        Function->getQualifiedNameAsString() == Kernel->getQualifiedNameAsString()) {
      if (const FunctionTemplateDecl *Template = Function->getDescribedFunctionTemplate())
        llvm::append_range(Found, Template->specializations());
      else
        Found.push_back(Function);
    }
  return Found;
}

} // namespace

bool editLaunches(const RewriteContext &Context, const FunctionDecl *Kernel, Editor &Change,
                  llvm::function_ref<bool(LaunchText &)> Edit) {
  Prover &Proofs = Context.prover();
  if (launchesOf(Context, Kernel).empty() ||
      !editIn(Proofs, Proofs.Names.instancesOf(Kernel), Change, Edit))
    return false;
  Change.doubtUnless(!Kernel->isExternallyVisible(), "another file may launch it too");
  Change.doubtUnless(Context.Code.Unit.sources().isInMainFile(Kernel->getBody()->getBeginLoc()),
                     "other files may include it");
  for (lower::Ast *Launcher :
       Kernel->isExternallyVisible() ? Context.Launchers : std::vector<lower::Ast *>()) {
    if (!Launcher)
      return false;
    Prover Other(*Launcher);
    Editor There(Other);
    if (!editIn(Other, declarationsIn(Other, Kernel), There, Edit) || There.hasFailed())
      return false;
    if (const auto Part = There.finish(""))
      Change.absorb(*Part);
  }
  return true;
}

std::vector<const exec::Launch *> launchesOf(const RewriteContext &Context,
                                             const FunctionDecl *Kernel) {
  std::vector<const exec::Launch *> Found;
  for (const study::LaunchFact &Fact : Context.Studied.Launches)
    if (Fact.Start.Kernel && Context.Map[Fact.Start.Kernel]->getLocation() == Kernel->getLocation())
      Found.push_back(&Fact.Start);
  return Found;
}

} // namespace cudalint
