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
    return of(Binary->getLHS()) * of(Binary->getRHS());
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

} // namespace

void checkIndexOverflow(RuleContext &Context) {
  reportHazards(
      Context, {Hazard::Overflow}, [&](Finding &F, const Hazard &Seen, const observe::Trial &Run) {
        F.Message = "a product of indices overflows its 32 bits before it is widened";
        F.Evidence = "it has wrapped around in block (" + std::to_string(Seen.Block.X) + ", " +
                     std::to_string(Seen.Block.Y) + ", " + std::to_string(Seen.Block.Z) +
                     ") of a grid of " + Run.Start.Grid.Size.str();
        F.Advice = Advice;
      });
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const auto &[Site, From] : Run.Widenings) {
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
      Context.report(std::move(F), Context.Map.rangeOf(Site), Run.Start.Kernel);
    }
  });
}

} // namespace cudalint
