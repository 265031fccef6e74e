#include "analyzer/study/Study.h"

#include "analyzer/study/HostRuns.h"
#include "analyzer/study/Launches.h"
#include "analyzer/study/Trials.h"
#include "analyzer/tuning/Tuning.h"

#include <llvm/Support/SaveAndRestore.h>

#include <numbers>
#include <numeric>

namespace cudalint::study {

using exec::Launch;
using exec::Provenance;
using exec::Role;
using exec::Scenario;
using observe::Trial;

namespace {

/// Whether the first trial shows something that other stand-ins might not.
bool needsMoreTrials(const Trial &First) {
  const bool IsGuessed = !First.Start.Block.provenance().isKnown() || First.Start.IsInstanceGuessed;
  const bool IsSuspect =
      llvm::any_of(First.Hazards, [](const observe::Hazard &Seen) { return !Seen.Witness; }) ||
      llvm::any_of(
          llvm::make_second_range(First.ConstantReads),
          [](const observe::ConstantFact &Fact) { return Fact.Addresses > 2 * Fact.Requests; });
  return (IsGuessed && IsSuspect) ||
         llvm::any_of(First.Accesses,
                      [&](const observe::AccessFact &Fact) {
                        return Fact.IsWasteful && (IsGuessed || !Fact.From.isKnown());
                      }) ||
         llvm::any_of(llvm::make_second_range(First.Branches),
                      [&](const observe::BranchFact &Fact) {
                        return Fact.Splits > 0 && !Fact.From.has(Provenance::Scattered) &&
                               (IsGuessed || !Fact.From.isKnown());
                      });
}

/// The positions in \p Templates, with each template's instances in an order that takes any first
/// few from all over. Neighbours differ in one argument alone.
std::vector<std::size_t> spreadInstances(llvm::ArrayRef<std::uint64_t> Templates) {
  std::map<std::uint64_t, std::vector<std::size_t>> Groups;
  for (const auto [Index, Template] : llvm::enumerate(Templates))
    Groups[Template].push_back(Index);
  std::vector<std::size_t> Order(Templates.size());
  for (const std::vector<std::size_t> &Group : llvm::make_second_range(Groups)) {
    auto Stride = static_cast<std::size_t>(static_cast<double>(Group.size()) / std::numbers::phi);
    while (std::gcd(Stride, Group.size()) != 1)
      ++Stride;
    for (const auto [Rank, Position] : llvm::enumerate(Group))
      Order[Position] = Group[Rank * Stride % Group.size()];
  }
  return Order;
}

/// All runs over a file under one assignment of roles.
class Survey {
public:
  Survey(exec::Program &World, const ir::Inventory &Found, observe::Topics Wanted, Scope Covered)
      : World(World), Found(Found), Wanted(Wanted), Covered(Covered), Host(World, Found) {}

  /// An unknown that makes a block too large must be a block size itself. Returns whether one does.
  bool suggestBlockSizes();
  void runFirstTrials();
  Study finish();

private:
  struct Effort {
    unsigned Instances = 0, DeepTrials = 0;
    std::uint64_t Steps = 0;
  };

  /// The same for all instances of a template.
  std::uint64_t textOf(ir::FunctionId Kernel) const {
    return World.Code.Sites[World.Code.Functions[Kernel].Site].Text;
  }
  void addLaunch(const Launch &Start);
  void runFirstTrials(std::size_t Index, bool MayGuess);
  void runOtherTrials(const ir::Kernel &Kernel, LaunchStudy &Launched);
  void runDeepTrial(const ir::Kernel &Kernel, LaunchStudy &Launched);
  void listOmissions();

  exec::Program &World;
  const ir::Inventory &Found;
  const observe::Topics Wanted;
  const Scope Covered;
  HostRuns Host;
  Study Result;
  llvm::DenseMap<ir::FunctionId, std::vector<std::size_t>> LaunchesOf;
  std::map<std::uint64_t, Effort> Spent; ///< On each kernel's text.
};

bool Survey::suggestBlockSizes() {
  bool HasAny = false;
  for (const Launch &Start : Host.launches(Scenario::Round))
    if (const gpu::Dim3 Size = Start.Block.Size; !gpu::isLaunchable(Size)) {
      World.Unknown.suggest(Start.Block.provenance(), Size.Z > 1   ? Role::BlockEdge
                                                      : Size.Y > 1 ? Role::BlockSide
                                                                   : Role::BlockThreads);
      HasAny = true;
    }
  return HasAny;
}

void Survey::addLaunch(const Launch &Start) {
  LaunchesOf[Start.Kernel].push_back(Result.Launches.size());
  Result.Launches.push_back({Start, Start.Block.provenance().isKnown()});
  if (!Start.Kernel)
    Result.Omissions.add({Start.Site, "cannot tell which kernel this launch starts"});
}

void Survey::runFirstTrials(std::size_t Index, bool MayGuess) {
  KernelStudy &Studied = Result.Kernels[Index];
  if (!Studied.Launches.empty() || !World.Code.Functions[Studied.Kernel].HasBody)
    return;
  Effort &Own = Spent[textOf(Studied.Kernel)];
  const bool FollowsRun = Covered == Scope::Run && Host.hasLaunchingRun();
  if (!FollowsRun && Own.Instances >= tuning::LeastInstances && Own.Steps > tuning::TemplateSteps) {
    Studied.Omissions.add({World.Code.Functions[Studied.Kernel].Site,
                           "the template has more instances than the " +
                               std::to_string(Own.Instances) + " that are run"});
    return;
  }
  std::vector<const Launch *> Seen;
  for (const std::size_t Position : LaunchesOf[Studied.Kernel])
    if (const Launch &Start = Result.Launches[Position].Start;
        !FollowsRun || Start.Position != 0 || Start.IsFromDevice)
      Seen.push_back(&Start);
  Selection Chosen = FollowsRun ? pickDistinctLaunches(Seen) : pickLaunches(Seen);
  for (const Launch *Start : Chosen.Dropped)
    Studied.Omissions.add(
        {Start->Site,
         "the kernel has more differing launches than are run, and one with a block of " +
             Start->Block.Size.str() + " is left out"});
  if (Chosen.Picked.empty() && MayGuess && !FollowsRun)
    Chosen.Picked.emplace_back();
  Own.Instances += Chosen.Picked.empty() ? 0 : 1;
  for (const Launch &Start : Chosen.Picked) {
    Trial First = runTrial(World, complete(Start, World.Source, Found.Kernels[Index], 0),
                           Scenario::Round, Wanted);
    Own.Steps += First.Steps;
    Studied.Gap = Studied.Gap ? Studied.Gap : First.Gap;
    for (const Launch &Child : First.Children)
      addLaunch(Child);
    Studied.Launches.emplace_back().Trials.push_back(std::move(First));
  }
  if (const observe::Topics Faults = Wanted & observe::topic::Faults)
    for (const Launch &Start : Chosen.Late)
      Studied.LateLaunches.emplace_back().Trials.push_back(runTrial(
          World, complete(Start, World.Source, Found.Kernels[Index], 0), Scenario::Round, Faults));
}

void Survey::runFirstTrials() {
  std::vector<std::uint64_t> Texts;
  for (const ir::Kernel &Kernel : Found.Kernels) {
    Texts.push_back(textOf(Kernel.id()));
    Result.Kernels.push_back({.Kernel = Kernel.id(), .Gap = Kernel.Fault});
    if (Kernel.Fault)
      Result.Kernels.back().Omissions.add({Kernel.Fault->Site, Kernel.Fault->Reason});
  }
  for (const Launch &Start : Host.launches(Scenario::Round))
    addLaunch(Start);
  // A kernel that only other kernels launch waits for them. Parents mostly stand below their
  // children, so guessing goes upward.
  const std::vector<std::size_t> Order = spreadInstances(Texts);
  for (const std::size_t Index : Order)
    runFirstTrials(Index, /*MayGuess=*/false);
  for (const std::size_t Index : llvm::reverse(Order))
    runFirstTrials(Index, /*MayGuess=*/true);
}

void Survey::runOtherTrials(const ir::Kernel &Kernel, LaunchStudy &Launched) {
  const bool NeedsAll = needsMoreTrials(Launched.main());
  const Launch First = Launched.main().Start;
  for (const Scenario Case : {Scenario::Odd, Scenario::Benign}) {
    if (!NeedsAll && llvm::none_of(Launched.main().Hazards, [&](const observe::Hazard &Seen) {
          return Seen.Witness == Case;
        }))
      continue;
    const auto Other = First.Site ? Host.counterpart(First, Case) : std::nullopt;
    const Launch Start = complete(Other.value_or(withoutStandIns(First)), World.Source, Kernel,
                                  static_cast<unsigned>(Case));
    (NeedsAll ? Launched.Trials : Launched.Witnesses)
        .push_back(
            runTrial(World, Start, Case, NeedsAll ? Wanted : Wanted & ~observe::topic::Costs));
  }
}

void Survey::runDeepTrial(const ir::Kernel &Kernel, LaunchStudy &Launched) {
  const Trial &First = Launched.main();
  if (!First.WantsDeepRun || First.Gap || Kernel.IsGuessed ||
      ++Spent[textOf(Kernel.id())].DeepTrials > tuning::MaxDeepInstances)
    return;
  const exec::Choice Short{First.ShortSizes, /*AreKnown=*/true};
  std::optional<Launch> Start = First.Start;
  if (First.Start.Site && !Short.Sizes.empty())
    Start = HostRuns::counterpart(First.Start, Host.launchesWith(Short));
  // The host's guards do not allow them.
  if (!Start)
    return;
  const llvm::SaveAndRestore Using(World.Unknown.Chosen, Short);
  Launched.Deep = study::runDeepTrial(World, complete(*Start, World.Source, Kernel, 0),
                                      Wanted & (observe::topic::Races | observe::topic::Deadlocks));
  Launched.Deep->ShortSizes = First.ShortSizes;
}

/// The rules read only first trials, so an arm counts as reached only in one of those.
void Survey::listOmissions() {
  llvm::DenseSet<std::uint64_t> Taken;
  for (const KernelStudy &Kernel : Result.Kernels)
    for (const LaunchStudy &Launched : Kernel.Launches)
      Taken.insert_range(Launched.main().TakenArms);
  for (KernelStudy &Kernel : Result.Kernels)
    for (const LaunchStudy &Launched : Kernel.Launches) {
      Kernel.Omissions.add(Launched.main().Omissions);
      for (const auto &[Text, Arm] : Launched.main().SkippedArms)
        if (!Taken.contains(Text))
          Kernel.Omissions.add(
              {Arm.Site,
               std::string("no run reached this code: ") +
                   std::array{
                       "its condition fails in the blocks that were run",
                       "its condition fails in the iterations that were run",
                       "its condition fails for the values that stand in for unknowns"}[Arm.Why]});
    }
  Result.Omissions.add(Host.Omissions);
}

Study Survey::finish() {
  for (LaunchFact &Fact : Result.Launches)
    if (!Fact.IsBlockSteady && !Fact.Start.IsFromDevice &&
        Fact.Start.Block.Size.volume() % gpu::WarpSize != 0) {
      const auto Other = Host.counterpart(Fact.Start, Scenario::Odd);
      Fact.IsBlockSteady = Other && Other->Block.Size == Fact.Start.Block.Size;
    }
  for (const auto [Kernel, Studied] : llvm::zip_equal(Found.Kernels, Result.Kernels))
    for (LaunchStudy &Launched : llvm::concat<LaunchStudy>(Studied.Launches, Studied.LateLaunches))
      runOtherTrials(Kernel, Launched);
  for (const auto [Kernel, Studied] : llvm::zip_equal(Found.Kernels, Result.Kernels))
    if (!Studied.Launches.empty())
      runDeepTrial(Kernel, Studied.Launches.front());
  if ((Wanted & observe::topic::Launches) != 0)
    Result.LargeGrids = findGridWitnesses(Host, World.Unknown);
  listOmissions();
  Result.Host = std::move(Host.Facts);
  return std::move(Result);
}

} // namespace

Study studyFile(exec::Program &World, const ir::Inventory &Found, observe::Topics Wanted,
                Scope Covered) {
  // Roles are frozen while a survey runs. If its evidence changes none of its own stand-ins, then
  // its trials are those that the new roles would give, and are kept.
  for (unsigned Count = 1;; ++Count) {
    Survey Next(World, Found, Wanted, Covered);
    if (Next.suggestBlockSizes() && Count == 1 && World.Unknown.freezeRoles())
      continue;
    Next.runFirstTrials();
    if (!World.Unknown.freezeRoles() || Count == tuning::MaxSurveys)
      return Next.finish();
  }
}

} // namespace cudalint::study
