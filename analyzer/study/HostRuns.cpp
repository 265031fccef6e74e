#include "analyzer/study/HostRuns.h"

#include "analyzer/exec/host/Host.h"
#include "analyzer/study/Sampling.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint::study {

using exec::Launch;
using exec::Scenario;

namespace {

/// Starts host code from as many functions as it takes to come by each launch.
class Search {
public:
  Search(exec::Program &World, const ir::HostCode &Found, Scenario Case)
      : World(World), Found(Found), Case(Case) {}

  void run() {
    for (const ir::FunctionId Entry : Found.Entries)
      if (!Entered.contains(Entry))
        keep(start(Entry));
    // What other arguments would lead to is checked too.
    if (World.Given.Arguments && !Found.Entries.empty() &&
        World.Code.Functions[Found.Entries.front()].IsMain &&
        llvm::any_of(Found.Launches,
                     [&](const ir::LaunchSite &Site) { return !Reached.contains(Site.Site); })) {
      Started.erase(Found.Entries.front());
      startAside(Found.Entries.front());
    }
    for (const ir::FunctionId Callback : Found.Callbacks)
      if (!Entered.contains(Callback))
        keep(start(Callback));
    for (const ir::LaunchSite &Site : Found.Launches)
      if (!Reached.contains(Site.Site))
        startAside(Site.Within);
    for (const ir::LaunchSite &Site :
         llvm::concat<const ir::LaunchSite>(Found.Launches, Found.LauncherCalls))
      if (!Reached.contains(Site.Site) && Skipping.contains(Site.Within))
        Omissions.add({Site.Site, "no iteration that was run reached this launch"});
  }

  std::vector<Launch> Launches;
  std::vector<observe::HostFact> Facts;
  observe::OmissionList Omissions;

private:
  std::vector<Launch> start(ir::FunctionId Root, bool IsAside = false) {
    if (const ir::Function &Code = World.Code.Functions[Root];
        !Code.HasBody || Code.IsKernel || !Started.insert(Root).second)
      return {};
    observe::HostTimeline Timeline;
    std::vector<Launch> Seen =
        runHost(World, World.Given.Arguments ? programPolicy() : hostPolicy(), Case, Root, Timeline,
                IsAside);
    Timeline.finish();
    llvm::append_range(Facts, Timeline.Facts);
    Omissions.add(Timeline.Omissions);
    Skipping.insert_range(Timeline.Skipping);
    Reached.insert_range(llvm::make_first_range(Timeline.LauncherCalls));
    Entered.insert_range(llvm::make_second_range(Timeline.LauncherCalls));
    return Seen;
  }

  void keep(std::vector<Launch> Seen) {
    for (Launch &Next : Seen) {
      Reached.insert(Next.Site);
      Launches.push_back(std::move(Next));
    }
  }

  /// A launch that no entry leads to is still seen, with what its own function tells. If that is
  /// given its kernel, its callers tell.
  void startAside(ir::FunctionId Root) {
    std::vector<Launch> Seen = start(Root, /*IsAside=*/true);
    std::erase_if(Seen, [&](const Launch &Next) { return Reached.contains(Next.Site); });
    for (Launch &Next : Seen)
      Next.IsConditional = true;
    const auto Calls = llvm::make_filter_range(
        Found.LauncherCalls, [&](const ir::LaunchSite &Call) { return Call.Callee == Root; });
    const bool AsksCallers =
        !Calls.empty() && std::erase_if(Seen, [](const Launch &Next) { return !Next.Kernel; }) != 0;
    keep(std::move(Seen));
    if (AsksCallers)
      for (const ir::LaunchSite &Call : Calls)
        startAside(Call.Within);
  }

  exec::Program &World;
  const ir::HostCode &Found;
  const Scenario Case;
  llvm::DenseSet<ir::FunctionId> Started, Entered, Skipping;
  llvm::DenseSet<ir::SiteId> Reached;
};

} // namespace

const std::vector<Launch> &HostRuns::launchesWith(const exec::Choice &Chosen) {
  const auto [Entry, IsNew] = BySizes.try_emplace(Chosen);
  const llvm::SaveAndRestore Using(World.Unknown.Chosen, Chosen);
  if (IsNew)
    Entry->second = run(Scenario::Round);
  return Entry->second;
}

std::vector<Launch> HostRuns::run(Scenario Case) {
  Search Done(World, Found, Case);
  Done.run();
  if (Case == Scenario::Round && World.Unknown.Chosen == exec::Choice()) {
    HasLaunchingRun = !Done.Launches.empty() && Done.Launches.front().Position != 0;
    Facts = std::move(Done.Facts);
    Omissions = std::move(Done.Omissions);
  }
  // All else that another file does is its own affair.
  const auto IsOwn = [&](const Launch &Next) {
    return llvm::is_contained(llvm::map_range(Found.Kernels, std::mem_fn(&ir::Kernel::id)),
                              Next.Kernel);
  };
  for (Launch &Next : Done.Launches)
    Next.IsFromOtherFile = llvm::is_contained(Found.ForeignLaunches, Next.Site);
  std::erase_if(Done.Launches,
                [&](const Launch &Next) { return Next.IsFromOtherFile && !IsOwn(Next); });
  const auto Followed = llvm::map_to_vector(Done.Launches, std::mem_fn(&Launch::Site));
  for (const ir::HostCode &Other : Found.Launchers) {
    Search There(World, Other, Case);
    There.run();
    for (Launch &Next : There.Launches)
      if (IsOwn(Next) && !llvm::is_contained(Followed, Next.Site))
        Done.Launches.emplace_back(std::move(Next)).IsFromOtherFile = true;
  }
  std::map<std::uint64_t, unsigned> Counts;
  for (Launch &Next : Done.Launches)
    Next.Ordinal = Counts[ir::mix(ir::mix(Next.Site.key(), Next.Kernel.key()), Next.Caller)]++;
  return std::move(Done.Launches);
}

const std::vector<Launch> &HostRuns::launches(Scenario Case) {
  std::optional<std::vector<Launch>> &Kept = ByScenario[static_cast<unsigned>(Case)];
  if (!Kept)
    Kept = run(Case);
  return *Kept;
}

std::optional<Launch> HostRuns::counterpart(const Launch &Start, llvm::ArrayRef<Launch> Among) {
  const Launch *Best = nullptr;
  for (const Launch &Other : Among)
    if (Other.Site == Start.Site && Other.Kernel == Start.Kernel && Other.Caller == Start.Caller &&
        Other.Ordinal <= Start.Ordinal)
      Best = &Other;
  return Best ? std::optional(*Best) : std::nullopt;
}

} // namespace cudalint::study
