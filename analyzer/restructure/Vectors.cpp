// Lets each thread move its elements as vectors. The old code stays behind the new, and takes the
// tail, or everything if an array is not aligned.

#include "analyzer/proof/Uses.h"
#include "analyzer/restructure/StrideLoops.h"

#include <llvm/Support/MathExtras.h>

namespace cudalint {

using namespace clang;
using dependence::Effect;
using llvm::formatv;

namespace {

/// By how much the grid shrinks. Where a vector has fewer elements, a thread takes several.
constexpr unsigned Shrinking = 8;
constexpr const char *GridThreads = "gridDim.x * blockDim.x";

/// The statements that are run for each element.
struct Elementwise {
  const VarDecl *Index;
  const Expr *Count;
  llvm::ArrayRef<const Stmt *> Statements;
  const Stmt *Place; ///< The loop or the guard.
  std::string Start, Step;
};

/// An array that they touch at the element's index alone.
struct Stream {
  std::vector<const ArraySubscriptExpr *> Sites;
  bool IsWritten = false, IsRead = true;
};
using Streams = llvm::MapVector<const VarDecl *, Stream>;

std::vector<const Stmt *> statementsOf(const Stmt *Body) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  return Block ? std::vector<const Stmt *>(Block->body_begin(), Block->body_end())
               : std::vector{Body};
}

std::vector<const Stmt *> nodesIn(const Elementwise &Work) {
  std::vector<const Stmt *> Nodes;
  for (const Stmt *Next : Work.Statements)
    llvm::append_range(Nodes, nodesOf(Next));
  return Nodes;
}

bool isAssigned(Patch &P, const Expr *Site) {
  const Stmt *User = userOf(P.Parents, Site);
  if (const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(User))
    return Call->getOperator() == OO_Equal && Call->getArg(0)->IgnoreParenImpCasts() == Site;
  const BinaryOperator *Assignment = asBinary(dyn_cast_or_null<Expr>(User), BO_Assign);
  return Assignment && Assignment->getLHS()->IgnoreParens() == Site;
}

Streams findStreams(Patch &P, const Elementwise &Work) {
  Streams Found;
  llvm::SmallPtrSet<const VarDecl *, 4> Others;
  for (const Stmt *Node : nodesIn(Work)) {
    const VarDecl *Array = variableNamedBy(Node);
    if (!Array || !Array->getType()->isPointerType())
      continue;
    const auto *Site = dyn_cast_or_null<ArraySubscriptExpr>(userOf(P.Parents, cast<Expr>(Node)));
    const Use Kind = Site ? useOf(P.Proofs.Code, P.Parents, Site) : Use::Escapes;
    const std::uint64_t Bytes = Site ? P.Proofs.Code.sizeOf(Site->getType()) : 0;
    const auto *Unary = Site ? dyn_cast_or_null<UnaryOperator>(userOf(P.Parents, Site)) : nullptr;
    if (Kind == Use::Escapes || (Unary && Unary->getOpcode() == UO_AddrOf) ||
        variableOf(Site->getIdx()) != Work.Index || !llvm::isPowerOf2_64(Bytes) ||
        Bytes > gpu::WidestAccess || Site->getType().isVolatileQualified() ||
        !Site->getType().isTriviallyCopyableType(P.Proofs.Code.Context) ||
        !P.isUsableAt(cast<Expr>(Node), Work.Place)) {
      Others.insert(Array);
      continue;
    }
    Found[Array].Sites.push_back(Site);
    Found[Array].IsWritten |= Kind == Use::Written;
  }
  // One that is touched only under a condition may not be there.
  const auto IsSure = [&](const Expr *Site) {
    return llvm::any_of(Work.Statements,
                        [&](const Stmt *Next) { return P.isAlwaysRun(Site, Next); });
  };
  Found.remove_if([&](const auto &Entry) {
    return Others.contains(Entry.first) || llvm::none_of(Entry.second.Sites, IsSure);
  });
  for (Stream &Next : llvm::make_second_range(Found))
    Next.IsRead = !llvm::all_of(Next.Sites, [&](const Expr *Site) { return isAssigned(P, Site); });
  return Found;
}

/// Writes the loop over the vectors, and gives the text of the first index that it leaves.
std::optional<std::string> writeVectorLoop(Patch &P, const Elementwise &Work) {
  const Streams All = findStreams(P, Work);
  if (All.empty() || Work.Statements.empty() || llvm::any_of(nodesIn(Work), [](const Stmt *Node) {
        const auto *Declared = dyn_cast<DeclStmt>(Node);
        return isa<ReturnStmt, ContinueStmt>(Node) ||
               (Declared && llvm::any_of(Declared->decls(), [](const Decl *D) {
                  return isa<VarDecl>(D) && !cast<VarDecl>(D)->hasLocalStorage();
                }));
      }))
    return std::nullopt;
  Writer &Write = P.Write;
  const std::string Width = Write.name("width"), Vectors = Write.name("vectors"),
                    Vector = Write.name("v"), Element = Write.name("k");
  llvm::MapVector<std::string, std::string, std::map<std::string, unsigned>> Types;
  std::string Widest, Declarations, Aligned, Loads, Stores;
  Substitutions With;
  for (const auto &[Array, Own] : All) {
    const std::string Type = Write.typeText(Own.Sites.front()->getType(), Own.Sites.front());
    std::string &Packed = Types[Type];
    if (Packed.empty()) {
      Packed = Write.name("Vector");
      Widest = Widest.empty()
                   ? formatv("sizeof({0})", Type).str()
                   : formatv("({0} > sizeof({1}) ? {0} : sizeof({1}))", Widest, Type).str();
      Declarations += formatv("struct alignas({0} * sizeof({1})) {2} {{ {1} at[{0}]; };\n", Width,
                              Type, Packed);
    }
    const std::string Held = Write.nameAfter(Array->getName(), "vec");
    Aligned += formatv("{0}(size_t){1} % sizeof({2}) == 0", Aligned.empty() ? "" : " && ",
                       Array->getName(), Packed);
    Loads += Own.IsRead
                 ? formatv("{0}{1} {2} = reinterpret_cast<const {1} *>({3})[{4}];\n",
                           Own.IsWritten ? "" : "const ", Packed, Held, Array->getName(), Vector)
                       .str()
                 : formatv("{0} {1};\n", Packed, Held).str();
    if (Own.IsWritten)
      Stores += formatv("reinterpret_cast<{0} *>({1})[{2}] = {3};\n", Packed, Array->getName(),
                        Vector, Held);
    for (const Expr *Site : Own.Sites)
      With[Site] = formatv("{0}.at[{1}]", Held, Element);
  }
  for (const Stmt *Node : nodesIn(Work))
    if (variableNamedBy(Node) == Work.Index)
      With[Node] = formatv("({0} * {1} + {2})", Vector, Width, Element);
  const std::string Counter = Write.typeText(Work.Index), IsAligned = Write.name("aligned");
  const std::string Each =
      "#pragma unroll\n" +
      Write.block(formatv("for (int {0} = 0; {0} < {1}; ++{0})", Element, Width),
                  Write.lines(Work.Statements.front(), Work.Statements.back(), With));
  Write.before(Work.Place,
               formatv("// Whole vectors first, if the arrays are aligned for them.\nconstexpr int "
                       "{0} = 16 / {1};\n{2}const bool {3} = {4};\n",
                       Width, Widest, Declarations, IsAligned, Aligned) +
                   formatv("const {0} {1} = {2} ? {3} / {4} : 0;\n", Counter, Vectors, IsAligned,
                           P.Change.operand(Work.Count), Width) +
                   Write.block(formatv("for ({0} {1} = {2}; {1} < {3}; {1} += {4})", Counter,
                                       Vector, Work.Start, Vectors, Work.Step),
                               Loads + Each + Stores));
  P.doubtAliases();
  return Vectors + " * " + Width;
}

/// Whether what the threads of \p Found have summed up may be stored for each of them, or for each
/// block. That would show which elements they took.
bool storesPartialSums(Patch &P, const StrideLoop &Found) {
  return !Found.Folds.empty() && Found.IsOverGrid &&
         llvm::any_of(P.Whole.Effects, [&](const Effect &Next) {
           return Next.Is == Effect::Store && !Found.View.holds(Next) &&
                  P.Whole.Known[Next.Root].Is != dependence::Atom::Variable;
         });
}

bool rewriteLoop(Patch &P, const StrideLoop &Found) {
  const CountedLoop &Loop = Found.Loop;
  const std::vector<const Stmt *> Statements = statementsOf(Loop.Loop->getBody());
  const auto Done = writeVectorLoop(P, {Loop.Counter, Loop.Limit, Statements, Loop.Loop,
                                        P.Write.text(Loop.Start), P.Write.text(Loop.Step)});
  if (!Done || storesPartialSums(P, Found))
    return false;
  doubtOrder(P, Found);
  P.Change.insertBefore(Loop.Start->getBeginLoc(), *Done + " + ");
  P.Change.claims().Mapping = Found.IsOverGrid ? Claim::Blocks::Scattered : Claim::Blocks::InOrder;
  P.Change.doubtUnless(Found.Folds.empty(),
                       "each thread gets other elements, so only the total of their sums stays");
  if (llvm::any_of(Found.Folds,
                   [](const VarDecl *Sum) { return Sum->getType()->isFloatingType(); }))
    P.reorderSums();
  // Another loop may rely on which thread has stored an element.
  return llvm::none_of(Found.View.Effects, [&](const Effect *Own) {
    return llvm::any_of(P.Whole.Effects, [&](const Effect &Other) {
      return Other.isAccess() && Other.Root == Own->Root &&
             (Own->Is != Effect::Load || Other.Is != Effect::Load) &&
             (!Found.View.holds(Other) || !Found.View.Own.Around.empty());
    });
  });
}

/// Whether the statements can be run again for another element.
bool isRepeatable(Patch &P, const Elementwise &Work, const Guard &Test) {
  const auto IsInside = [&](const Stmt *Node) {
    return llvm::any_of(Work.Statements, [&](const Stmt *Next) { return P.isWithin(Node, Next); });
  };
  const auto IsOnlyInside = [&](const VarDecl *Variable) {
    return llvm::all_of(P.Proofs.Names.referencesTo(Variable), [&](const Reference &Use) {
      return IsInside(Use.Name) || P.isWithin(Use.Name, Test.If->getCond());
    });
  };
  // One that has no value before them is theirs as much as one that they declare.
  std::vector<const VarDecl *> Own{Work.Index};
  for (const Stmt *Node : nodesOf(P.Body))
    if (const auto *Declared = dyn_cast<DeclStmt>(Node))
      for (const Decl *D : Declared->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && (IsInside(Node) || (!Variable->hasInit() && IsOnlyInside(Variable))))
          Own.push_back(Variable);
  return IsOnlyInside(Work.Index) && !P.readsIndex(Work.Count) && P.Tree.isPure(Work.Count) &&
         llvm::none_of(Work.Statements,
                       [&](const Stmt *Next) { return P.readsIndex(Next, Own); }) &&
         llvm::all_of(P.Body->body(),
                      [&](const Stmt *Next) {
                        return Next == Test.If || IsInside(Next) || isa<DeclStmt>(Next);
                      }) &&
         llvm::all_of(P.Whole.Effects, [&](const Effect &Next) {
           return Next.Is == Effect::Load || IsInside(P.nodeOf(Next.Site));
         });
}

/// Whether a launch is known to leave some of the guarded range out, which the loops would not.
bool isCutShort(Patch &P, const Expr *Count) {
  const std::size_t Position =
      llvm::find(P.Kernel->parameters(), variableOf(Count)) - P.Kernel->param_begin();
  return llvm::any_of(launchesOf(P.Context, P.Kernel), [&](const exec::Launch *Start) {
    std::optional<std::int64_t> Elements = P.Tree.constantOf(Count);
    if (Position < Start->Arguments.size() && Start->Arguments[Position])
      for (const exec::Cell &Given : Start->Arguments[Position]->Cells)
        Elements = Given.Held.From.isKnown() ? Given.Held.Bits[0] : 0;
    return (Start->Grid.From[0] | Start->Block.From[0]).isKnown() &&
           std::int64_t{Start->Grid.Size.X} * Start->Block.Size.X < Elements.value_or(0);
  });
}

bool rewriteGuarded(Patch &P) {
  const auto *Place = llvm::find_if(
      P.Body->body(), [&](const Stmt *Next) { return asGuard(P.Tree, Next).has_value(); });
  if (Place == P.Body->body_end() || !P.hasLoneThreads() || P.Does.Prints)
    return false;
  const Guard Test = *asGuard(P.Tree, *Place);
  const VarDecl *Index = variableOf(Test.Index);
  const std::vector<const Stmt *> Statements =
      Test.Leaves ? std::vector<const Stmt *>(Place + 1, P.Body->body_end())
                  : statementsOf(Test.If->getThen());
  const Elementwise Work{
      Index, Test.Count, Statements, Test.If, Index ? Index->getName().str() : "", GridThreads};
  const auto Done = Index && isRepeatable(P, Work, Test) && !isCutShort(P, Test.Count)
                        ? writeVectorLoop(P, Work)
                        : std::nullopt;
  if (!Done)
    return false;
  std::string Rest = Work.Start, Opening = formatv("{0} += {1}", Rest, *Done);
  if (Index->getType().isConstQualified()) {
    Rest = P.Write.nameAfter(Index->getName(), "rest");
    Opening = formatv("{0} {1} = {2} + {3}", P.Write.typeText(Index), Rest, *Done, Work.Start);
    for (const Reference &Use : P.Proofs.Names.referencesTo(Index))
      if (!P.isWithin(Use.Name, Test.If->getCond()))
        P.Change.replace(Use.Name->getSourceRange(), Rest);
  }
  const std::string Head = formatv("for ({0}; {1} < {2}; {1} += {3})", Opening, Rest,
                                   P.Write.text(Test.Count), GridThreads);
  if (Test.Leaves)
    P.Write.replaceReturn(Test.If, Head);
  else
    P.Change.replace({Test.If->getBeginLoc(), Test.If->getRParenLoc()}, Head);
  P.Change.claims().Mapping = Claim::Blocks::Scattered;
  const VarDecl *Count = variableOf(Test.Count);
  const auto *Parameter = llvm::find(P.Kernel->parameters(), Count);
  return P.editLaunches([&](LaunchText &Launch) {
    const std::vector<const Expr *> Grid = Launch.Tree.sidesOf(Launch.Grid),
                                    Block = Launch.Tree.sidesOf(Launch.Block);
    Launch.Change.doubtUnless(
        Parameter != P.Kernel->param_end() && !Grid.empty() && !Block.empty() &&
            Launch.Tree.constantOf(Block[0]) > 0 &&
            isCeiling(Launch.Tree, Grid[0],
                      Launch.Call->getArg(Parameter - P.Kernel->param_begin()),
                      *Launch.Tree.constantOf(Block[0])),
        "the grid is not proved to cover the guarded range");
    Launch.resizeGrid([](const std::string &Old) {
      return formatv("({0} + {1}) / {2}", Old, Shrinking - 1, Shrinking).str();
    });
    return true;
  });
}

std::optional<std::string> rewrite(Patch &P) {
  const std::vector<StrideLoop> Loops = findStrideLoops(P);
  // Two loops are what this very rewrite leaves.
  if (Loops.empty() ? !rewriteGuarded(P) : Loops.size() > 1 || !rewriteLoop(P, Loops.front()))
    return std::nullopt;
  return "move the elements of '" + P.Kernel->getName().str() + "' as vectors";
}

} // namespace

std::optional<Fix> moveVectors(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
