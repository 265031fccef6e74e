#include "analyzer/lint/Estimates.h"

#include "analyzer/lint/Evidence.h"

#include <cmath>

namespace cudalint {
namespace {

using exec::Provenance;

void addOnce(std::vector<std::string> &List, std::string Text) {
  if (!llvm::is_contained(List, Text))
    List.push_back(std::move(Text));
}

void listUnknowns(const RuleContext &Context, const observe::Trial &Timed, Estimate &Made) {
  const auto Add = [&](const Provenance &From, const std::string &Otherwise) {
    if (From.isKnown())
      return;
    bool HasName = false;
    for (const exec::UnknownId Id : From.unknowns())
      if (const llvm::StringRef Name = Context.World.Unknown.nameOf(Id); !Name.empty()) {
        addOnce(Made.Unknowns, Name.str());
        HasName = true;
      }
    if (!HasName)
      addOnce(Made.Unknowns, Otherwise);
  };
  Add(Timed.Start.Grid.provenance(), "the grid");
  Add(Timed.Start.Block.provenance(), "the block");
  for (const auto &[Site, From] : Timed.GuessedLoops)
    if (!From.has(Provenance::Data) && !From.unknowns().empty())
      Add(From, "the bound of the loop at " + Context.describe(Site));
}

void listAssumptions(const RuleContext &Context, const study::KernelStudy &Kernel,
                     const observe::Trial &Timed, Estimate &Made) {
  const exec::Launch &Start = Timed.Start;
  std::vector<std::string> &List = Made.Assumptions = assumptionsOf(Context, Timed, {});
  if (!Made.IsSized)
    List.emplace_back("the sizes that are not known are large");
  if (Start.IsConditional)
    List.emplace_back("the run takes the path to this launch");
  if (Start.StandsForOthers ||
      (Start.Count > 1 && Start.Grid.provenance().has(Provenance::Counter) &&
       Start.Count != std::round(Start.Count)))
    List.emplace_back("the launches that it is counted with take as long");
  for (const auto &[Site, From] : Timed.GuessedLoops)
    if (From.has(Provenance::Data))
      addOnce(List, "data ends the loop at " + Context.describe(Site) + " early");
    else if (From.isKnown() || From.unknowns().empty())
      addOnce(List, "the loop at " + Context.describe(Site) + " is short");
  if (Timed.Load.IdleBlocks > 0)
    List.push_back("the work ends after the first " + counted(Timed.Load.Blocks, "block"));
  if (Timed.IsScattered)
    List.emplace_back("the data is in no particular order");
  if (Start.Site && !Start.SharedBytes)
    List.emplace_back("dynamic shared memory does not limit the occupancy");
  if (Kernel.Gap)
    List.push_back("what could not be analyzed takes no time: " + Kernel.Gap->Reason);
  if (!Timed.Children.empty())
    List.emplace_back("the kernels that it launches are timed apart");
}

Estimate estimate(RuleContext &Context, const study::KernelStudy &Kernel,
                  const observe::Trial &Run) {
  const observe::Trial &Timed = Context.Times.of(Run);
  const exec::Launch &Start = Run.Start;
  const clang::FunctionDecl *Definition = Context.Map[Start.Kernel];
  Estimate Made{.Kernel = Definition->getNameAsString(),
                .Instance = instanceName(Definition),
                .Definition = Context.Unit.locate(Definition->getLocation()),
                .Position = Start.Position,
                .Gpu = Context.Times.Gpu,
                .Load = Timed.Load,
                .IsSized = isSized(Timed),
                .AreRegistersReal = Context.Compiled.find(Definition) != nullptr,
                .Gains = Context.gainsOf(Run),
                .Speedup = Context.slowdownOf(Run)};
  Made.Where =
      Start.Site
          ? Context.Unit.locate(Context.Map.rangeOf(Start.OwnCall ? Start.OwnCall : Start.Site))
          : Made.Definition;
  if (Start.IsCountKnown)
    Made.Count = Start.Count;
  if (Start.Grid.provenance().isKnown())
    Made.Grid = Start.Grid.Size;
  if (Start.Block.provenance().isKnown())
    Made.Block = Start.Block.Size;
  listUnknowns(Context, Timed, Made);
  listAssumptions(Context, Kernel, Timed, Made);
  return Made;
}

} // namespace

std::vector<Estimate> estimateLaunches(RuleContext &Context, bool OnlyFirst) {
  std::vector<Estimate> All;
  llvm::DenseSet<clang::SourceLocation> Seen;
  for (const study::KernelStudy &Kernel : Context.Studied.Kernels)
    for (const study::LaunchStudy &Launched : Kernel.Launches)
      if (Seen.insert(Context.Map[Kernel.Kernel]->getLocation()).second || !OnlyFirst)
        All.push_back(estimate(Context, Kernel, Launched.main()));
  return All;
}

} // namespace cudalint
