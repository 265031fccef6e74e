// Reports kernels that stream through device memory one or two bytes at a time.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

#include <cmath>

namespace cudalint {
namespace {

using observe::AccessFact;

constexpr unsigned NarrowBytes = 2;
/// Past this, a kernel of more elements in each thread gains no more.
constexpr unsigned MostElements = 8;
constexpr double WarningSlowdown = 1.5;
/// The least time that a fix has to save, where that is known.
constexpr double LeastMicroseconds = 5;

/// Its lanes take neighbouring elements, or neighbouring runs that a vector would hold.
bool isNarrow(const AccessFact &Fact) {
  const std::int64_t Stride = strideOf(Fact.Example);
  return Fact.Where == exec::Space::Global && Fact.Op != gpu::Operation::Atomic &&
         Fact.Example.Bytes <= NarrowBytes && !Fact.IsWasteful && !Fact.IsDoubtful &&
         !Fact.From.has(exec::Provenance::Scattered) && Fact.Instruction.empty() && Stride > 0 &&
         Stride <= gpu::WidestAccess && gpu::laneCount(Fact.Example.Active) > gpu::WarpSize / 2;
}

/// Each thread takes several elements, with one access and one wait for all of them.
gpu::Workload widened(const gpu::Card &Gpu, const observe::Trial &Timed, unsigned Elements) {
  gpu::Work Spared{.ChainCycles = Timed.Load.PerWarp.ChainCycles,
                   .ChainMisses = Timed.Load.PerWarp.ChainMisses};
  for (const AccessFact &Fact : llvm::make_filter_range(Timed.Accesses, isNarrow))
    Spared +=
        {.Instructions = 2 * Fact.Cost.Instructions, .CachePasses = Fact.Cost.CachePasses / 2};
  const gpu::Workload Load = Timed.Load.without(Spared * (1 - 1.0 / Elements));
  // A grid that is no larger than the card loops, and keeps its size.
  return Load.spread(1 / std::clamp<double>(gpu::predict(Gpu, Load).Waves, 1, Elements));
}

/// The share of its traffic with device memory that goes through narrow accesses.
double narrowShare(const observe::Trial &Timed) {
  llvm::DenseSet<std::uint64_t> Flows;
  double Sectors = 0;
  for (const AccessFact &Fact : llvm::make_filter_range(Timed.Accesses, isNarrow))
    for (const std::uint64_t Flow : llvm::make_first_range(Fact.Excess))
      Sectors += Flows.insert(Flow).second ? Timed.Flows.lookup(Flow).Traffic.MemorySectors : 0;
  return Sectors / std::max(Timed.Load.PerWarp.MemorySectors, 1e-9);
}

void checkLaunch(RuleContext &Context, const observe::Trial &Run) {
  const AccessFact *Busiest = nullptr;
  for (const AccessFact &Fact : llvm::make_filter_range(Run.Accesses, isNarrow))
    Busiest = !Busiest || Fact.Requests > 1.1 * Busiest->Requests ? &Fact : Busiest;
  if (!Busiest)
    return;
  const gpu::Card &Gpu = Context.Times.Gpu;
  const observe::Trial &Timed = Context.Times.of(Run);
  const unsigned Bytes = Busiest->Example.Bytes;
  const auto Stride = static_cast<unsigned>(strideOf(Busiest->Example));
  const unsigned Elements = std::clamp(gpu::WidestAccess / Stride, Stride / Bytes, MostElements);
  const gpu::Workload Mended = widened(Gpu, Timed, Elements);
  const gpu::Timing Before = gpu::predict(Gpu, Timed.Load);
  const gpu::Timing After = gpu::predict(Gpu, Mended);
  // It is a stream if, once widened, it waits for device memory for half of its time.
  if (narrowShare(Timed) < 0.75 || Before.Microseconds < MediumSlowdown * After.Microseconds ||
      2 * After.Alone[static_cast<unsigned>(gpu::Bound::Memory)] < After.Microseconds ||
      (isSized(Timed) && Before.Microseconds - After.Microseconds < LeastMicroseconds))
    return;

  Finding F;
  F.Subject = Busiest->Array;
  F.Assumptions = assumptionsOf(Context, Run, {});
  if (!isSized(Timed))
    F.Assumptions.emplace_back("the arrays have millions of elements");
  if (!Run.Start.Site || Run.Start.IsInstanceGuessed ||
      Before.Microseconds < WarningSlowdown * After.Microseconds)
    F.Level = Severity::Note;
  F.Message = "narrow access " + describeAccess(*Busiest) + ": " + counted(Bytes, "byte") +
              " per lane, where " + std::to_string(Bytes * Elements) + " could be moved at once";
  const double Used = Before.Alone[static_cast<unsigned>(gpu::Bound::Memory)] / Before.Microseconds;
  F.Evidence = "the kernel streams through device memory at " +
               formatCount(std::round(100 * Used)) + "% of its bandwidth (" +
               describeLaunch(Context, Run.Start) + ")";
  F.Advice = "let each thread take " + std::to_string(Elements) +
             " neighbouring elements of each array, and move them as one aligned " +
             (Bytes * Elements == gpu::WidestAccess ? "uint4" : "uint2");
  F.Price = Cost{"requests-per-vector", static_cast<double>(Elements), 1};
  F.Drawing = pictureOf(*Busiest);
  Context.attribute(F, Busiest->OwnCall);
  Context.relate(F, "launched here", Run.Start.Site);
  Context.offer(F, moveVectors, Context.Map[Run.Start.Kernel]);
  Context.report(std::move(F), Context.Map.rangeOf(Busiest->Site), Run,
                 [&](const auto &) { return Mended; });
}

} // namespace

void checkNarrowAccess(RuleContext &Context) {
  Context.forEachLaunch(
      [&](const study::LaunchStudy &Launched) { checkLaunch(Context, Launched.main()); });
}

} // namespace cudalint
