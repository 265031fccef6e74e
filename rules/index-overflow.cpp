// Reports 32-bit products of thread and block indices that are widened only afterwards.

#include "analyzer/lint/Faults.h"
#include "analyzer/proof/Prover.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using namespace clang;
using exec::Provenance;
using observe::Hazard;

constexpr double Unbounded = std::numeric_limits<double>::infinity();

/// The most that each expression can be under any launch.
class Bounds {
public:
  explicit Bounds(Syntax &Reader) : Reader(Reader) {}

  double of(const Expr *E) {
    E = Reader.resolve(E);
    if (const auto [Entry, IsNew] = Known.try_emplace(E, Unbounded); !IsNew)
      return Entry->second;
    const double Most = compute(E);
    return Known[E] = Most;
  }

private:
  double compute(const Expr *E);
  /// For `i / n * n`, with any further divisions between, the most of `i`.
  double ofRoundedDown(const Expr *Quotient, const Expr *Divisor);

  Syntax &Reader;
  llvm::DenseMap<const Expr *, double> Known;
};

double Bounds::compute(const Expr *E) {
  if (const auto Constant = Reader.constantOf(E))
    return std::abs(static_cast<double>(*Constant));
  if (const auto Read = Reader.registerOf(E))
    return Read->which() == ir::Register::BlockIdx || Read->which() == ir::Register::GridDim
               ? gpu::MaxGrid[Read->Axis]
               : gpu::MaxBlock[Read->Axis];
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  if (!Binary)
    return Reader.Code.sizeOf(E->getType()) < 4 ? 1 << 16 : Unbounded;
  switch (Binary->getOpcode()) {
  case BO_Add:
  case BO_Sub:
    return of(Binary->getLHS()) + of(Binary->getRHS());
  case BO_Mul:
    return std::min({of(Binary->getLHS()) * of(Binary->getRHS()),
                     ofRoundedDown(Binary->getLHS(), Binary->getRHS()),
                     ofRoundedDown(Binary->getRHS(), Binary->getLHS())});
  case BO_Rem:
  case BO_And:
    return std::min(of(Binary->getLHS()), of(Binary->getRHS()));
  case BO_Div:
  case BO_Shr:
    return of(Binary->getLHS());
  default:
    return Unbounded;
  }
}

double Bounds::ofRoundedDown(const Expr *Quotient, const Expr *Divisor) {
  constexpr unsigned MaxDivisions = 8;
  for (unsigned Count = 0; Count < MaxDivisions; ++Count) {
    const auto *Division = dyn_cast<BinaryOperator>(Reader.resolve(Quotient));
    if (!Division || Division->getOpcode() != BO_Div)
      break;
    Quotient = Division->getLHS();
    if (Reader.isSame(Division->getRHS(), Divisor))
      return of(Quotient);
  }
  return Unbounded;
}

/// A product among the terms of \p E that may not fit.
const BinaryOperator *riskyProduct(Bounds &Most, const Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E->IgnoreParenImpCasts());
  if (Binary && Binary->getOpcode() == BO_Mul)
    return Most.of(Binary) > std::numeric_limits<std::int32_t>::max() ? Binary : nullptr;
  if (!Binary || !Binary->isAdditiveOp())
    return nullptr;
  const BinaryOperator *Left = riskyProduct(Most, Binary->getLHS());
  return Left ? Left : riskyProduct(Most, Binary->getRHS());
}

constexpr const char *Advice =
    "cast one factor to a 64-bit type, so that the product has that width";

/// Each fix costs a parse to check, so one widens all that a function has of one signedness.
class Widenings {
public:
  explicit Widenings(RuleContext &Context) : Context(Context) {}

  /// For the finding that is reported next.
  void add(const Finding &F, ir::FunctionId Function, ir::SiteId Site) {
    const Expr *Sum = Context.Map[Site];
    if (!Context.wantsFix(F) || !Sum || !Context.Unit.isInProject(Sum->getBeginLoc()))
      return;
    Bounds Most(Context.Rewriting.prover().Tree);
    if (const BinaryOperator *Product = riskyProduct(Most, Sum)) {
      Group &Own = Groups[{Function, Sum->IgnoreParenImpCasts()->getType()->isSignedIntegerType()}];
      Own.Products.push_back(Product);
      Own.Findings.push_back(Context.Findings.size());
    }
  }

  void offer() {
    for (const auto &[Key, Own] : Groups) {
      Finding Offer;
      Context.offer(Offer, widenProducts, Context.Map[Key.first], llvm::ArrayRef(Own.Products),
                    Key.second);
      for (const std::size_t Position : Own.Findings)
        Context.Findings[Position].Fixes = Offer.Fixes;
    }
  }

private:
  struct Group {
    std::vector<const BinaryOperator *> Products;
    std::vector<std::size_t> Findings;
  };

  RuleContext &Context;
  std::map<std::pair<ir::FunctionId, bool>, Group> Groups;
};

/// The same product in 64 bits, which shows that \p Function expects such sizes.
const BinaryOperator *wideTwin(Syntax &Reader, const FunctionDecl *Function,
                               const BinaryOperator *Product) {
  const auto IsFactor = [&](const Expr *E, const Expr *Like) {
    return Reader.isSame(E->IgnoreParenCasts(), Like);
  };
  for (const Stmt *Node : nodesOf(Function->getBody()))
    if (const auto *Other = dyn_cast<BinaryOperator>(Node);
        Other && Other->getOpcode() == BO_Mul && Other->getType()->isIntegerType() &&
        Reader.Code.sizeOf(Other->getType()) == sizeof(std::uint64_t))
      if (const Expr *Second =
              otherOperand(Other, [&](const Expr *E) { return IsFactor(E, Product->getLHS()); });
          Second && IsFactor(Second, Product->getRHS()))
        return Other;
  return nullptr;
}

/// The axis of the block's index that \p E is made from, if it is.
std::optional<unsigned> blockAxisOf(Syntax &Reader, const Expr *E, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (const auto Read = Reader.registerOf(E))
    return Read->which() == ir::Register::BlockIdx ? std::optional(Read->Axis) : std::nullopt;
  const auto *Binary = dyn_cast<BinaryOperator>(Reader.resolve(E));
  if (!Binary || Depth == MaxDepth || Binary->getOpcode() == BO_Rem)
    return std::nullopt;
  const auto Left = blockAxisOf(Reader, Binary->getLHS(), Depth + 1);
  return Left ? Left : blockAxisOf(Reader, Binary->getRHS(), Depth + 1);
}

/// Offsets of rows, whose number and length both come at run time.
void checkSubscripts(RuleContext &Context, const observe::Trial &Run, Widenings &Fixes) {
  const exec::Launch &Start = Run.Start;
  for (const auto &[Site, Subscript] : Run.Subscripts) {
    const auto &[From, Function] = Subscript;
    if (Start.Grid.provenance().unknowns().empty() || !Context.Map[Site])
      continue;
    Syntax &Reader = Context.Rewriting.prover().Tree;
    Bounds Most(Reader);
    const BinaryOperator *Product = riskyProduct(Most, Context.Map[Site]);
    const auto Axis = Product ? blockAxisOf(Reader, Product) : std::nullopt;
    if (!Axis)
      continue;
    const Provenance &Rows = Start.Grid.From[*Axis];
    const bool IsRowFirst = blockAxisOf(Reader, Product->getLHS()).has_value();
    const Expr *Row = IsRowFirst ? Product->getLHS() : Product->getRHS();
    const Expr *Width = IsRowFirst ? Product->getRHS() : Product->getLHS();
    const auto IsLimited = [&](exec::UnknownId Id) { return Start.Guards.Limits.contains(Id); };
    if (Rows.unknowns().empty() || Most.of(Width) != Unbounded ||
        llvm::all_of((From | Rows).unknowns(), IsLimited))
      continue;
    const auto Quoted = [&](const Expr *Factor) {
      const std::string Text = Context.Unit.spelling(Factor->getSourceRange());
      return Text.empty() ? "a run-time size" : "'" + Text + "'";
    };
    const bool IsNamed = Rows.unknowns().size() == 1 &&
                         !Context.World.Unknown.nameOf(Rows.unknowns().front()).empty();
    const std::string Witness =
        (IsNamed ? describeSizes(Context, Rows) : Quoted(Row)) + " × " + Quoted(Width);
    const std::string Text = Context.Unit.spelling(Product->getSourceRange());
    const BinaryOperator *Twin = wideTwin(Reader, Context.Map[Function], Product);
    Finding F;
    F.Level = Twin ? Severity::Warning : Severity::Note;
    F.Message = "the 32-bit offset overflows when " + Witness + " passes " +
                (Product->getType()->isSignedIntegerType() ? "2³¹" : "2³²");
    F.Evidence =
        (Text.empty() ? "its product" : "'" + Text + "'") + " has the type '" +
        Product->getType().getAsString() + "', and " +
        (Twin ? "the same is computed in 64 bits at " + Context.Unit.describe(Twin->getBeginLoc())
              : "no guard of the host bounds it");
    if (!Twin)
      F.Assumptions.emplace_back("the input has billions of elements");
    F.Advice = Advice;
    Fixes.add(F, Function, Site);
    Context.relate(F, "launched here", Start.Site);
    Context.report(std::move(F), Context.Map.rangeOf(Site), Start.Kernel);
  }
}

} // namespace

void checkIndexOverflow(RuleContext &Context) {
  Widenings Fixes(Context);
  reportHazards(Context, {Hazard::Overflow},
                [&](Finding &F, const Hazard &Seen, const observe::Trial &Run) {
                  F.Message = "a product of indices overflows its 32 bits before it is widened";
                  F.Evidence = "it has wrapped around in " + describeBlock(Seen.Block) +
                               " of a grid of " + Run.Start.Grid.Size.str();
                  F.Advice = Advice;
                  Fixes.add(F, Seen.Function, Seen.Site);
                });
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    checkSubscripts(Context, Run, Fixes);
    for (const auto &[Site, Widening] : Run.Widenings) {
      const auto &[From, Function] = Widening;
      // What is known was run in the last block too.
      if (From.isKnown() && (!From.has(Provenance::Block) || Run.Start.Grid.provenance().isKnown()))
        continue;
      Bounds Most(Context.Rewriting.prover().Tree);
      const BinaryOperator *Product = riskyProduct(Most, Context.Map[Site]);
      if (!Product)
        continue;
      const std::string Text = Context.Unit.spelling(Product->getSourceRange());
      Finding F;
      F.Level = Severity::Note;
      F.Message = "a product of indices is computed in 32 bits, and widened only afterwards";
      F.Evidence = (Text.empty() ? "it" : "'" + Text + "'") + " has the type '" +
                   Product->getType().getAsString() + "', and nothing bounds its factors";
      F.Assumptions.emplace_back("the input has billions of elements");
      F.Advice = Advice;
      Fixes.add(F, Function, Site);
      Context.report(std::move(F), Context.Map.rangeOf(Site), Run.Start.Kernel);
    }
  });
  Fixes.offer();
}

} // namespace cudalint
