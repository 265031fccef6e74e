// Reports reads of `__constant__` memory in which the lanes want many addresses.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <cmath>

namespace cudalint {
namespace {

constexpr double NoteAddresses = 4;
constexpr double WarningAddresses = 8;

/// The sum over the sampled warps is not exact.
double meanAddresses(const observe::ConstantFact &Fact) {
  return std::round(Fact.Addresses / Fact.Requests * 100) / 100;
}

bool holdsInAllTrials(const study::LaunchStudy &Launched, ir::SiteId Site) {
  return llvm::all_of(Launched.Trials, [&](const observe::Trial &Other) {
    const auto *Twin = Other.ConstantReads.find(Site);
    return Twin != Other.ConstantReads.end() && meanAddresses(Twin->second) >= WarningAddresses;
  });
}

} // namespace

void checkDivergentConstantAccess(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    for (const auto &[Site, Fact] : Run.ConstantReads) {
      const double Addresses = meanAddresses(Fact);
      if (Addresses < NoteAddresses)
        continue;
      const bool IsData = Fact.From.has(exec::Provenance::Scattered);
      Finding F;
      if (!Fact.From.isKnown() || !holdsInAllTrials(Launched, Site))
        F.Level = Severity::Note;
      F.Subject = Context.Map[Fact.Variable]->getNameAsString();
      F.Message = std::string(Fact.From.isKnown() ? "" : "possibly ") + "divergent read of '" +
                  F.Subject + "' in constant memory: " + formatCount(Addresses) +
                  " addresses per request, served one after another";
      const exec::Address First(Fact.Example.Addresses[gpu::firstLane(Fact.Example.Active)]);
      F.Evidence =
          (IsData ? "each lane's address depends on data"
                  : describeLanes(Fact.Example, Fact.Example.Active, First.base().bits())) +
          " (" + describeLaunch(Context, Run.Start) + ")";
      F.Advice = "copy the table to shared memory, or declare it '__device__ const'";
      F.Assumptions = assumptionsOf(Context, Run, Fact.From);
      F.Price = Cost{"addresses-per-request", Addresses, 1};
      Context.report(std::move(F), Context.Map.rangeOf(Site), Run,
                     [&](const observe::Trial &Timed) {
                       const observe::ConstantFact Twin = Timed.ConstantReads.lookup(Site);
                       return gpu::Work{.ConstantAddresses = Twin.Addresses - Twin.Requests};
                     });
    }
  });
}

} // namespace cudalint
