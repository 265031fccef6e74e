// Reports read-only pointers whose loads are repeated because a store might have hit them.

#include "analyzer/lint/Evidence.h"
#include "rules/Rules.h"

#include <clang/AST/Expr.h>

namespace cudalint {

void checkMissingRestrict(RuleContext &Context) {
  // One for each warp, less the rounding of the sampled shares.
  constexpr double LeastReloads = 0.9;
  Context.forEachLaunch([&](const study::LaunchStudy &Launched) {
    const observe::Trial &Run = Launched.main();
    llvm::MapVector<std::uint64_t, std::pair<ir::SiteId, observe::ReloadFact>> ByArray;
    for (const auto &[Site, Fact] : Run.Reloads)
      if (const auto [Entry, IsNew] = ByArray.insert({Fact.Array.bits(), {Site, Fact}}); !IsNew) {
        Entry->second.second.Count += Fact.Count;
        Entry->second.second.CachePasses += Fact.CachePasses;
      }
    for (const auto &[Site, Fact] : llvm::make_second_range(ByArray)) {
      const exec::Object &Array = *Context.World.objectAt(Fact.Array);
      const bool IsWritten = llvm::any_of(Run.Accesses, [&](const observe::AccessFact &Access) {
        return Access.Op != gpu::Operation::Load && Access.Array == Array.Name;
      });
      if (IsWritten || Fact.Count < LeastReloads || !Array.Parameter ||
          !Context.Map[Array.Parameter]->getType()->isPointerType())
        continue;
      Finding F;
      F.Message = "'" + Array.Name + "' is only read, but may alias what the kernel writes: " +
                  counted(Fact.Count, "repeated load") + " per thread";
      F.Evidence = "the load at " + Context.describe(Site) +
                   " has to be repeated after the store at " + Context.describe(Fact.Store);
      F.Advice = "declare the pointers '__restrict__', or keep the value in a variable";
      Context.relate(F, "loaded again here", Site);
      Context.offer(F, markRestrict, Context.Map[Run.Start.Kernel]);
      Context.report(std::move(F), Context.Map[Array.Parameter]->getLocation(), Run,
                     [&](const observe::Trial &Timed) {
                       return Timed.Load.without(
                           {.Instructions = Fact.Count,
                            .CachePasses = Fact.CachePasses,
                            .ChainCycles = Fact.Count * Context.Times.Gpu.L1Latency});
                     });
    }
  });
}

} // namespace cudalint
