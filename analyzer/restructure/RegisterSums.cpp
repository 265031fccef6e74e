// Keeps in a register what a loop updates in global memory in each iteration.

#include "analyzer/proof/Uses.h"
#include "analyzer/restructure/Patch.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using llvm::formatv;

namespace {

bool canMove(Patch &P, const ForStmt *Loop, llvm::ArrayRef<const Effect *> Word) {
  // The compiler does this itself where it knows that nothing else leads to the word.
  if (llvm::is_contained(P.Whole.Exclusive, Word.front()->Root))
    return false;
  const auto IsPlain = [&](const Effect *Access) {
    const Expr *Site = P.Context.Map[Access->Site];
    return Site && Site->isLValue() && Site->getType()->isArithmeticType() &&
           !Site->refersToBitField() && P.isUsableAt(Site, Loop) &&
           P.Change.canReach(Site->getSourceRange()) &&
           useOf(P.Proofs.Code, P.Parents, Site) <= Use::Written;
  };
  return llvm::all_of(Word, IsPlain) && llvm::any_of(Word, [&](const Effect *Access) {
           return Access->Is == Effect::Store &&
                  P.isAlwaysRun(P.nodeOf(Access->Site), Loop->getBody());
         });
}

std::optional<std::string> rewrite(Patch &P) {
  bool HasMoved = false;
  for (unsigned Index = 0; Index < P.Whole.Loops.size(); ++Index) {
    const dependence::LoopView View(P.Whole, Index);
    const auto *Loop = dyn_cast_or_null<ForStmt>(P.nodeOf(View.Own.Site));
    if (!Loop || View.Own.Leaves || llvm::any_of(nodesOf(Loop), llvm::IsaPred<ContinueStmt>))
      continue;
    for (const std::vector<const Effect *> &Word : View.fixedWords()) {
      if (!canMove(P, Loop, Word))
        continue;
      const Expr *Site = P.Context.Map[Word.front()->Site];
      const std::string Name =
          P.Write.nameAfter(P.Context.Module.Code.Sites[Word.front()->Site].Name, "sum");
      P.Write.before(Loop, formatv("{0} {1} = {2};\n", P.Write.typeText(Site->getType(), Site),
                                   Name, P.Write.text(Site)));
      P.Write.after(Loop, formatv("{0} = {1};\n", P.Write.text(Site), Name));
      for (const Effect *Access : Word)
        P.Change.replace(P.nodeOf(Access->Site)->getSourceRange(), Name);
      P.doubtAliases(View.Effects);
      P.Change.doubtUnless(View.Own.Count && View.Own.Count->constant() > 0,
                           "it touches a sum in memory even if its loop does not run");
      HasMoved = true;
    }
  }
  return HasMoved
             ? std::optional("keep the sums of '" + P.Kernel->getName().str() + "' in registers")
             : std::nullopt;
}

} // namespace

std::optional<Fix> keepSumsInRegisters(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
