// Reports atomics that many lanes or warps aim at one address, where they take turns.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <bit>
#include <cmath>

namespace cudalint {
namespace {

using exec::Provenance;
using observe::AccessFact;

/// Fewer lanes on a word are not worth a reduction.
constexpr double LeastSharers = 4;

double sharersOf(const AccessFact &Fact) { return Fact.Sharers / std::max(Fact.Requests, 1e-9); }

bool isAtomic(const AccessFact &Fact) {
  return Fact.Op == gpu::Operation::Atomic && !Fact.IsDoubtful && Fact.Requests > 0;
}

/// Whether the warps of a block update the same words, so that one of them could do it for all.
bool isBlockWide(const AccessFact &Fact) {
  return Fact.Where == exec::Space::Global && std::popcount(Fact.Warps) > 1 &&
         !Fact.From.has(Provenance::Thread | Provenance::Scattered);
}

bool isContended(const AccessFact &Fact) {
  return isAtomic(Fact) && (sharersOf(Fact) >= LeastSharers || isBlockWide(Fact));
}

/// With each contended atomic made once for a warp, or for a block where that would do. With
/// \p AreData, also those whose addresses come from data.
gpu::Workload reduced(const observe::Trial &Timed, bool AreData) {
  const double Warps = gpu::warpsIn(Timed.Start.Block.Size);
  gpu::Workload Load = Timed.Load;
  auto Hot = Timed.HotAtomics;
  llvm::DenseSet<std::uint64_t> Mended;
  for (const AccessFact &Fact : Timed.Accesses) {
    if (!isContended(Fact) || (Fact.From.has(Provenance::Scattered) && !AreData))
      continue;
    const double Sharers = sharersOf(Fact);
    const double Fewer = Sharers * (isBlockWide(Fact) ? Warps : 1);
    Load.PerWarp -=
        gpu::Work{.CachePasses = Fact.Cost.CachePasses, .AtomicSectors = Fact.Cost.AtomicSectors} *
        (1 - 1 / Fewer);
    Load.PerWarp +=
        gpu::Work{.Instructions = 2, .CachePasses = 1} * (Fact.Requests * std::log2(Sharers));
    for (const std::uint64_t Flow : llvm::make_first_range(Fact.Excess))
      Hot[Flow] /= Mended.insert(Flow).second ? Fewer : 1;
  }
  Load.PerWarp.HotAtomics = 0;
  for (const double Turns : llvm::make_second_range(Hot))
    Load.PerWarp.HotAtomics = std::max(Load.PerWarp.HotAtomics, Turns);
  return Load;
}

std::string advise(const AccessFact &Fact) {
  if (Fact.From.has(Provenance::Scattered))
    return "gather in shared memory first, or let the lanes with one address combine their values";
  if (sharersOf(Fact) < LeastSharers)
    return "combine the warps' values in shared memory, and let one thread of the block make the "
           "atomic";
  return std::string("combine the lanes' values with __shfl_down_sync or cg::reduce") +
         (isBlockWide(Fact) && !Fact.From.has(Provenance::Data)
              ? " and then those of the block, and let one thread make the atomic"
              : ", and let one lane make the atomic");
}

void report(RuleContext &Context, const observe::Trial &Run, const AccessFact &Fact,
            const gpu::Workload &Mended) {
  const observe::Trial &Timed = Context.Times.of(Run);
  const bool IsData = Fact.From.has(Provenance::Scattered);
  if (gpu::slowdown(Context.Times.Gpu, Timed.Load, Mended) < MediumSlowdown)
    return Context.passOver(Context.Map.rangeOf(Fact.Site));
  const double Sharers = std::round(sharersOf(Fact));
  Finding F;
  F.Subject = Fact.Array;
  // Which lanes meet may hang on a size, and whether they get here on a rare event.
  const bool IsOnSize = Fact.From.has(Provenance::Thread) && !Fact.From.isKnown();
  F.Assumptions = assumptionsOf(Context, Run, IsOnSize ? Fact.From : Provenance());
  // One atomic for each warp costs time only in a large grid.
  const bool NeedsLargeGrid = Sharers < LeastSharers && !Run.Start.Site;
  if (NeedsLargeGrid)
    F.Assumptions.emplace_back("the grid has thousands of blocks");
  if (IsData || IsOnSize || NeedsLargeGrid || (Fact.IsUnderData && !Fact.IsReal))
    F.Level = Severity::Note;
  if (Fact.IsUnderData)
    F.Assumptions.emplace_back("most lanes of a warp get here");
  F.Message = (F.Level == Severity::Note ? "possibly contended atomic " : "contended atomic ") +
              describeAccess(Fact) + ": " +
              (Sharers >= LeastSharers ? counted(Sharers, "lane") + " take turns at one address"
                                       : "all warps of a block take turns at one address");
  F.Evidence = std::string(IsData               ? "each lane's address depends on data"
                           : !isBlockWide(Fact) ? "neighbouring lanes have the same address"
                           : Fact.From.has(Provenance::Block | Provenance::Data)
                               ? "all threads of a block have the same address"
                               : "all threads of the grid have the same address") +
               " (" + describeLaunch(Context, Run.Start) + ")";
  F.Advice = advise(Fact);
  F.Price = Cost{"lanes-per-address", Sharers, 1};
  F.Drawing = pictureOf(Fact);
  Context.attribute(F, Fact.OwnCall);
  Context.relate(F, "launched here", Run.Start.Site);
  Context.offer(F, combineAtomics, Context.Map[Run.Start.Kernel]);
  Context.report(std::move(F), Context.Map.rangeOf(Fact.Site), Run,
                 [&](const auto &) { return Mended; });
}

} // namespace

void checkAtomicContention(RuleContext &Context) {
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    if (llvm::none_of(Run.Accesses, isContended))
      return;
    const gpu::Workload Sure = reduced(Context.Times.of(Run), false);
    const gpu::Workload All = reduced(Context.Times.of(Run), true);
    for (const AccessFact &Fact : llvm::make_filter_range(Run.Accesses, isContended))
      report(Context, Run, Fact, Fact.From.has(Provenance::Scattered) ? All : Sure);
  });
}

} // namespace cudalint
