// Gives each thread's work to a warp. Its lanes share out the iterations of the loops, and all do
// the rest alike, but for the stores, which the first lane makes.

#include "analyzer/proof/Uses.h"
#include "analyzer/restructure/Reductions.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using dependence::LoopView;
using dependence::Term;
using ir::Operator;
using ir::Register;
using llvm::formatv;

namespace {

/// A shorter loop would leave most lanes idle.
constexpr std::int64_t LeastTrips = 16;
/// A block that grows to no more than this still leaves 128 registers to each thread.
constexpr unsigned MostThreads = 512;

/// A loop whose iterations the lanes can share.
struct Spread {
  struct Fold {
    const VarDecl *Variable;
    Operator How;
    bool StartsAtZero;
  };
  LoopView View;
  CountedLoop Loop;
  std::vector<Fold> Folds;
  std::vector<std::vector<const Effect *>> Sums; ///< The accesses to each one in memory.
  LoopView::Independence Independence = LoopView::None;
  unsigned Dense = 0; ///< The accesses that neighbouring lanes would make side by side.

  bool isSum(const Effect *Access) const {
    return llvm::any_of(Sums, [&](const auto &Word) { return llvm::is_contained(Word, Access); });
  }
};

/// Whether the loop names \p Variable, and compares it only in its own type.
bool isFoldedAsIs(Patch &P, const CountedLoop &Loop, const VarDecl *Variable, Operator How) {
  const std::vector<const Expr *> Uses = usesIn(Loop.Loop, Variable);
  return !Uses.empty() && llvm::none_of(Uses, [&](const Expr *Use) {
    const auto *Cast = dyn_cast_or_null<CastExpr>(P.Parents.getParent(P.Parents.getParent(Use)));
    return How != Operator::Add && Cast && Cast->getCastKind() == CK_IntegralCast;
  });
}

bool isPlainSum(Patch &P, const Spread &Found, llvm::ArrayRef<const Effect *> Word) {
  return Found.View.onlyAdds(Word) && llvm::all_of(Word, [&](const Effect *Access) {
           const auto *Site = dyn_cast_or_null<Expr>(P.nodeOf(Access->Site));
           return Site && Site->isLValue() && isShuffled(Site->getType()) &&
                  P.isUsableAt(Site, Found.Loop.Loop) &&
                  P.isAlwaysRun(Site, Found.Loop.Loop->getBody());
         });
}

std::optional<Spread> examine(Patch &P, unsigned Index) {
  const LoopView View(P.Whole, Index);
  const auto Loop = P.countedLoop(View);
  if (!Loop || (View.Own.Count && View.Own.Count->constant().value_or(LeastTrips) < LeastTrips))
    return std::nullopt;
  // Threads that take turns along a range have shared it out already.
  if (Loop->Step && P.readsIndex(Loop->Start, {}, /*OnlyThreadIdx=*/true))
    return std::nullopt;
  Spread Found{View, *Loop};
  for (const dependence::Change &Next : View.Own.Changes) {
    const VarDecl *Variable = P.variableOf(Next);
    if (Variable == Loop->Counter || (View.isPrivate(Next) && !View.isUsedAfter(Next)))
      continue;
    const auto How = View.reductionOf(Next);
    if (!How || !Variable || !isShuffled(Variable->getType()) ||
        !isFoldedAsIs(P, *Loop, Variable, *How))
      return std::nullopt;
    Found.Folds.push_back({Variable, *How, Next.Entry == 0});
  }
  Found.Sums = View.fixedWords();
  llvm::erase_if(Found.Sums, [&](const auto &Word) { return !isPlainSum(P, Found, Word); });
  std::vector<const Effect *> Summed;
  for (const Effect *Next : View.Effects) {
    if (Next->Is == Effect::Atomic && !combiningAtomic(P, P.nodeOf(Next->Site)))
      return std::nullopt;
    if (Found.isSum(Next))
      Summed.push_back(Next);
    const auto Stride = Next->isAccess() ? View.strideOf(*Next).value_or(0).constant() : 0;
    Found.Dense += Stride && *Stride != 0 && std::abs(*Stride) <= 2 * Next->Bytes ? 1 : 0;
  }
  Found.Independence = View.independence(Summed);
  return Found.Independence != LoopView::None ? std::optional(std::move(Found)) : std::nullopt;
}

/// In each nest, the loop along which most accesses are dense, and of those the outermost.
std::vector<Spread> chooseLoops(Patch &P) {
  std::vector<Spread> Possible, Chosen;
  for (unsigned Index = 0; Index < P.Whole.Loops.size(); ++Index)
    if (auto Found = examine(P, Index))
      Possible.push_back(std::move(*Found));
  const auto Holds = [](const Spread &Outer, const Spread &Inner) {
    return llvm::is_contained(Inner.View.Own.Around, Outer.View.Index);
  };
  for (const Spread &Next : Possible)
    if (llvm::none_of(Chosen, [&](const Spread &Outer) { return Holds(Outer, Next); }) &&
        llvm::none_of(Possible, [&](const Spread &Inner) {
          return Holds(Next, Inner) && Inner.Dense > Next.Dense;
        }))
      Chosen.push_back(Next);
  return Chosen;
}

class RowRewriter {
public:
  explicit RowRewriter(Patch &P)
      : P(P), Loops(chooseLoops(P)), Lane(P.Write.name("lane")), Offset(P.Write.name("offset")) {}

  bool run() {
    if (Loops.empty() || !findSingles() || !editIndices())
      return false;
    P.doubtAliases();
    P.Change.doubtUnless(!P.Does.Prints, "its threads will print in another order");
    for (const Spread &Next : Loops)
      spread(Next);
    for (auto First = Singles.begin(), Last = First; First != Singles.end(); First = ++Last) {
      while (Last + 1 != Singles.end() && areNeighbours(*Last, *(Last + 1)))
        ++Last;
      const Waits Needed = waitsOf([&](const Effect &Next) {
        return llvm::is_contained(llvm::make_range(First, Last + 1),
                                  P.statementOf(P.nodeOf(Next.Site)));
      });
      if (Needed.Before)
        P.Write.before(*First, "__syncwarp();\n");
      P.Write.wrap(*First, *Last, "if (" + Lane + " == 0)");
      if (Needed.After)
        P.Write.after(*Last, "__syncwarp();\n");
    }
    return true;
  }

private:
  struct Waits {
    bool Before = false, After = false;
  };

  const Spread *loopOf(const Effect &Next) const {
    const auto Found =
        llvm::find_if(Loops, [&](const Spread &Loop) { return Loop.View.holds(Next); });
    return Found != Loops.end() ? &*Found : nullptr;
  }

  /// The statements with effects outside the loops. They must leave the variables alone, which
  /// would differ between the lanes otherwise.
  bool findSingles() {
    for (const Effect &Next : P.Whole.Effects) {
      if (Next.Is == Effect::Atomic && P.Context.Map[Next.Site]->getType()->isFloatingType())
        P.reorderSums();
      if (Next.Is == Effect::Load || Next.Is == Effect::Stop || loopOf(Next))
        continue;
      const Expr *Statement = P.statementOf(P.nodeOf(Next.Site));
      if (!Statement || llvm::any_of(nodesOf(Statement), [&](const Stmt *Node) {
            const VarDecl *Variable = variableNamedBy(Node);
            const Use Kind =
                Variable && Variable->hasLocalStorage()
                    ? useOf(P.Proofs.Code, P.Parents, cast<Expr>(Node), Members::WithArrays)
                    : Use::Read;
            return Kind == Use::Written || Kind == Use::Escapes ||
                   (Variable && Variable->getType()->getAsCXXRecordDecl() &&
                    Variable->getType()->getAsCXXRecordDecl()->isLambda());
          }))
        return false;
      if (!llvm::is_contained(Singles, Statement))
        Singles.push_back(Statement);
    }
    return true;
  }

  bool areNeighbours(const Stmt *First, const Stmt *Second) const {
    const auto *Block = dyn_cast<CompoundStmt>(P.Parents.getParent(First));
    return Block && Block->body_back() != First &&
           *(llvm::find(Block->body(), First) + 1) == Second;
  }

  bool isByFirstLane(const Effect &Next) const {
    const Spread *Loop = loopOf(Next);
    return Loop ? Loop->isSum(&Next)
                : llvm::is_contained(Singles, P.statementOf(P.nodeOf(Next.Site)));
  }

  /// Whether each word that both touch is touched by one lane alone.
  bool areBySameLane(const Effect &A, const Effect &B) const {
    if (isByFirstLane(A) || isByFirstLane(B))
      return isByFirstLane(A) && isByFirstLane(B);
    const auto ShapeOf = [&](const Effect &Next) -> std::optional<std::pair<Term, Term>> {
      const Spread *Loop = loopOf(Next);
      if (!Loop || Next.Loops.back() != Loop->View.Index)
        return std::nullopt;
      const auto Parts = Next.Offset.split(Loop->View.Own.Trip);
      const bool IsSteady =
          LoopView(P.Whole, Next.Loops.front()).isInvariant(Parts.first + Parts.second);
      return IsSteady && Parts.first != 0 ? std::optional(Parts) : std::nullopt;
    };
    return ShapeOf(A) && ShapeOf(A) == ShapeOf(B) && A.Bytes == B.Bytes;
  }

  /// Where the lanes have to meet around the code that has the effects for which \p IsOwn holds.
  Waits waitsOf(llvm::function_ref<bool(const Effect &)> IsOwn,
                std::optional<unsigned> OwnLoop = std::nullopt) const {
    Waits Needed;
    for (const Effect &Writes : P.Whole.Effects)
      for (const Effect &Other : P.Whole.Effects) {
        if (!Writes.isAccess() || Writes.Is == Effect::Load || !Other.isAccess() ||
            Other.Root != Writes.Root || !IsOwn(Writes) || areApart(Writes, Other) ||
            areBySameLane(Writes, Other) ||
            (Writes.Is == Effect::Atomic && Other.Is == Effect::Atomic))
          continue;
        const bool Repeats = !Writes.Loops.empty() && !Other.Loops.empty() &&
                             Writes.Loops.front() == Other.Loops.front() &&
                             Writes.Loops.front() != OwnLoop;
        Needed.Before |= Repeats || (!IsOwn(Other) && &Other < &Writes);
        Needed.After |= Repeats || (!IsOwn(Other) && &Other > &Writes);
      }
    return Needed;
  }

  void spread(const Spread &Next) {
    const CountedLoop &Loop = Next.Loop;
    const Waits Needed =
        waitsOf([&](const Effect &Own) { return Next.View.holds(Own); }, Next.View.Index);
    P.requireIndependence(Next.Independence);
    const std::string Step = Loop.Step ? " * " + P.Change.operand(Loop.Step) : "";
    const auto *Start = dyn_cast<BinaryOperator>(Loop.Start->IgnoreImplicit());
    P.Change.replace(
        Loop.Start->getSourceRange(),
        (isa<IntegerLiteral>(Loop.Start->IgnoreImplicit()) && P.Tree.constantOf(Loop.Start) == 0
             ? ""
         : Start && (Start->isAdditiveOp() || Start->isMultiplicativeOp())
             ? P.Write.text(Loop.Start) + " + "
             : P.Change.operand(Loop.Start) + " + ") +
            Lane + Step);
    P.Change.replace(Loop.Loop->getInc()->getSourceRange(),
                     Loop.Counter->getName() + " += 32" + Step);

    std::string Opening = Needed.Before ? "__syncwarp();\n" : "", Stores;
    std::vector<std::pair<std::string, Operator>> Folded;
    for (const auto &[Variable, How, StartsAtZero] : Next.Folds) {
      Folded.emplace_back(Variable->getName(), How);
      if (How == Operator::Add && !StartsAtZero)
        Opening += P.Write.clause("if (" + Lane + " != 0)", Variable->getName() + " = 0;");
      if (How == Operator::Add && Variable->getType()->isFloatingType())
        P.reorderSums();
    }
    for (const std::vector<const Effect *> &Word : Next.Sums) {
      const Expr *Site = P.Context.Map[Word.front()->Site];
      const std::string Sum = Folded.emplace_back(P.Write.name("sum"), Operator::Add).first;
      Opening += formatv("{0} {1} = 0;\n", P.Write.typeText(Site->getType(), Site), Sum);
      Stores += formatv("{0} += {1};\n", P.Write.text(Site), Sum);
      for (const Effect *Access : Word)
        P.Change.replace(P.nodeOf(Access->Site)->getSourceRange(), Sum);
      P.Change.doubtUnless(Next.View.Own.Count && Next.View.Own.Count->constant(),
                           "it adds 0 to a sum in memory if its loop does not run");
      if (Site->getType()->isFloatingType())
        P.reorderSums();
    }
    const std::string Closing =
        (Folded.empty() ? "" : reduceInWarp(P.Write, Offset, Folded)) +
        (Stores.empty() ? "" : P.Write.block("if (" + Lane + " == 0)", Stores)) +
        (Needed.After ? "__syncwarp();\n" : "");
    if (!Opening.empty() || !Closing.empty()) {
      P.Write.before(Loop.Loop, Opening);
      P.Write.after(Loop.Loop, Closing);
    }
  }

  bool editIndices() {
    const bool ReadsRows = P.readsAxis(1) || P.readsAxis(2);
    const bool IsGlobal = P.readsOnlyGlobalIndex();
    // Threads that differ in nothing that the kernel reads only repeat each other.
    const bool KeepsBlock = P.requireBlocks(
        [&](gpu::Dim3 Block) {
          return Block.X % gpu::WarpSize == 0 &&
                 (ReadsRows || !IsGlobal || Block.volume() == Block.X);
        },
        "of whole warps along x");
    // Any other block becomes one warp wide.
    const auto CanWiden = [](gpu::Dim3 Block) {
      return Block.Z == 1 && Block.Y * gpu::WarpSize <= MostThreads;
    };
    if (P.readsOf(Register::ThreadIdx, 0).empty() ||
        (!KeepsBlock && (!IsGlobal || (ReadsRows && !P.requireBlocks(CanWiden, "of few rows")))))
      return false;
    std::string Opening = formatv("// A warp does the work of one index, so the launch has 32 "
                                  "threads for each.\nconst int {0} = threadIdx.x % 32;\n",
                                  Lane);
    if (IsGlobal) {
      P.replaceReads(Register::BlockDim, 0, "(blockDim.x / 32)");
      for (const Expr *Read : P.readsOf(Register::ThreadIdx, 0))
        P.Change.replace(Read->getSourceRange(),
                         isa<ImplicitCastExpr, BinaryOperator, DeclStmt>(P.Parents.getParent(Read))
                             ? "threadIdx.x / 32"
                             : "(threadIdx.x / 32)");
    } else {
      const std::string Thread = P.Write.name("thread");
      Opening += formatv(
          "const unsigned {0} = (blockIdx.x % 32 * blockDim.x + threadIdx.x) / 32;\n", Thread);
      P.replaceReads(Register::ThreadIdx, 0, Thread);
      P.replaceReads(Register::BlockIdx, 0, "(blockIdx.x / 32)");
      P.replaceReads(Register::GridDim, 0, "(gridDim.x / 32)");
    }
    P.Write.first(Opening);
    return P.editLaunches([&](LaunchText &Launch) {
      const std::string Factor = KeepsBlock ? "32" : Launch.side(Launch.Block, 0);
      Launch.resizeGrid([&](const std::string &Old) { return Old + " * " + Factor; });
      if (!KeepsBlock)
        Launch.Change.replace(asWritten(Launch.Block)->getSourceRange(),
                              ReadsRows ? "dim3(32, " + Launch.side(Launch.Block, 1) + ")" : "32");
      return true;
    });
  }

  Patch &P;
  const std::vector<Spread> Loops;
  const std::string Lane, Offset;
  std::vector<const Stmt *> Singles;
};

std::optional<std::string> rewrite(Patch &P) {
  if (!P.hasLoneThreads() || !RowRewriter(P).run())
    return std::nullopt;
  return "give each row of '" + P.Kernel->getName().str() + "' to a warp";
}

} // namespace

std::optional<Fix> giveRowsToWarps(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
