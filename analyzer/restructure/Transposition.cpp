// Stages a kernel's one store in a tile, so that its lanes can load along one axis and store along
// the other. The code that leads to the store is run a second time, for the thread across the tile.

#include "analyzer/proof/Uses.h"
#include "analyzer/restructure/Patch.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using ir::Register;
using llvm::formatv;

namespace {

/// The store, if the kernel has no other effect than loads from other arrays.
const Effect *onlyStore(Patch &P) {
  const auto Store =
      llvm::find_if(P.Whole.Effects, [](const Effect &Next) { return Next.Is == Effect::Store; });
  const bool IsAlone =
      Store != P.Whole.Effects.end() && !Store->IsInCallee &&
      llvm::all_of(P.Whole.Effects, [&](const Effect &Next) {
        return &Next == &*Store || (Next.Is == Effect::Load && Next.Root != Store->Root);
      });
  return IsAlone ? &*Store : nullptr;
}

bool isDenseAlong(Patch &P, const Effect &Access, unsigned Axis) {
  return Access.Offset.split(P.Whole.index(Register::ThreadIdx, Axis)).first == Access.Bytes &&
         restsOnIndex(P.Whole, Access.Offset, Register::ThreadIdx, 1 - Axis);
}

class TileRewriter {
public:
  TileRewriter(Patch &P, const Effect &Store, gpu::Dim3 Block)
      : P(P), Store(Store), Block(Block), Target(P.Context.Map[Store.Site]),
        Statement(P.statementOf(Target)) {}

  bool run() {
    const auto *Call =
        dyn_cast_or_null<CXXOperatorCallExpr>(Statement ? Statement->IgnoreImplicit() : nullptr);
    const BinaryOperator *Plain = asBinary(Statement, BO_Assign);
    const Expr *Assigned = Plain                                     ? Plain->getLHS()
                           : Call && Call->getOperator() == OO_Equal ? Call->getArg(0)
                                                                     : nullptr;
    if (!Assigned || Assigned->IgnoreParenImpCasts() != Target || !findWay(P.Body) || !need(Target))
      return false;
    // Where it is the loads that stride, they get the place across the tile and the store stays.
    const bool StoresAcross = isDenseAlong(P, Store, 1);
    const std::array<std::string, 2> Own{"threadIdx.x", "threadIdx.y"},
        Across{P.Write.name("tile_x"), P.Write.name("tile_y")};
    const auto &Loading = StoresAcross ? Own : Across, &Storing = StoresAcross ? Across : Own;
    const std::string Tile = P.Write.name("tile"), Rank = P.Write.name("rank");
    const auto Element = [&](const std::array<std::string, 2> &At) {
      return formatv("{0}{1}[{2}][{3}]", Tile, Layer, At[1], At[0]).str();
    };
    dropUnused();
    for (const unsigned Axis : {0, 1})
      for (const Expr *Read : P.readsOf(Register::ThreadIdx, Axis)) {
        With[Read] = Storing[Axis];
        if (!StoresAcross && !isDropped(Read))
          P.Change.replace(Read->getSourceRange(), Loading[Axis]);
      }
    P.Change.replace(Target->getSourceRange(), Element(Loading));
    const std::string Turned =
        formatv("const unsigned {0} = threadIdx.y * {1} + threadIdx.x;\nconst unsigned {2} = {0} / "
                "{3}, {4} = {0} % {3};\n",
                Rank, Block.X, Across[0], Block.Y, Across[1]);
    const unsigned Padding = std::max(gpu::WarpSize / Block.Y, 1U);
    P.Write.first(formatv("// For blocks of {0} x {1}. The tile is filled along one axis and "
                          "emptied along the other.\n__shared__ {2} {3}{4}[{1}][{0} + {5}];\n",
                          Block.X, Block.Y, P.Write.typeText(Target->getType(), Target), Tile,
                          Layers, Padding) +
                  (StoresAcross ? "" : Turned));
    for (const Stmt *Next : Way)
      if (const IfStmt *Exit = asEarlyReturn(Next))
        P.Write.invertReturn(Exit);
    P.Write.after(P.Body->body_back(), "__syncthreads();\n" + (StoresAcross ? Turned : "") +
                                           repeat(Way, Element(Storing)));
    return true;
  }

private:
  /// Lists the declarations, the conditions and the loop that lead to the store.
  bool findWay(const Stmt *Node) {
    if (Node == Statement)
      return true;
    if (const auto *Hinted = dyn_cast<AttributedStmt>(Node))
      return findWay(Hinted->getSubStmt());
    if (const auto *List = dyn_cast<CompoundStmt>(Node)) {
      for (const Stmt *Next : llvm::drop_end(List->body()))
        if (isa<DeclStmt>(Next) ||
            (List == P.Body && asEarlyReturn(Next) && need(conditionOf(Next))))
          Way.push_back(Next);
        else if (llvm::any_of(nodesOf(Next), llvm::IsaPred<ReturnStmt, BreakStmt, ContinueStmt>))
          return false;
      return !List->body_empty() && findWay(List->body_back());
    }
    Way.push_back(Node);
    if (const auto *If = dyn_cast<IfStmt>(Node))
      return !If->getElse() && !If->getInit() && !If->getConditionVariable() &&
             need(If->getCond()) && findWay(If->getThen());
    const auto Loop =
        Store.Loops.size() == 1 ? P.countedLoop({P.Whole, Store.Loops.front()}) : std::nullopt;
    const auto Trips =
        Loop ? P.Whole.Loops[Store.Loops.front()].Count.value_or(0).constant() : std::nullopt;
    if (!Loop || Loop->Loop != Node || Trips.value_or(0) <= 0 ||
        P.Tree.constantOf(Loop->Start) != 0 || !isa<DeclStmt>(Loop->Loop->getInit()))
      return false;
    Counter = Loop->Counter;
    const std::string Step = Loop->Step ? " / " + P.Change.operand(Loop->Step) : "";
    Layer = "[" + Counter->getName().str() + Step + "]";
    Layers = "[" + std::to_string(*Trips) + "]";
    return need(Loop->Limit) && (!Loop->Step || need(Loop->Step)) && findWay(Loop->Loop->getBody());
  }

  /// Notes the variables that \p E rests on, and fails unless they can be worked out again.
  bool need(const Expr *E) {
    return P.Tree.isPure(E) && llvm::all_of(nodesOf(E), [&](const Stmt *Node) {
             const VarDecl *Variable = variableNamedBy(Node);
             if (!Variable || !Variable->hasLocalStorage() || Variable == Counter)
               return true;
             return P.Tree.isFixed(Variable) &&
                    (isa<ParmVarDecl>(Variable) || !Needed.insert(Variable).second ||
                     (Variable->hasInit() && need(Variable->getInit())));
           });
  }

  bool isDropped(const Stmt *Node) const {
    return P.isWithin(Node, Target) ||
           llvm::any_of(Dropped, [&](const Stmt *Gone) { return P.isWithin(Node, Gone); });
  }

  /// What served the store alone moves with it.
  void dropUnused() {
    for (const Stmt *Next : llvm::reverse(Way))
      if (const auto *Declared = dyn_cast<DeclStmt>(Next); Declared && Declared->isSingleDecl())
        if (const auto *Variable = dyn_cast<VarDecl>(Declared->getSingleDecl());
            Needed.contains(Variable) &&
            llvm::all_of(P.Proofs.Names.referencesTo(Variable),
                         [&](const Reference &Use) { return isDropped(Use.Name); })) {
          Dropped.push_back(Next);
          P.Write.remove(Next);
        }
  }

  std::string declareAgain(const DeclStmt *Declared) {
    const bool IsInScope =
        P.Parents.getParent(Declared) == P.Body &&
        llvm::none_of(llvm::make_range(Way.begin(), llvm::find(Way, Declared)), asEarlyReturn);
    const bool IsMoved = llvm::is_contained(Dropped, Declared);
    std::string Lines;
    for (const Decl *D : Declared->decls()) {
      const auto *Variable = dyn_cast<VarDecl>(D);
      if (!Needed.contains(Variable) ||
          (IsInScope && !IsMoved && !P.readsIndex(Variable->getInit(), {}, /*OnlyThreadIdx=*/true)))
        continue;
      const std::string Name =
          IsMoved ? Variable->getName().str() : P.Write.nameAfter(Variable->getName(), "out");
      Lines += formatv("const {0} {1} = {2};\n", P.Write.typeText(Variable), Name,
                       P.Write.text(Variable->getInit(), With));
      for (const Reference &Use : P.Proofs.Names.referencesTo(Variable))
        With[Use.Name] = Name;
    }
    return Lines;
  }

  std::string repeat(llvm::ArrayRef<const Stmt *> Rest, const std::string &Value) {
    if (Rest.empty())
      return P.Write.text(Target, With) + " = " + Value + ";\n";
    const Stmt *Next = Rest.consume_front();
    std::string Head;
    if (const auto *Declared = dyn_cast<DeclStmt>(Next)) {
      Head = declareAgain(Declared);
      return Head + repeat(Rest, Value);
    }
    if (const auto *Loop = dyn_cast<ForStmt>(Next))
      Head = formatv("for ({0} {1}; {2})", P.Write.text(Loop->getInit(), With),
                     P.Write.text(Loop->getCond(), With), P.Write.text(Loop->getInc(), With));
    else
      Head = "if (" +
             (asEarlyReturn(Next) ? P.Write.negation(conditionOf(Next), With)
                                  : P.Write.text(conditionOf(Next), With)) +
             ")";
    return P.Write.block(Head, repeat(Rest, Value));
  }

  Patch &P;
  const Effect &Store;
  const gpu::Dim3 Block;
  const Expr *Target, *Statement;
  std::vector<const Stmt *> Way, Dropped;
  llvm::SmallPtrSet<const VarDecl *, 8> Needed;
  const VarDecl *Counter = nullptr;
  std::string Layer, Layers; ///< The tile's subscript for the loop's iteration, and its size.
  Substitutions With;
};

std::optional<std::string> rewrite(Patch &P) {
  const Effect *Store = P.hasLoneThreads() ? onlyStore(P) : nullptr;
  const auto Crosses = [&](const Effect &Load) {
    return (isDenseAlong(P, *Store, 0) && isDenseAlong(P, Load, 1)) ||
           (isDenseAlong(P, *Store, 1) && isDenseAlong(P, Load, 0));
  };
  const auto Block =
      Store && llvm::any_of(P.Whole.Effects, Crosses) ? P.requireOneBlock() : std::nullopt;
  if (!Block || Block->Y == 1 || Block->Z != 1 || !TileRewriter(P, *Store, *Block).run())
    return std::nullopt;
  P.doubtAliases();
  return "transpose through a tile in '" + P.Kernel->getName().str() + "'";
}

} // namespace

std::optional<Fix> transposeThroughTile(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
