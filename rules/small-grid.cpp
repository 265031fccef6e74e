// Reports long launches that leave most of the card idle, throughout or in their last wave.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <cmath>

namespace cudalint {
namespace {

/// A wave that is fuller than this is left alone.
constexpr double EmptyWave = 0.25;
/// After so many full waves, the last one no longer matters.
constexpr double MostWaves = 4;
/// A thread with fewer iterations has no work to share out.
constexpr double LeastTurns = 8;
/// What a fix has to save, for a note and for a warning.
constexpr double NoteMicroseconds = 10, WarningMicroseconds = 50;
/// To share a thread's work out takes a reduction or more loads, which a smaller gain may not
/// cover.
constexpr double WarningSlowdown = 1.5;

/// Whether the host also gives the kernel a larger grid, so that this one is small with its input.
bool isLargerElsewhere(const RuleContext &Context, const exec::Launch &Start) {
  return llvm::any_of(Context.Studied.Launches, [&](const study::LaunchFact &Other) {
    const exec::Launch &Next = Other.Start;
    return Next.Kernel == Start.Kernel && Next.Site == Start.Site &&
           Next.Grid.Size.volume() * Next.Block.Size.volume() >
               2 * Start.Grid.Size.volume() * Start.Block.Size.volume();
  });
}

void checkLaunch(RuleContext &Context, const observe::Trial &Run) {
  const exec::Launch &Start = Run.Start;
  const gpu::Card &Gpu = Context.Times.Gpu;
  const auto Blocks = static_cast<double>(Start.Grid.Size.volume());
  if (!Start.Site || Start.IsFromDevice || !Start.Grid.provenance().isKnown() ||
      !Start.SharedBytes || Run.MostTurns < LeastTurns)
    return;
  // Registers and static shared memory can only add to the waves.
  const gpu::Demand Least{static_cast<unsigned>(Start.Block.Size.volume()), *Start.SharedBytes};
  if (Blocks > (MostWaves + 1) * gpu::waveOf(Gpu, Least))
    return;
  const observe::Trial &Timed = Context.Times.of(Run);
  const gpu::Timing Now = gpu::predict(Gpu, Timed.Load);
  const double Full = std::floor(Now.Waves);
  if (!isSized(Timed) || Timed.Load.IdleBlocks > 0 || Full > MostWaves || Now.Waves == Full ||
      Now.Waves - Full > EmptyWave)
    return;
  const gpu::Workload Mended =
      Timed.Load.spread(std::min(std::max(Full, 1.0) / Now.Waves, Timed.MostTurns));
  const double Saved = Now.Microseconds - Context.Times.microseconds(Mended);
  if (Saved < NoteMicroseconds || gpu::slowdown(Gpu, Timed.Load, Mended) < MediumSlowdown)
    return;

  const double Wave = gpu::waveOf(Gpu, Timed.Load.Block);
  Finding F;
  F.Message =
      "grid of " + counted(Blocks, "block") +
      (Full == 0 ? " leaves most of the GPU idle"
                 : " leaves its last wave " +
                       formatCount(std::round(100 * (1 - (Now.Waves - Full)))) + "% empty") +
      ": about " + formatTime(Saved) + " of its " + formatTime(Now.Microseconds);
  F.Evidence = "the " + counted(Gpu.Multiprocessors, "multiprocessor") + " of the " + Gpu.Name +
               " run " + counted(Wave, "block") + " of " + Start.Block.Size.str() +
               " threads at once";
  F.Advice = Full == 0
                 ? "share each thread's loop out among more threads: launch more blocks for a "
                   "grid-stride loop, or give each item to a warp or a block"
                 : "launch " + formatCount(Full * Wave) +
                       " blocks with a grid-stride loop, or many more that each do less";
  F.Price = Cost{"block-slots", (Full + 1) * Wave, Blocks};
  const auto Doubt = [&](const char *Assumption) {
    F.Level = Severity::Note;
    F.Assumptions.emplace_back(Assumption);
  };
  // The end of a wave moves with the card and with each register, which only ptxas knows.
  if (Full > 0 && !Context.World.Given.IsGpuChosen)
    Doubt("the program runs on this card");
  else if (Blocks == 1)
    Doubt("its work can be shared out among blocks");
  else if (isLargerElsewhere(Context, Start))
    Doubt("this size matters, and not only the larger ones");
  else if (Full == 0 && gpu::slowdown(Gpu, Timed.Load, Mended) < WarningSlowdown)
    Doubt("sharing the work out adds none");
  else if (Saved < WarningMicroseconds || !Timed.GuessedLoops.empty())
    Doubt("the time matters");
  const clang::FunctionDecl *Kernel = Context.Map[Start.Kernel];
  Context.offer(F, enlargeGrid, Kernel, Wave / Blocks);
  for (const auto Rewrite : {giveRowsToWarps, sweepThroughTile, keepSumsInRegisters})
    Context.offer(F, Rewrite, Kernel);
  Context.report(std::move(F), Context.Map.rangeOf(Start.Site), Run,
                 [&](const auto &) { return Mended; });
}

} // namespace

void checkSmallGrid(RuleContext &Context) {
  Context.forEachLaunch(
      [&](const study::LaunchStudy &Launched) { checkLaunch(Context, Launched.main()); });
}

} // namespace cudalint
