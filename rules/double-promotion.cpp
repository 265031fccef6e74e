// Reports float arithmetic that a literal or a call turns into double arithmetic.

#include "analyzer/lint/Evidence.h"
#include "analyzer/rewrite/Promotions.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using namespace clang;

struct Site {
  Promotion Found;
  double Runs = 0, Operations = 0;
};

double doubleOperationsOf(const observe::Trial &Run) {
  double Total = 0;
  for (const observe::Tally &Runs : llvm::make_second_range(Run.DoubleOperations))
    Total += Runs.Count;
  return Total;
}

/// The conversions of \p Entry go, and its operations move to the pipe of floats.
gpu::Workload keptSingle(const gpu::Card &Gpu, const observe::Trial &Run,
                         const observe::Trial &Timed, const Site &Entry) {
  const double Scale = doubleOperationsOf(Timed) / std::max(doubleOperationsOf(Run), 1e-9);
  const double Conversions = Entry.Runs * Entry.Found.Conversions * Scale;
  const double Operations = Entry.Operations * Scale;
  gpu::Workload Mended =
      Timed.Load.without({.Instructions = Conversions,
                          .Doubles = Operations + Conversions,
                          .Specials = Conversions,
                          .ChainCycles = Conversions * (Gpu.SpecialLatency + Gpu.DoubleLatency) +
                                         Operations * (Gpu.DoubleLatency - Gpu.FloatLatency)});
  Mended.PerWarp.Floats +=
      std::max(Timed.Load.PerWarp.Doubles - Mended.PerWarp.Doubles - Conversions, 0.0);
  return Mended;
}

void checkFunction(RuleContext &Context, const observe::Trial &Run, const FunctionDecl *Function) {
  // A function of the math library is a few dozen operations.
  constexpr double CallOperations = 20;
  const ParentMap Parents(Function->getBody());
  llvm::MapVector<const Expr *, Site> Sites;
  for (const auto &[Operation, Runs] : Run.DoubleOperations)
    if (const auto Found = Context.Map[Runs.Function] == Function
                               ? promotionAround(Parents, Context.Map[Operation], Context.Code)
                               : std::nullopt) {
      Site &Entry = Sites[Found->Whole];
      Entry = {*Found, std::max(Entry.Runs, Runs.Count),
               Entry.Operations +
                   Runs.Count * (isa<CallExpr>(Context.Map[Operation]) ? CallOperations : 1)};
    }
  std::vector<Promotion> All;
  for (const Site &Entry : llvm::make_second_range(Sites))
    All.push_back(Entry.Found);
  if (All.empty())
    return;
  // One fix serves the whole function, since each has to be checked.
  Finding Common{.Level = Severity::Note};
  Context.offer(Common, keepSingle, Function, llvm::ArrayRef(All));

  for (const Site &Entry : llvm::make_second_range(Sites)) {
    const Expr *Cause = Entry.Found.Causes.front();
    const std::string Text = Context.Unit.spelling(Cause->getSourceRange());
    Finding F = Common;
    F.Message =
        "float arithmetic is done in double, because of " + (!Text.empty() ? "'" + Text + "'"
                                                             : isa<CallExpr>(Cause) ? "a call"
                                                                                    : "a literal");
    F.Evidence =
        "it takes " + counted(Entry.Found.Conversions, "conversion") + ", and " +
        Context.Rewriting.Arch.Name + " runs doubles at " +
        (gpu::hasFastDoubles(Context.Rewriting.Arch) ? "half" : "a thirty-second or less of") +
        " the rate of floats";
    F.Advice = "give the literals the suffix 'f', and call the float versions of functions";
    Context.report(std::move(F), Entry.Found.Whole->getSourceRange(), Run,
                   [&](const observe::Trial &Timed) {
                     return keptSingle(Context.Times.Gpu, Run, Timed, Entry);
                   });
  }
}

} // namespace

void checkDoublePromotion(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    llvm::SetVector<const FunctionDecl *> Functions;
    for (const observe::Tally &Runs : llvm::make_second_range(Launched.main().DoubleOperations))
      Functions.insert(Context.Map[Runs.Function]);
    for (const FunctionDecl *Function : Functions)
      checkFunction(Context, Launched.main(), Function);
  });
}

} // namespace cudalint
