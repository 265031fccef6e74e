#include "analyzer/restructure/StrideLoops.h"

#include "analyzer/restructure/Reductions.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using dependence::LoopView;
using dependence::Term;
using ir::Register;

namespace {

std::optional<StrideLoop> examine(Patch &P, unsigned Index) {
  const LoopView View(P.Whole, Index);
  const auto Loop = P.countedLoop(View);
  if (!Loop || Loop->IsInclusive || View.Own.Leaves ||
      !llvm::all_of(View.Effects, std::mem_fn(&Effect::isAccess)) ||
      llvm::any_of(View.Effects, [&](const Effect *Next) {
        return Next->Is == Effect::Atomic && !combiningAtomic(P, P.nodeOf(Next->Site));
      }))
    return std::nullopt;
  const auto Read = [&](Register Which) { return Term::of(P.Whole.index(Which)); };
  const Term Thread = Read(Register::ThreadIdx), Width = Read(Register::BlockDim);
  StrideLoop Found{View, *Loop, false};
  const LoopView::Independence Apart = View.independence({}, P.Whole.index(Register::ThreadIdx));
  Found.IsProvedIndependent = Apart == LoopView::Proved;
  if (Apart == LoopView::None && llvm::all_of(View.Effects, [&](const Effect *Next) {
        return Next->Is == Effect::Load || View.strideOf(*Next);
      }))
    return std::nullopt;
  std::vector<const VarDecl *> Own;
  for (const dependence::Change &Next : View.Own.Changes) {
    Own.push_back(P.variableOf(Next));
    if (Own.back() == Loop->Counter) {
      const auto Progress = Next.Start.split(View.Own.Trip);
      Found.IsOverGrid = Progress == std::pair(Width * Read(Register::GridDim),
                                               Width * Read(Register::BlockIdx) + Thread);
      if (!Found.IsOverGrid && Progress != std::pair(Width, Thread))
        return std::nullopt;
    } else if (!View.isPrivate(Next) || View.isUsedAfter(Next)) {
      if (!View.reductionOf(Next))
        return std::nullopt;
      Found.Folds.push_back(Own.back());
    }
  }
  // All its threads must come to it, or those that do would have to take the others' part.
  const bool IsShared =
      !P.readsIndex(Loop->Loop->getBody(), Own, !Found.IsOverGrid) &&
      !P.readsIndex(Loop->Limit, {}, !Found.IsOverGrid) &&
      !restsOnIndex(P.Whole, View.Own.Path, Register::ThreadIdx, 0) &&
      (!Found.IsOverGrid || !restsOnIndex(P.Whole, View.Own.Path, Register::BlockIdx, 0));
  return IsShared ? std::optional(std::move(Found)) : std::nullopt;
}

} // namespace

std::vector<StrideLoop> findStrideLoops(Patch &P) {
  std::vector<StrideLoop> All;
  for (unsigned Index = 0; Index < P.Whole.Loops.size(); ++Index)
    if (auto Found = examine(P, Index))
      All.push_back(std::move(*Found));
  return All;
}

void doubtOrder(Patch &P, const StrideLoop &Found) {
  P.Change.doubtUnless(Found.IsProvedIndependent,
                       "the iterations are not proved to write different elements");
  P.doubtAliases(Found.View.Effects);
  if (llvm::any_of(Found.View.Effects, [&](const Effect *Next) {
        return Next->Is == Effect::Atomic && P.Context.Map[Next->Site]->getType()->isFloatingType();
      }))
    P.reorderSums();
}

} // namespace cudalint
