// For threads that each step along their own row in order: the warp loads a few steps of all its
// rows into a tile, each thread takes its steps there, and the warp stores them.

#include "analyzer/restructure/Patch.h"

#include "analyzer/gpu/Occupancy.h"

namespace cudalint {

using namespace clang;
using dependence::Effect;
using dependence::LoopView;
using ir::Register;
using llvm::formatv;

namespace {

/// The most steps by which two accesses to a row may lie apart.
constexpr std::int64_t MaxSpan = 4;

/// The accesses to one array, each with the steps by which it is ahead of the hindmost.
struct Row {
  std::vector<std::pair<const Effect *, std::int64_t>> Accesses;
  const Expr *Hindmost = nullptr, *Stored = nullptr;
  std::int64_t Span = 0, StoredAt = 0;
};

class SweepRewriter {
public:
  SweepRewriter(Patch &P, const LoopView &View, const CountedLoop &Loop, const Guard &Test)
      : P(P), View(View), Loop(Loop), Test(Test), Index(variableOf(Test.Index)) {}

  bool run(unsigned Threads) {
    std::uint64_t ElementBytes = 0;
    for (const Effect *Next : View.Effects)
      if (!Rows.contains(Next->Root))
        if (auto Found = rowOf(*Next)) {
          Span = std::max(Span, Found->Span);
          ElementBytes += Next->Bytes;
          Rows[Next->Root] = std::move(*Found);
        }
    // An odd length keeps the lanes in different banks.
    const auto Pitch = [&] { return (Width + Span) | 1; };
    while (Width >= gpu::SectorBytes / gpu::BankBytes &&
           Threads * Pitch() * ElementBytes > gpu::MaxStaticSharedBytes)
      Width /= 2;
    if (Rows.empty() || Width < gpu::SectorBytes / gpu::BankBytes)
      return false;
    std::string Tiles, Loads, Stores;
    for (const Row &Own : llvm::make_second_range(Rows)) {
      const std::string Tile = P.Write.nameAfter(
          P.Context.Module.Code.Sites[Own.Accesses.front().first->Site].Name, "tile");
      Tiles += formatv("__shared__ {0} {1}[{2}][32][{3}];\n",
                       P.Write.typeText(Own.Hindmost->getType(), Own.Hindmost), Tile,
                       Threads / gpu::WarpSize, Pitch());
      const auto At = [&](const std::string &Lane, const std::string &Column, std::int64_t Ahead) {
        return formatv("{0}[{1}][{2}][{3}]", Tile, Warp, Lane, plus(Column, Ahead)).str();
      };
      Loads += P.Write.clause(formatv("if ({0} < {1})", Column, plus(Steps, Own.Span)),
                              formatv("{0} = {1};", At(Peer, Column, 0), elsewhere(Own.Hindmost)));
      if (Own.Stored)
        Stores += P.Write.clause(
            formatv("if ({0} < {1})", Column, Steps),
            formatv("{0} = {1};", elsewhere(Own.Stored), At(Peer, Column, Own.StoredAt)));
      for (const auto &[Access, Ahead] : Own.Accesses)
        P.Change.replace(P.nodeOf(Access->Site)->getSourceRange(),
                         At(Lane, Loop.Counter->getName().str() + " - " + First, Ahead));
    }
    write(Tiles, Loads, Stores);
    return true;
  }

private:
  static std::string plus(const std::string &Text, std::int64_t Number) {
    return Number == 0 ? Text : Text + " + " + std::to_string(Number);
  }

  std::optional<Row> rowOf(const Effect &First) {
    const auto Stride = View.strideOf(First).value_or(0).constant();
    const dependence::Term Apart = First.Offset.split(P.Whole.index(Register::ThreadIdx)).first;
    if (!Stride || std::abs(*Stride) != First.Bytes || Apart == 0 || Apart == First.Bytes)
      return std::nullopt;
    Row Found;
    for (const Effect *Next : View.Effects) {
      if (Next->Root != First.Root)
        continue;
      const auto Gap = (Next->Offset - First.Offset).constant();
      const Expr *Site = P.Context.Map[Next->Site];
      if (!Gap || *Gap % *Stride != 0 || Next->Is == Effect::Atomic || Next->IsInCallee ||
          Next->Bytes != First.Bytes || !isa_and_nonnull<ArraySubscriptExpr>(Site) ||
          !P.isAlwaysRun(Site, Loop.Loop->getBody()) || !isPortable(Site))
        return std::nullopt;
      Found.Accesses.emplace_back(Next, *Gap / *Stride);
    }
    const std::int64_t Least = std::ranges::min(llvm::make_second_range(Found.Accesses));
    for (auto &[Access, Ahead] : Found.Accesses) {
      Ahead -= Least;
      Found.Span = std::max(Found.Span, Ahead);
      Found.Hindmost = Ahead == 0 ? P.Context.Map[Access->Site] : Found.Hindmost;
      if (Access->Is != Effect::Store)
        continue;
      if (Found.Stored && Found.StoredAt != Ahead)
        return std::nullopt;
      std::tie(Found.Stored, Found.StoredAt) = std::pair(P.Context.Map[Access->Site], Ahead);
    }
    return Found.Span <= MaxSpan ? std::optional(Found) : std::nullopt;
  }

  /// Whether another lane can work \p E out for this one's row: it knows its thread by the index
  /// alone.
  bool isPortable(const Expr *E) {
    return P.Tree.isPure(E) && !P.readsIndex(E, {Index, Loop.Counter}, /*OnlyThreadIdx=*/true);
  }

  /// \p E for the row of Peer and the step of Column, with the variables that rest on those spelt
  /// out.
  std::string elsewhere(const Expr *E) {
    Substitutions With;
    for (const Stmt *Node : nodesOf(E)) {
      const VarDecl *Variable = variableNamedBy(Node);
      if (!Variable || !Variable->hasLocalStorage() || isa<ParmVarDecl>(Variable))
        continue;
      if (Variable == Index)
        With[Node] = OtherRow;
      else if (Variable == Loop.Counter)
        With[Node] = OtherStep;
      else if (P.readsIndex(Node, {}, /*OnlyThreadIdx=*/true) ||
               !P.isUsableAt(cast<Expr>(Node), Loop.Loop))
        With[Node] = "(" + elsewhere(Variable->getInit()) + ")";
    }
    return P.Write.text(E, With);
  }

  /// A loop in which the lanes share out \p Columns of each row.
  std::string transfer(std::int64_t Columns, const std::string &Lines) {
    return "#pragma unroll\n" +
           P.Write.block(
               formatv("for (int {0} = 0; {0} < {1}; ++{0})", Turn, Columns),
               formatv("const int {0} = ({1} * {2} + {3}) / {4}, {5} = ({1} * {2} + {3}) % {4};\n",
                       Peer, Turn, Count, Lane, Columns, Column)
                       .str() +
                   formatv("const auto {0} = {1} - {2} + {3};\nconst auto {4} = {5} + {6};\n",
                           OtherRow, Index->getName(), Lane, Peer, OtherStep, First, Column)
                       .str() +
                   Lines);
  }

  void write(const std::string &Tiles, const std::string &Loads, const std::string &Stores) {
    const std::string Mask = P.Write.name("mask"), Meet = "__syncwarp(" + Mask + ");\n",
                      Limit = P.Change.operand(Loop.Limit);
    P.Write.before(
        Loop.Loop,
        "// Each warp moves its rows through tiles, a few steps at a time.\n" + Tiles +
            formatv("const int {0} = threadIdx.x / 32, {1} = threadIdx.x % 32;\n", Warp, Lane) +
            formatv("const int {0} = min(32LL, (long long)({1} - ({2} - {3})));\n", Count,
                    P.Change.operand(Test.Count), Index->getName(), Lane) +
            formatv("const unsigned {0} = 0xffffffff >> (32 - {1});\n", Mask, Count) + Meet);
    P.Write.wrap(Loop.Loop, Loop.Loop,
                 formatv("for ({0} {1} = {2}; {1} < {3}; {1} += {4})",
                         P.Write.typeText(Loop.Counter), First, P.Write.text(Loop.Start),
                         P.Write.text(Loop.Limit), Width),
                 formatv("const int {0} = min({1}LL, (long long)({2} - {3}));\n", Steps, Width,
                         Limit, First) +
                     transfer(Width + Span, Loads) + Meet,
                 Meet + (Stores.empty() ? "" : transfer(Width, Stores) + Meet));
    P.Change.replace(Loop.Start->getSourceRange(), First);
    P.Change.replace(Loop.Limit->getSourceRange(), First + " + " + Steps);
  }

  Patch &P;
  const LoopView &View;
  const CountedLoop &Loop;
  const Guard &Test;
  const VarDecl *Index;
  llvm::MapVector<dependence::AtomId, Row> Rows;
  std::int64_t Width = gpu::WarpSize, Span = 0;
  const std::string Warp = P.Write.name("warp"), Lane = P.Write.name("lane"),
                    Count = P.Write.name("rows"), First = P.Write.name("first"),
                    Steps = P.Write.name("steps"), Turn = P.Write.name("turn"),
                    Peer = P.Write.name("peer"), Column = P.Write.name("column"),
                    OtherRow = P.Write.name("row"), OtherStep = P.Write.name("step");
};

/// Whether all threads that pass \p Test come to \p Loop, and to each of its iterations.
bool isReachedTogether(Patch &P, const Guard &Test, const CountedLoop &Loop) {
  const auto Returns = llvm::count_if(nodesOf(P.Body), llvm::IsaPred<ReturnStmt, ContinueStmt>);
  const Stmt *Whole = isa<AttributedStmt>(P.Parents.getParent(Loop.Loop))
                          ? P.Parents.getParent(Loop.Loop)
                          : Loop.Loop;
  const bool Follows =
      !Test.Leaves || llvm::find(P.Body->body(), Test.If) < llvm::find(P.Body->body(), Whole);
  return Returns == (Test.Leaves ? 1 : 0) && Follows &&
         P.isAlwaysRun(Whole, Test.Leaves ? P.Body : Test.If->getThen()) &&
         llvm::none_of(std::array{Loop.Start, Loop.Limit, Test.Count},
                       [&](const Expr *E) { return P.readsIndex(E, {}, /*OnlyThreadIdx=*/true); });
}

std::optional<std::string> rewrite(Patch &P) {
  const auto *Place = llvm::find_if(
      P.Body->body(), [&](const Stmt *Next) { return asGuard(P.Tree, Next).has_value(); });
  const auto Block =
      Place != P.Body->body_end() && P.hasLoneThreads() ? P.requireOneBlock() : std::nullopt;
  if (!Block || Block->volume() != Block->X || Block->X % gpu::WarpSize != 0)
    return std::nullopt;
  const Guard Test = *asGuard(P.Tree, *Place);
  for (unsigned Index = 0; Index < P.Whole.Loops.size() && variableOf(Test.Index); ++Index) {
    const LoopView View(P.Whole, Index);
    const auto Loop = P.countedLoop(View);
    if (!Loop || Loop->Step || Loop->IsInclusive || View.Own.Leaves ||
        !llvm::all_of(View.Effects, std::mem_fn(&Effect::isAccess)) ||
        !isReachedTogether(P, Test, *Loop))
      continue;
    if (!SweepRewriter(P, View, *Loop, Test).run(Block->X))
      return std::nullopt;
    P.doubtAliases(View.Effects);
    return "move the rows of '" + P.Kernel->getName().str() + "' through tiles";
  }
  return std::nullopt;
}

} // namespace

std::optional<Fix> sweepThroughTile(const RewriteContext &Context, const FunctionDecl *Kernel) {
  return restructure<rewrite>(Context, Kernel);
}

} // namespace cudalint
