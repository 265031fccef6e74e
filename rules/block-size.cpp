// Reports launches whose blocks end in a partial warp.

#include "analyzer/lint/Evidence.h"
#include "analyzer/rewrite/Probes.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

bool hasWholeWarpsElsewhere(const RuleContext &Context, ir::FunctionId Kernel) {
  return Kernel && llvm::any_of(Context.Studied.Launches, [&](const study::LaunchFact &Other) {
           return Other.Start.Kernel &&
                  Context.Map[Other.Start.Kernel]->getLocation() ==
                      Context.Map[Kernel]->getLocation() &&
                  Other.Start.Block.Size.volume() % gpu::WarpSize == 0;
         });
}

/// Null if its kernel was not run with such a block, as when it is in another file.
const observe::Trial *trialLike(const RuleContext &Context, const exec::Launch &Start) {
  const observe::Trial *Best = nullptr;
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const exec::Launch &Other = Launched.main().Start;
    if (Other.Kernel == Start.Kernel && Other.Block.Size == Start.Block.Size &&
        (!Best || (Other.Site == Start.Site && Other.Grid.Size == Start.Grid.Size)))
      Best = &Launched.main();
  });
  return Best;
}

std::string advise(unsigned Threads, unsigned Lanes) {
  const std::string Choice =
      Threads < gpu::WarpSize
          ? std::to_string(Lanes) + " threads or more"
          : std::to_string(Lanes - gpu::WarpSize) + " or " + std::to_string(Lanes) + " threads";
  return "launch " + Choice +
         " and guard the index, or let one block take several items so that its warps fill up";
}

} // namespace

void checkBlockSize(RuleContext &Context) {
  for (const study::LaunchFact &Fact : Context.Studied.Launches) {
    const gpu::Dim3 Block = Fact.Start.Block.Size;
    const auto Threads = static_cast<unsigned>(Block.volume());
    if (Fact.Start.IsFromOtherFile || !Fact.IsBlockSteady || !gpu::isLaunchable(Block) ||
        Threads == 1 || Threads % gpu::WarpSize == 0)
      continue;
    const unsigned Warps = gpu::warpsIn(Block);
    const unsigned Lanes = Warps * gpu::WarpSize;
    Finding F;
    F.Message = "block of " + Block.str() +
                (Block.X == Threads ? "" : " = " + std::to_string(Threads)) +
                " threads is not a multiple of 32: " + std::to_string(Lanes - Threads) + " of " +
                std::to_string(Lanes) + " lanes idle";
    F.Evidence =
        (Warps == 1 ? "its one warp" : "the last of its " + std::to_string(Warps) + " warps") +
        " runs " + abridgeLanes(gpu::firstLanes(Threads % gpu::WarpSize)) + " only";
    F.Advice = advise(Threads, Lanes);
    F.Drawing = pictureOf(gpu::firstLanes(Threads % gpu::WarpSize));
    // The probe around the launch sees its block.
    const Probe Timer = probeLaunch(Context.Unit, Context.Map, Fact.Start);
    F.Check = Timer.Wraps.empty() ? Timer : Probe{"block"};
    F.Price = Cost{"lanes-per-block", static_cast<double>(Lanes), static_cast<double>(Threads)};
    const bool IsAlternative =
        Fact.Start.IsConditional && hasWholeWarpsElsewhere(Context, Fact.Start.Kernel);
    // A size that follows the input and has whole warps too is small only when the input is.
    if (IsAlternative && !Fact.Start.Block.provenance().unknowns().empty())
      continue;
    if (IsAlternative || !Fact.Start.Block.provenance().isKnown()) {
      F.Level = Severity::Note;
      F.Assumptions.emplace_back("the run takes the path that gives this size");
    }
    Context.offer(F, roundBlock, Fact.Start);
    if (Fact.Start.Kernel)
      Context.offer(F, mergeBlocks, Context.Map[Fact.Start.Kernel]);
    const clang::SourceRange Where = Context.Map.rangeOf(Fact.Start.Site);
    if (const observe::Trial *Run = trialLike(Context, Fact.Start)) {
      Context.report(std::move(F), Where, *Run,
                     [&](const observe::Trial &Timed) { return Timed.Load.regrouped(Lanes); });
      continue;
    }
    // The idle lanes of a lone block keep no other work waiting.
    const bool IsAlone =
        Fact.Start.Grid.provenance().isKnown() && Fact.Start.Grid.Size.volume() == 1;
    F.Slowdown = IsAlone ? 1 : static_cast<double>(Lanes) / Threads;
    Context.report(std::move(F), Where, Fact.Start.Kernel);
  }
}

} // namespace cudalint
