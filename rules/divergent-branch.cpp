// Reports branches and loops where regrouping the threads would save real work.

#include "analyzer/lint/Evidence.h"
#include "analyzer/rewrite/Probes.h"
#include "rules/Rules.h"

#include <clang/AST/StmtCXX.h>

#include <bit>
#include <cmath>

namespace cudalint {
namespace {

using observe::BranchFact;
using observe::BranchKind;

/// The share of a branch's executions that must split for it to count as splitting most warps.
constexpr double MostWarps = 0.4;
// In instructions. The compiler predicates what is shorter, and nothing branches.
constexpr double LongArm = 12;
constexpr double RealBody = 20;
/// A tree that thins its lanes out turn by turn pays for even a short body many times over.
constexpr double TreeBody = 4;
constexpr int TreeLevels = 3;

bool wastesWork(const BranchFact &Fact) {
  if (Fact.Splits <= 0 || Fact.Splits < MostWarps * Fact.Executions)
    return false;
  const double Cost = Fact.Cost / Fact.Splits;
  if (Fact.Kind == BranchKind::Loop)
    return Fact.IdleCost / Fact.Splits >= LongArm;
  if (Fact.From.has(exec::Provenance::Scattered))
    return Cost >= LongArm;
  // A guard, a leader and a prefix have one arm, and its lanes are neighbours. The leaders of a
  // warp's halves or quarters are not, but they hold what their groups have worked out.
  const bool AreLeaders = Fact.Densities == 1U << 2 || Fact.Densities == 1U << 4;
  return Fact.LesserCost / Fact.Splits >= LongArm ||
         (!AreLeaders && Fact.Interleaved >= Fact.Splits / 2 &&
          Cost >= (std::popcount(Fact.Densities) >= TreeLevels ? TreeBody : RealBody));
}

/// Such a test follows the shape of the problem, which no numbering of the threads changes.
bool comparesReals(const clang::Stmt *Code) {
  const auto *Test = dyn_cast_or_null<clang::BinaryOperator>(Code);
  return (Test && Test->isComparisonOp() && Test->getLHS()->getType()->isFloatingType()) ||
         (Code && llvm::any_of(Code->children(), comparesReals));
}

Certainty certaintyOf(const clang::Stmt *Site, const study::LaunchStudy &Launched,
                      const BranchFact &Fact) {
  const auto *If = dyn_cast<clang::IfStmt>(Site);
  const bool Holds =
      !Fact.From.has(exec::Provenance::Scattered) && !(If && comparesReals(If->getCond())) &&
      llvm::all_of(Launched.Trials, [&](const observe::Trial &Run) {
        const BranchFact *Twin = Run.find(Fact);
        return Twin ? wastesWork(*Twin) : Run.Start.Kernel == Launched.main().Start.Kernel;
      });
  return Certainty::Likely & certainIf(Holds && hasOtherGuesses(Launched));
}

std::string describeSplit(const BranchFact &Fact) {
  if (Fact.From.has(exec::Provenance::Scattered))
    return Fact.Kind == BranchKind::Loop ? "each lane's trip count depends on data"
                                         : "each lane's way depends on data";
  if (Fact.Kind != BranchKind::Loop)
    return abridgeLanes(Fact.Arms[0]) + (gpu::laneCount(Fact.Arms[0]) == 1 ? " goes" : " go") +
           " one way, and " + abridgeLanes(Fact.Arms[1]) + " another";
  std::vector<std::int64_t> Trips;
  for (const unsigned Lane : gpu::lanesOf(Fact.Entered))
    Trips.push_back(Fact.Trips[Lane]);
  return abridgeLanes(Fact.Entered) + " run " + abridge(Trips) + " turns";
}

const char *advise(const BranchFact &Fact) {
  if (Fact.Kind == BranchKind::Loop)
    return "give the lanes of a warp items of similar length, or let a whole warp share each item";
  if (Fact.From.has(exec::Provenance::Scattered))
    return "sort or partition the items so that the lanes of a warp take the same way";
  return Fact.LesserCost / Fact.Splits >= LongArm
             ? "decide by warp (threadIdx.x / 32) rather than by lane"
             : "give the work to the lowest-numbered threads, so that whole warps skip it";
}

gpu::Work wasteOf(const observe::Trial &Timed, const BranchFact &Like) {
  const BranchFact *Fact = Timed.find(Like);
  if (!Fact || Timed.Operations <= 0)
    return {};
  // Where a prefix would do, the arithmetic that picks the scattered lanes is waste as well.
  const bool PicksByIndex = Fact->Interleaved > 0 && !Fact->From.has(exec::Provenance::Scattered);
  const double Idle = Fact->IdleCost + (PicksByIndex ? Fact->TestCost - Fact->Executions : 0);
  gpu::Work Waste = Timed.Load.PerWarp.onChip() * std::clamp(Idle / Timed.Operations, 0.0, 1.0);
  Waste.ChainMisses = 0;
  return Waste;
}

} // namespace

void checkDivergentBranch(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const BranchFact &Fact : llvm::make_second_range(Run.Branches)) {
      if (!wastesWork(Fact))
        continue;
      Finding F;
      const clang::Stmt *Site = Context.Map.Sites[Fact.Site];
      F.Level = severityOf(certaintyOf(Site, Launched, Fact));
      const double Cost = std::round(Fact.Cost / Fact.Splits);
      const double Idle = Fact.IdleCost / Fact.Cost;
      F.Message = std::string(F.Level == Severity::Note ? "possibly " : "") + "divergent " +
                  std::array{"branch", "switch", "loop"}[static_cast<unsigned>(Fact.Kind)] + ": " +
                  formatCount(std::round(100 * Idle)) + "% of the lanes idle through about " +
                  counted(Cost, "instruction");
      F.Evidence = describeSplit(Fact) + " (" + describeLaunch(Context, Run.Start) + ")";
      F.Advice = advise(Fact);
      F.Drawing = pictureOf(Fact);
      F.Check = probeBranch(Context.Unit, Context.Map, Fact);
      F.Assumptions = assumptionsOf(Context, Run, Fact.From);
      F.Price = cudalint::Cost{"instructions-per-split", Cost,
                               std::max(1.0, std::round(Cost * (1 - Idle)))};
      Context.attribute(F, Fact.OwnCall);
      Context.offer(F, addressSequentially, Run.Start, Site);
      Context.report(std::move(F), lower::headOf(Site), Run,
                     [&](const observe::Trial &Timed) { return wasteOf(Timed, Fact); });
    }
  });
}

} // namespace cudalint
