#include "analyzer/study/HostRuns.h"

#include "analyzer/exec/host/Host.h"
#include "analyzer/study/Sampling.h"

namespace cudalint::study {

using exec::Launch;
using exec::Scenario;

std::vector<Launch> HostRuns::run(Scenario Case) {
  std::vector<Launch> Launches;
  llvm::DenseSet<ir::FunctionId> Started;
  llvm::DenseSet<ir::FunctionId> Entered;
  llvm::DenseSet<ir::FunctionId> Skipping;
  llvm::DenseSet<ir::SiteId> Reached;
  const auto Start = [&](ir::FunctionId Root, bool KeepsAll) {
    if (!World.Code.Functions[Root].HasBody || !Started.insert(Root).second)
      return;
    observe::HostTimeline Timeline;
    std::vector<Launch> Seen = runHost(World, hostPolicy(), Case, Root, Timeline);
    if (Case == Scenario::Round) {
      llvm::append_range(Facts, Timeline.Facts);
      llvm::append_range(Omissions, Timeline.Omissions);
      Skipping.insert_range(Timeline.Skipping);
    }
    for (const auto &[Site, Callee] : Timeline.LauncherCalls) {
      Reached.insert(Site);
      Entered.insert(Callee);
    }
    llvm::erase_if(Seen,
                   [&](const Launch &Next) { return !KeepsAll && Reached.contains(Next.Site); });
    for (Launch &Next : Seen) {
      Reached.insert(Next.Site);
      Next.IsConditional |= !KeepsAll;
      Launches.push_back(std::move(Next));
    }
  };
  for (const ir::FunctionId Entry : Found.Entries)
    Start(Entry, /*KeepsAll=*/true);
  for (const ir::FunctionId Callback : Found.Callbacks)
    if (!Entered.contains(Callback))
      Start(Callback, /*KeepsAll=*/true);
  // A launch that no entry leads to is still seen, with what its own function tells.
  for (const ir::LaunchSite &Site : Found.Launches)
    if (!Reached.contains(Site.Site) && !World.Code.Functions[Site.Within].IsKernel)
      Start(Site.Within, /*KeepsAll=*/false);

  for (const ir::LaunchSite &Site :
       llvm::concat<const ir::LaunchSite>(Found.Launches, Found.LauncherCalls))
    if (!Reached.contains(Site.Site) && Skipping.contains(Site.Within))
      Omissions.push_back({Site.Site, "no iteration that was run reached this launch"});

  std::map<std::uint64_t, unsigned> Counts;
  for (Launch &Next : Launches)
    Next.Ordinal = Counts[ir::mix(ir::mix(Next.Site.key(), Next.Kernel.key()), Next.Caller)]++;
  return Launches;
}

const std::vector<Launch> &HostRuns::launches(Scenario Case) {
  std::optional<std::vector<Launch>> &Kept = ByScenario[static_cast<unsigned>(Case)];
  if (!Kept)
    Kept = run(Case);
  return *Kept;
}

std::optional<Launch> HostRuns::counterpart(const Launch &Start, Scenario Case) {
  const Launch *Best = nullptr;
  for (const Launch &Other : launches(Case))
    if (Other.Site == Start.Site && Other.Kernel == Start.Kernel && Other.Caller == Start.Caller &&
        Other.Ordinal <= Start.Ordinal)
      Best = &Other;
  return Best ? std::optional(*Best) : std::nullopt;
}

} // namespace cudalint::study
