// Reports arrays and by-value parameters that the compiler has to keep in local memory.

#include "analyzer/lint/Evidence.h"
#include "analyzer/observe/Walks.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using observe::ArrayFact;

/// An array that is too large for registers can only move to shared memory, where each access is
/// still an instruction and a pass.
gpu::Work wasteOf(const ArrayFact &Fact) {
  constexpr std::uint64_t LargestInRegisters = 256;
  const gpu::Work Cost = Fact.cost();
  return Fact.Bytes <= LargestInRegisters ? Cost
                                          : Cost - gpu::Work{.Instructions = Cost.Instructions,
                                                             .CachePasses = Cost.Instructions};
}

Remedy remedyFor(RuleContext &Context, const observe::Trial &Run, const observe::Trial &First,
                 const ArrayFact &Fact) {
  const bool IsBounded = isWalked(Fact) && !isSized(First);
  const observe::Trial &Timed = IsBounded ? First : Context.Times.of(Run);
  const auto *Twin = Timed.Arrays.find(Fact.Variable);
  // The timing trial has not charged the array if it takes it to stay in registers.
  if (Twin == Timed.Arrays.end() || !Twin->second.leavesRegisters(Context.World.Code)) {
    gpu::Workload Actual = Timed.Load;
    Actual.PerWarp += Fact.cost();
    return Comparison{Actual, Timed.Load};
  }
  const gpu::Work Waste = wasteOf(Twin->second);
  return IsBounded ? Remedy(Timed.Load.without(Waste)) : Waste;
}

void report(RuleContext &Context, const observe::Trial &Run, const ArrayFact &Fact,
            const Resources *Real) {
  const clang::ValueDecl *Array = Context.Map[Fact.Variable];
  const std::string Name = "'" + Array->getNameAsString() + "'";
  const bool IsParameter = isa<clang::ParmVarDecl>(Array);
  const clang::Expr *Cause = Context.Map[Fact.Escape ? Fact.Escape : Fact.Index];
  const std::string Text = Context.Unit.spelling(Cause->getSourceRange());
  const std::string Place =
      (Text.empty() ? "" : "'" + Text + "' ") + "at " + Context.Unit.describe(Cause->getBeginLoc());

  Finding F;
  F.Message = (IsParameter ? "parameter " + Name + " is copied to" : Name + " lives in") +
              " local memory: " + std::to_string(Fact.Bytes) + " bytes per thread";
  F.Evidence =
      Fact.Escape
          ? "its address goes to a function that is not inlined, in the call " + Place
          : "registers cannot be indexed, and the access " + Place + " has a run-time index";
  if (Real)
    F.Evidence += "; ptxas gives the kernel a stack frame of " + counted(Real->StackBytes, "byte");
  if (Fact.Escape)
    F.Advice = IsParameter ? "declare it 'const __grid_constant__', or let the function be inlined"
                           : "let the function be inlined";
  else if (isWalked(Fact))
    F.Advice = "give its loops a constant bound, a test for the real one and '#pragma unroll', or "
               "use shared memory";
  else
    F.Advice = "pick the element in an unrolled loop with 'if (k == index)', or use shared memory";
  F.Check = {"frame"};
  F.Price = Cost{"local-bytes-per-thread", static_cast<double>(Fact.Bytes), 0};
  F.Related.push_back({Fact.Escape ? "its address escapes here" : "indexed at run time here",
                       Context.Unit.locate(Cause->getSourceRange())});
  if (Run.Start.IsInstanceGuessed && !Real) {
    F.Level = Severity::Note;
    F.Assumptions = assumptionsOf(Context, Run, {});
  }
  Context.offer(F, makeTableStatic, Array);
  Context.offer(F, Fact.Escape ? markGridConstant : boundLoops, Array);
  Context.report(
      std::move(F), Array->getLocation(), Run,
      [&](const observe::Trial &Timed) { return remedyFor(Context, Run, Timed, Fact); },
      isWalked(Fact) ? study::Sizes::Modest : study::Sizes::Large);
}

} // namespace

void checkLocalArraySpill(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    const Resources *Real = Context.Compiled.find(Context.Map[Run.Start.Kernel]);
    std::vector<const ArrayFact *> Suspects;
    for (const ArrayFact &Fact : llvm::make_second_range(Run.Arrays))
      Suspects.push_back(&Fact);
    std::ranges::stable_sort(Suspects, std::greater(), [&](const ArrayFact *Fact) {
      return std::pair(Fact->leavesRegisters(Context.World.Code), Fact->Bytes);
    });
    // A real stack frame overrules the estimate: it holds the likeliest arrays that fit into it.
    std::uint64_t Room = Real ? Real->StackBytes : 0;
    const bool IsSpilling = Real && Real->SpillStoreBytes > 0;
    for (const ArrayFact *Fact : Suspects) {
      const bool Fits = Real && Fact->Bytes <= Real->StackBytes;
      if (Fact->leavesRegisters(Context.World.Code) ? Real && !Fits
                                                    : IsSpilling || Fact->Bytes > Room)
        continue;
      Room -= std::min(Room, Fact->Bytes);
      report(Context, Run, *Fact, Real);
    }
  });
}

} // namespace cudalint
