// Exchanges x and y in a kernel and in its launches.

#include "analyzer/rewrite/LaunchShapes.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

using namespace clang;

namespace {

constexpr std::array IndexNames = {"threadIdx", "blockIdx", "blockDim", "gridDim"};

bool exchangeSides(Syntax &Tree, const Expr *Argument, Editor &Change) {
  const Expr *E = asWritten(Argument);
  if (variableOf(E) && isDim3(E->getType())) {
    const std::string Name = Change.text(E->getSourceRange());
    Change.replace(E->getSourceRange(), "dim3(" + Name + ".y, " + Name + ".x, " + Name + ".z)");
    return true;
  }
  const std::vector<const Expr *> Sides = Tree.sidesOf(E);
  if (Sides.empty() || !llvm::all_of(Sides, [&](const Expr *Side) { return Tree.isPure(Side); }))
    return false;
  const auto Text = [&](std::size_t Axis) {
    return Axis < Sides.size() ? Change.text(Sides[Axis]->getSourceRange()) : "1";
  };
  Change.replace(E->getSourceRange(), "dim3(" + Text(1) + ", " + Text(0) +
                                          (Sides.size() > 2 ? ", " + Text(2) : "") + ")");
  return true;
}

bool exchangeInLaunch(LaunchText &Launch) {
  const std::vector<const Expr *> Grid = Launch.Tree.sidesOf(Launch.Grid);
  const auto Width = Grid.empty() ? std::nullopt : Launch.Tree.constantOf(Grid[0]);
  Launch.Change.doubtUnless(Width && *Width >= 0 && *Width <= gpu::MaxGrid.Y,
                            "the grid's new y is not proved to be at most 65,535");
  return exchangeSides(Launch.Tree, Launch.Grid, Launch.Change) &&
         exchangeSides(Launch.Tree, Launch.Block, Launch.Change);
}

/// Fails unless each index that the kernel's text names is a read that can be edited.
bool exchangeInBody(Prover &Proofs, llvm::ArrayRef<const FunctionDecl *> Instances,
                    Editor &Change) {
  llvm::DenseSet<SourceLocation> Edited;
  for (const FunctionDecl *Kernel : Instances) {
    std::array<bool, 3> TellsApart{};
    for (const PseudoObjectExpr *Read : Proofs.Effects.of(Kernel).IndexReads) {
      const auto *Property = cast<MSPropertyRefExpr>(Read->getSyntacticForm()->IgnoreParens());
      const ir::Intrinsic Index = *registerReadBy(Proofs.Code, Read);
      Edited.insert(Property->getBaseExpr()->getExprLoc());
      TellsApart[Index.Axis] |= Index.which() == ir::Register::ThreadIdx;
      if (Index.Axis == 2)
        continue;
      if (Change.text(Property->getMemberLoc()) != (Index.Axis == 0 ? "x" : "y"))
        return false;
      Change.replace(Property->getMemberLoc(), Index.Axis == 0 ? "y" : "x");
    }
    Change.doubtUnless(TellsApart[0] && TellsApart[1],
                       "threads along one axis do the same work, and may race in another order");
  }
  return llvm::all_of(Proofs.Text.wordsIn(Instances.front()->getBody()->getSourceRange()),
                      [&](const TextIndex::Word &Word) {
                        return !llvm::is_contained(IndexNames, Word.Name->getName()) ||
                               Edited.contains(Word.Where);
                      });
}

} // namespace

std::optional<Fix> exchangeAxes(const RewriteContext &Context, const FunctionDecl *Kernel) {
  // A block of one row keeps its warps, and one that is not known cannot be judged.
  for (const exec::Launch *Start : launchesOf(Context, Kernel))
    if (Start->Block.Size.Y == 1 || !Start->Block.provenance().isKnown() ||
        (Start->Grid.From[0].isKnown() && Start->Grid.Size.X > gpu::MaxGrid.Y))
      return std::nullopt;
  Prover &Proofs = Context.prover();
  Editor Change(Proofs);
  const llvm::ArrayRef<const FunctionDecl *> Instances = Proofs.Names.instancesOf(Kernel);
  for (const FunctionDecl *Instance : Instances)
    if (!allowsNewShape(Proofs, Instance, Change))
      return std::nullopt;
  if (Instances.empty() || !editLaunches(Context, Kernel, Change, exchangeInLaunch) ||
      !exchangeInBody(Proofs, Instances, Change))
    return std::nullopt;
  Change.claims().Mapping = Claim::Blocks::AxesExchanged;
  return Change.finish("exchange x and y in '" + Kernel->getName() + "' and its launches");
}

} // namespace cudalint
