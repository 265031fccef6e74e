#include "analyzer/restructure/Patch.h"

#include "analyzer/proof/Uses.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using dependence::LoopView;
using ir::Register;

const VarDecl *variableNamedBy(const Stmt *Node) {
  return isa<DeclRefExpr>(Node) ? variableOf(cast<Expr>(Node)) : nullptr;
}

Patch::Patch(const RewriteContext &Context, const FunctionDecl *Kernel, bool IsFirst)
    : Context(Context), Proofs(Context.prover()), Tree(Proofs.Tree), Kernel(Kernel),
      Body(cast<CompoundStmt>(Kernel->getBody())), Parents(Proofs.Names.parentsIn(Kernel)),
      Does(Proofs.Effects.of(Kernel)), Whole(Context.traceOf(Kernel)), Change(Proofs),
      Launches(Proofs), Write(Proofs, Kernel, Change), IsFirst(IsFirst) {}

std::optional<CountedLoop> Patch::countedLoop(const LoopView &View) {
  const auto Loop = View.Own.Site ? Tree.countedLoop(nodeOf(View.Own.Site)) : std::nullopt;
  const auto Test = View.Own.Condition.atom();
  if (!Loop || !Test || Whole.Known[*Test].Inputs.size() != 2 ||
      !View.isInvariant(Whole.Known[*Test].Inputs[1]) || !Tree.isPure(Loop->Start) ||
      (Loop->Step && !Tree.isPure(Loop->Step)))
    return std::nullopt;
  const bool IsPlain = llvm::any_of(View.Own.Changes, [&](const dependence::Change &Next) {
    return variableOf(Next) == Loop->Counter && Next.IsInduction && !View.isUsedAfter(Next);
  });
  return IsPlain ? Loop : std::nullopt;
}

bool Patch::isWithin(const Stmt *Node, const Stmt *Outer) const {
  while (Node && Node != Outer)
    Node = Parents.getParent(Node);
  return Node != nullptr;
}

const Expr *Patch::statementOf(const Stmt *Node) const {
  while (isa_and_nonnull<Expr>(Parents.getParent(Node)))
    Node = Parents.getParent(Node);
  const Stmt *Parent = Parents.getParent(Node);
  const auto *For = dyn_cast_or_null<ForStmt>(Parent);
  const bool IsOwn = For ? For->getBody() == Node
                         : isa_and_nonnull<CompoundStmt, IfStmt, WhileStmt, DoStmt>(Parent) &&
                               conditionOf(Parent) != Node &&
                               (!isa<IfStmt>(Parent) || cast<IfStmt>(Parent)->getInit() != Node);
  for (const Stmt *Outer = Parent; Outer; Outer = Parents.getParent(Outer))
    if (isa<Expr>(Outer))
      return nullptr;
  return IsOwn ? dyn_cast<Expr>(Node) : nullptr;
}

bool Patch::isAlwaysRun(const Stmt *Node, const Stmt *Outer) const {
  for (; Node && Node != Outer; Node = Parents.getParent(Node)) {
    const Stmt *Parent = Parents.getParent(Node);
    const auto *Binary = dyn_cast_or_null<BinaryOperator>(Parent);
    const bool Branches =
        !isa_and_nonnull<Expr, CompoundStmt, DeclStmt>(Parent) ||
        isa<AbstractConditionalOperator, LambdaExpr, UnaryExprOrTypeTraitExpr>(Parent) ||
        (Binary && Binary->isLogicalOp());
    const bool IsFirstPart = isa_and_nonnull<IfStmt, ConditionalOperator, BinaryOperator>(Parent) &&
                             *Parent->child_begin() == Node;
    if (Branches && !IsFirstPart)
      return false;
  }
  return Node != nullptr;
}

bool Patch::isUsableAt(const Expr *E, const Stmt *Place) {
  const SourceManager &Sources = Proofs.Code.Unit.sources();
  return Tree.isPure(E) && llvm::all_of(nodesOf(E), [&](const Stmt *Node) {
           const VarDecl *Variable = variableNamedBy(Node);
           if (!Variable || !ownerOf(Variable))
             return true;
           return Sources.isBeforeInTranslationUnit(Variable->getLocation(),
                                                    Place->getBeginLoc()) &&
                  (!Variable->hasLocalStorage() ||
                   llvm::all_of(Proofs.Names.referencesTo(Variable), [&](const Reference &Next) {
                     const Use Kind = useOf(Proofs.Code, Parents, Next.Name);
                     return Kind <= Use::Read ||
                            (Kind == Use::Written && !isWithin(Next.Name, Place));
                   }));
         });
}

bool Patch::readsIndex(const Stmt *Node, llvm::ArrayRef<const VarDecl *> Except,
                       bool OnlyThreadIdx) {
  const Footprint Inside = Proofs.Effects.of(Node);
  if (Inside.HidesIndices || llvm::any_of(Inside.IndexReads, [&](const Expr *Read) {
        return !OnlyThreadIdx || registerReadBy(Proofs.Code, Read)->which() == Register::ThreadIdx;
      }))
    return true;
  return llvm::any_of(nodesOf(Node), [&](const Stmt *Part) {
    const VarDecl *Variable = variableNamedBy(Part);
    if (!Variable || !Variable->hasLocalStorage() || llvm::is_contained(Except, Variable) ||
        Proofs.Text.contains(Node->getSourceRange(), Variable->getLocation()))
      return false;
    std::vector<const VarDecl *> Seen = Except;
    Seen.push_back(Variable);
    return !Tree.isFixed(Variable) ||
           (Variable->hasInit() && readsIndex(Variable->getInit(), Seen, OnlyThreadIdx));
  });
}

std::vector<const Expr *> Patch::readsOf(Register Which, unsigned Axis) const {
  std::vector<const Expr *> Found;
  for (const Expr *Read : Does.IndexReads)
    if (const ir::Intrinsic Index = *registerReadBy(Proofs.Code, Read);
        Index.which() == Which && Index.Axis == Axis)
      Found.push_back(Read);
  return Found;
}

bool Patch::readsAxis(unsigned Axis) const {
  return !readsOf(Register::ThreadIdx, Axis).empty() || !readsOf(Register::BlockDim, Axis).empty();
}

bool Patch::readsOnlyGlobalIndex() {
  return llvm::all_of(Does.IndexReads, [&](const Expr *Read) {
    return registerReadBy(Proofs.Code, Read)->Axis != 0 ||
           feedsOnlyGlobalIndex(Proofs, Kernel, Read);
  });
}

void Patch::replaceReads(Register Which, unsigned Axis, const llvm::Twine &Text) {
  for (const Expr *Read : readsOf(Which, Axis))
    Change.replace(Read->getSourceRange(), Text);
}

bool Patch::hasLoneThreads() {
  return Does.Shared.empty() && !Does.UsesWarp && Does.Unknown.empty() &&
         Proofs.readsOwnIndices(Kernel) && !Proofs.attributesOf(Kernel).FixesGrid &&
         llvm::all_of(Whole.Effects, [](const Effect &Next) { return Next.Is <= Effect::Print; });
}

bool Patch::requireBlocks(llvm::function_ref<bool(gpu::Dim3)> Holds, const llvm::Twine &Is) {
  const std::vector<const exec::Launch *> Seen = launchesOf(Context, Kernel);
  if (Seen.empty() || !llvm::all_of(Seen, [&](const exec::Launch *Start) {
        return Start->Block.provenance().isKnown() && Holds(Start->Block.Size);
      }))
    return false;
  const std::vector<gpu::Dim3> All = Proofs.blocksOf(Kernel);
  for (const Reference &Use :
       All.empty() ? llvm::ArrayRef<Reference>() : Proofs.Names.referencesTo(Kernel))
    Change.restOn(Use);
  Change.doubtUnless(!All.empty(), "not every launch is proved to have a block " + Is);
  return llvm::all_of(All, Holds);
}

std::optional<gpu::Dim3> Patch::requireOneBlock() {
  const std::vector<const exec::Launch *> Seen = launchesOf(Context, Kernel);
  const gpu::Dim3 First = Seen.empty() ? gpu::Dim3() : Seen.front()->Block.Size;
  return requireBlocks([&](gpu::Dim3 Block) { return Block == First; },
                       "of " + First.str() + " threads")
             ? std::optional(First)
             : std::nullopt;
}

void Patch::doubtAliases(llvm::ArrayRef<const Effect *> Among) {
  Change.doubtUnless(!dependence::mayAlias(Whole, Among),
                     "an array that it writes may overlap another, as they are not __restrict__");
}

void Patch::doubtAliases() {
  doubtAliases(llvm::to_vector_of<const Effect *>(llvm::make_pointer_range(Whole.Effects)));
}

bool Patch::requireIndependence(LoopView::Independence Found) {
  Change.doubtUnless(Found == LoopView::Proved, "a subscript is not proved to stay within its row");
  return Found != LoopView::None;
}

void Patch::reorderSums() {
  Change.claims().Rounds = true;
  Change.doubt("it reorders a floating-point sum, which changes its rounding");
}

void Patch::reorderThreads() {
  Change.doubtUnless(!Does.Cooperates && !Does.Prints,
                     "its atomics and its printing will come in another order");
}

bool Patch::editLaunches(llvm::function_ref<bool(LaunchText &)> Edit) {
  return !IsFirst ||
         (cudalint::editLaunches(Context, Kernel, Launches, Edit) && !Launches.hasFailed());
}

std::optional<Fix> restructure(const RewriteContext &Context, const FunctionDecl *Kernel,
                               const void *Key, Restructuring Rewrite) {
  const auto [Entry, IsNew] = Context.Restructured.try_emplace({Key, Kernel->getLocation()});
  if (!IsNew)
    return Entry->second;
  Prover &Proofs = Context.prover();
  Editor All(Proofs);
  std::optional<Fix> First;
  std::optional<std::string> Title;
  for (const FunctionDecl *Instance : Proofs.Names.instancesOf(Kernel)) {
    // Text that another build or instance compiles would have to be rewritten as well.
    const auto *Body = dyn_cast_or_null<CompoundStmt>(Instance->getBody());
    if (!Body || Body->body_empty() || Context.Code.errorIn(Instance) ||
        !Proofs.Text.skippedWordsIn(Body->getSourceRange()).empty() ||
        llvm::any_of(nodesOf(Body), [](const Stmt *Node) {
          return isa<IfStmt>(Node) && cast<IfStmt>(Node)->isConstexpr();
        }))
      return std::nullopt;
    Patch Own(Context, Instance, /*IsFirst=*/!Title);
    if (Title = Own.Whole.IsWhole ? Rewrite(Own) : std::nullopt; !Title)
      return std::nullopt;
    Own.Write.finish();
    const Fix Made = Own.Change.finish("").value_or(Fix());
    if (Own.Change.hasFailed() || (First && First->Edits != Made.Edits))
      return std::nullopt;
    First = Made;
    All.absorb(Made);
    All.absorb(Own.Launches.finish("").value_or(Fix()));
    All.claims().Mapping = Own.Change.claims().Mapping;
    All.claims().Rounds |= Own.Change.claims().Rounds;
  }
  All.claims().Restructures = true;
  All.restOn(Kernel);
  return Entry->second = All.finish(Title.value_or(""));
}

} // namespace cudalint
