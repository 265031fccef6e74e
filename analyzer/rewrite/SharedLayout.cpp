#include "analyzer/rewrite/SharedLayout.h"

#include "analyzer/proof/Ranges.h"
#include "analyzer/proof/Uses.h"

namespace cudalint {

using namespace clang;

Shape::Shape(lower::Ast &Code, const ValueDecl *Array) {
  QualType Element = Array->getType();
  for (; Element->isArrayType(); Element = Code.Context.getAsArrayType(Element)->getElementType()) {
    const auto *Level = Code.Context.getAsConstantArrayType(Element);
    Sides.push_back(Level ? Level->getZExtSize() : 0);
  }
  ElementBytes = Code.sizeOf(Element);
}

Reaches instancesOf(const RewriteContext &Context, const ValueDecl *Array) {
  Reaches Instances;
  for (const study::KernelStudy &Kernel : Context.Studied.Kernels)
    for (const study::LaunchStudy &Launched : Kernel.Launches)
      for (const observe::AccessFact &Fact : Launched.main().Accesses)
        if (const VarDecl *Reached = Context.Map[Fact.Variable];
            Reached && Reached->getLocation() == Array->getLocation()) {
          Reach &Seen = Instances[Reached];
          Seen.Facts.push_back(&Fact);
          if (!llvm::is_contained(Seen.Launches, &Launched.main().Start))
            Seen.Launches.push_back(&Launched.main().Start);
        }
  return Instances;
}

std::optional<Uses> findUses(Prover &Proofs, const VarDecl *Array) {
  if (!ownerOf(Array) || !Proofs.Names.knowsEveryMention(Array))
    return std::nullopt;
  Uses Found;
  for (const VarDecl *Instance : Proofs.Names.instancesOf(Array)) {
    const Shape Layout(Proofs.Code, Instance);
    const std::size_t Rank = Layout.Sides.size();
    if (Rank != Shape(Proofs.Code, Array).Sides.size())
      return std::nullopt;
    const std::vector<gpu::Dim3> Blocks = Proofs.blocksOf(ownerOf(Instance));
    std::map<const FunctionDecl *, RangeProver> Ranges;
    for (const Reference &Next : Proofs.Names.referencesTo(Instance)) {
      // Each function's `extern` array of one name is the same variable.
      if (cast<DeclRefExpr>(Next.Name)->getDecl() != Instance)
        continue;
      const ParentMap &Parents = Proofs.Names.parentsIn(Next.Within);
      const auto Elements = subscriptsOn(Parents, Next.Name);
      if (Elements.size() != Rank)
        return std::nullopt;
      std::vector<const Expr *> &Indices = Found.Subscripts.emplace_back();
      for (const ArraySubscriptExpr *Element : Elements)
        Indices.push_back(Element->getIdx());
      RangeProver &Here =
          Ranges.try_emplace(Next.Within, Proofs.Tree, Parents, Blocks).first->second;
      const auto IsInRange = [&](std::size_t Dimension) {
        const auto Bounds = Here.rangeOf(Indices[Dimension]);
        return Bounds && std::cmp_less(Bounds->High, Layout.Sides[Dimension]);
      };
      Found.AreInPlace &= useOf(Proofs.Code, Parents, Elements.back()) <= Use::Written;
      Found.AreColumnsInRange &= Rank < 2 || IsInRange(Rank - 1);
      Found.AreRowsInRange &= Rank < 3 || IsInRange(Rank - 2);
    }
  }
  return Found;
}

void restOnLaunches(Prover &Proofs, const VarDecl *Array, Editor &Change) {
  Change.restOn(ownerOf(Array));
  for (const FunctionDecl *Owner : Proofs.Names.instancesOf(ownerOf(Array)))
    for (const FunctionDecl *Kernel : Proofs.kernelsRunning(Owner))
      for (const Reference &Use : Proofs.Names.referencesTo(Kernel))
        if (Use.Launch && Use.Launch->getConfig())
          Change.restOn(Use);
}

ArrayTypeLoc lastBrackets(const ValueDecl *Array, std::size_t Rank) {
  ArrayTypeLoc Brackets;
  TypeLoc Type = cast<VarDecl>(Array)->getTypeSourceInfo()->getTypeLoc();
  for (; Rank > 0 && (Brackets = Type.getAsAdjusted<ArrayTypeLoc>()); --Rank)
    Type = Brackets.getElementLoc();
  return Rank == 0 ? Brackets : ArrayTypeLoc();
}

} // namespace cudalint
