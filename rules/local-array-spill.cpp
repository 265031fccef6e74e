// Reports arrays and by-value parameters that the compiler has to keep in local memory.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

using observe::ArrayFact;

// ptxas turns a run-time index into a chain of selects if the elements are words and the chain is
// short. These are the lengths from which it does not, as nvcc 13.0 shows for sm_90.
constexpr unsigned WordBytes = 4;
constexpr unsigned WrittenInLoop = 5;
constexpr unsigned GatheredInLoop = 8;
constexpr unsigned ReadInLoop = 33;
constexpr unsigned WrittenOnce = 64;
constexpr unsigned SelectsForReads = 128;
constexpr unsigned TableLength = 32;

bool leavesRegisters(const RuleContext &Context, const ArrayFact &Fact) {
  const clang::ValueDecl *Array = Context.Map[Fact.Variable];
  if (Fact.Escape)
    return true;
  // A parameter that is only read stays where the caller put it.
  if (isa<clang::ParmVarDecl>(Array) && !Fact.IsWritten)
    return false;
  const std::uint64_t Length = Fact.Bytes / std::max(Fact.ElementBytes, 1U);
  if (Length <= 2)
    return false;
  if (Fact.IsTable && !Fact.IsWritten)
    return Length >= TableLength && !Array->getType().isConstQualified();
  if (Fact.ElementBytes != WordBytes)
    return true;
  return (Fact.LoopWrites > 0 && Length >= WrittenInLoop) ||
         (Fact.LoopReads > 0 && Length >= (Fact.IsIndexedByData ? GatheredInLoop : ReadInLoop)) ||
         (Fact.Writes > 0 && Length >= WrittenOnce) || Fact.Reads * Length >= SelectsForReads;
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
  else if (Fact.LoopReads + Fact.LoopWrites > 0 && !Fact.IsIndexedByData)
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
  // Filling it moves a line through the caches for each word.
  const double Words = static_cast<double>(Fact.Bytes) / WordBytes;
  gpu::Work Traffic{Words, Words, Words * gpu::LineBytes / gpu::SectorBytes};
  Traffic += Fact.Traffic;
  gpu::Work Total = Run.Total;
  F.Slowdown = gpu::slowdown(Total += Traffic, Traffic);
  Context.offer(F, Fact.Escape ? markGridConstant : boundLoops, Array);
  Context.report(std::move(F), Array->getLocation(), Run.Start.Kernel);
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
      return std::pair(leavesRegisters(Context, *Fact), Fact->Bytes);
    });
    // A real stack frame overrules the estimate: it holds the likeliest arrays that fit into it.
    std::uint64_t Room = Real ? Real->StackBytes : 0;
    const bool IsSpilling = Real && Real->SpillStoreBytes > 0;
    for (const ArrayFact *Fact : Suspects) {
      const bool Fits = Real && Fact->Bytes <= Real->StackBytes;
      if (leavesRegisters(Context, *Fact) ? Real && !Fits : IsSpilling || Fact->Bytes > Room)
        continue;
      Room -= std::min(Room, Fact->Bytes);
      report(Context, Run, *Fact, Real);
    }
  });
}

} // namespace cudalint
