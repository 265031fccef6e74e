#include "analyzer/lint/RuleContext.h"

#include <cmath>

namespace cudalint {
namespace {

/// A kernel with less of the program's GPU time has no finding above low impact, or above medium.
constexpr double MediumShare = 0.02, HighShare = 0.1;
/// Sizes that are not known are taken to be large, where waste counts in full. Most real launches
/// gain less.
constexpr double UnsizedMediumSlowdown = 1.3;
/// An unrolled loop of more turns does more than to move the fields of one element.
constexpr double LongestRecord = 16;
/// A smaller gain is within the noise of any measurement.
constexpr double LeastGain = 1.02;

double rounded(double Slowdown) { return std::round(Slowdown * 100) / 100; }

/// The slowdown from which a finding in \p Timed has medium impact.
double mediumFrom(const observe::Trial &Timed) {
  if (isSized(Timed))
    return MediumSlowdown;
  // Only millions of elements give such a kernel more than microseconds, and nothing speaks for
  // them.
  const bool IsElementwise = Timed.MostTurns <= 1 && !Timed.Load.IsInStep &&
                             llvm::all_of(Timed.Accesses, [](const observe::AccessFact &Fact) {
                               return Fact.Requests <= LongestRecord;
                             });
  return IsElementwise && Timed.Start.Position == 0 ? HighSlowdown : UnsizedMediumSlowdown;
}

/// The waste of a library's own kernel is not in the project's hands.
void excuseLibrary(Finding &F, const TranslationUnit &Unit, clang::SourceRange Where) {
  if (!F.OwnCall.Where.File.empty() || !Unit.isVendored(Where.getBegin()))
    return;
  F.Level = Severity::Note;
  F.Assumptions.emplace_back("the library's kernel can be changed, or set up in another way");
  F.Fixes.clear();
}

} // namespace

bool RuleContext::wantsFix(const Finding &F) const {
  // Each fix costs a parse to check, which a note that nobody sees is not worth.
  return Options.OffersFixes && F.OwnCall.Where.File.empty() &&
         (F.Level != Severity::Note ||
          (RunningRule->Usual == Severity::Note && RunningRule->ShowsNotes));
}

void RuleContext::attribute(Finding &F, ir::SiteId OwnCall) const {
  if (const clang::SourceRange Call = Map.rangeOf(OwnCall); Unit.isInProject(Call.getBegin()))
    F.OwnCall = {Unit.locate(Call), Unit.lineOf(Call), Unit.tokensOf(Call)};
}

void RuleContext::relate(Finding &F, std::string Message, ir::SiteId Cause) const {
  if (Cause && Unit.isInProject(Map.rangeOf(Cause).getBegin()))
    F.Related.push_back({std::move(Message), Unit.locate(Map.rangeOf(Cause))});
}

void RuleContext::forEachLaunch(llvm::function_ref<void(const study::LaunchStudy &)> Visit) const {
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    llvm::for_each(Kernel.Launches, Visit);
}

void RuleContext::forEachLaunchWithLate(
    llvm::function_ref<void(const study::LaunchStudy &)> Visit) const {
  forEachLaunch(Visit);
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    llvm::for_each(Kernel.LateLaunches, Visit);
}

void RuleContext::add(Finding F, clang::SourceRange Where, ir::FunctionId Id, double Medium) {
  const clang::FunctionDecl *Kernel = Map[Id];
  if (!Unit.isInProject(Where.getBegin()))
    return;
  // A library's kernel is the project's affair where the project has it launched.
  if (Unit.isVendored(Where.getBegin()))
    for (const study::LaunchFact &Fact : Studied.Launches)
      if (const ir::SiteId Call = Fact.Start.OwnCall ? Fact.Start.OwnCall : Fact.Start.Site;
          F.OwnCall.Where.File.empty() && Fact.Start.Kernel == Id &&
          Unit.isOwn(Map.locationOf(Call)))
        attribute(F, Call);
  F.Rule = RunningRule->Name;
  F.Where = Unit.locate(Where);
  F.SourceLine = Unit.lineOf(Where);
  F.MacroSites = {Unit.macroSitesOf(Where.getBegin())};
  F.Anchor = Unit.tokensOf(Where);
  if (const Location Body = Kernel ? Unit.locate(Kernel->getSourceRange()) : Location();
      Body.File == F.Where.File && Body.Offset <= F.Where.Offset && F.Where.Offset < Body.EndOffset)
    F.Anchor += "\n" + Kernel->getNameAsString();
  F.Slowdown = rounded(F.Slowdown);
  F.Weight =
      RunningRule->FixedImpact ? *RunningRule->FixedImpact : impactOf(F.Slowdown, Id, Medium);
  if (Kernel) {
    F.Kernels.push_back(Kernel->getNameAsString());
    F.Related.push_back(
        {"in kernel '" + F.Kernels.back() + "'", Unit.locate(Kernel->getLocation())});
  }
  if (Kernel && !RunningRule->FixedImpact)
    TimedFindings[Findings.size()] = Id;
  Findings.push_back(std::move(F));
}

void RuleContext::weighInstances() {
  llvm::DenseMap<clang::SourceLocation, unsigned> Instances;
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    if (!Kernel.Launches.empty())
      ++Instances[Map[Kernel.Kernel]->getLocation()];
  const auto KeyOf = [&](std::size_t Index, ir::FunctionId Kernel) {
    return std::tuple(Map[Kernel]->getLocation(), Findings[Index].Rule, Findings[Index].Where);
  };
  std::map<decltype(KeyOf(0, {})), std::map<ir::FunctionId, Impact>> Impacts;
  for (const auto &[Index, Kernel] : TimedFindings) {
    Impact &Worst = Impacts[KeyOf(Index, Kernel)][Kernel];
    Worst = std::max(Worst, Findings[Index].Weight);
  }
  for (const auto &[Index, Kernel] : TimedFindings) {
    const auto IsSure = [&](const study::LaunchFact &Fact) {
      return Fact.Start.Kernel == Kernel && !Fact.Start.IsConditional;
    };
    const auto &Seen = Impacts[KeyOf(Index, Kernel)];
    Impact &Weight = Findings[Index].Weight;
    const auto AreFew = [&] {
      const auto Count = llvm::count_if(llvm::make_second_range(Seen),
                                        [&](Impact Other) { return Other >= Weight; });
      return 2 * Count < Instances.lookup(Map[Kernel]->getLocation());
    };
    while (Weight > Impact::Low && AreFew() && llvm::none_of(Studied.Launches, IsSure))
      Weight = static_cast<Impact>(static_cast<unsigned>(Weight) - 1);
  }
}

const RuleContext::Standard &RuleContext::standardOf(const observe::Trial &Timed) {
  if (!Standards.contains(&Timed))
    Standards.emplace(&Timed, Standard{Wastes(Timed), mediumFrom(Timed)});
  return Standards.at(&Timed);
}

Impact RuleContext::impactOf(double Slowdown, ir::FunctionId Kernel, double Medium) {
  if (Slowdown < Medium || !Options.WeighsFindings)
    return Impact::Low;
  const double Share = Map[Kernel] && !Options.Estimates ? Times.shareOf(Kernel) : 1;
  return Share < MediumShare                            ? Impact::Low
         : Share < HighShare || Slowdown < HighSlowdown ? Impact::Medium
                                                        : Impact::High;
}

void RuleContext::report(Finding F, clang::SourceRange Where, ir::FunctionId Kernel) {
  if (!RunningRule->FixedImpact)
    excuseLibrary(F, Unit, Where);
  add(std::move(F), Where, Kernel);
}

void RuleContext::report(Finding F, const observe::Trial &Run, const observe::AccessFact &Fact,
                         const gpu::Work &Overhead) {
  assert(Fact.IsWasteful && "it has a waste to speak of");
  if (!Options.WeighsFindings)
    return report(std::move(F), Map.rangeOf(Fact.Site), Run.Start.Kernel);
  const Wastes::Cause Cause = standardOf(Times.of(Run)).Accesses.causeOf(Fact);
  addWaste(std::move(F), Map.rangeOf(Fact.Site), Run, Cause.Alone,
           {Cause.Waste, Overhead * Cause.Requests}, Fact.Array);
}

void RuleContext::report(Finding F, clang::SourceRange Where, const observe::Trial &Run,
                         llvm::function_ref<Remedy(const observe::Trial &)> Mend,
                         study::Sizes Unknown) {
  if (!Options.WeighsFindings)
    return report(std::move(F), Where, Run.Start.Kernel);
  const observe::Trial &Timed = Times.of(Run, Unknown);
  const Remedy Made = Mend(Timed);
  if (const auto *Waste = std::get_if<gpu::Work>(&Made))
    return addWaste(std::move(F), Where, Run, standardOf(Times.of(Run)).Accesses.mended(), {*Waste},
                    "");
  const auto *Mended = std::get_if<gpu::Workload>(&Made);
  const Comparison Both = Mended ? Comparison{Timed.Load, *Mended} : std::get<Comparison>(Made);
  F.Slowdown = gpu::slowdown(Times.Gpu, Both.Actual, Both.Mended);
  excuseLibrary(F, Unit, Where);
  if (F.Level != Severity::Note)
    Lost[&Run].Factor = std::max(Lost[&Run].Factor, F.Slowdown);
  addGain(F, Where, Run, F.Slowdown);
  add(std::move(F), Where, Run.Start.Kernel, standardOf(Timed).Medium);
}

void RuleContext::addWaste(Finding F, clang::SourceRange Where, const observe::Trial &Run,
                           const gpu::Workload &Load, const Change &Mend,
                           const std::string &Cause) {
  F.Slowdown = gpu::slowdown(Times.Gpu, Load, Mend.appliedTo(Load));
  excuseLibrary(F, Unit, Where);
  if (std::map<std::string, Change> &Fixes = Lost[&Run].Fixes; F.Level != Severity::Note)
    Fixes[std::string(RunningRule->Name) + ' ' +
          (Cause.empty() ? std::to_string(Fixes.size()) : Cause)] = Mend;
  const gpu::Workload &Now = Times.of(Run).Load;
  addGain(F, Where, Run, gpu::slowdown(Times.Gpu, Now, Mend.appliedTo(Now)));
  relate(F, "launched here", Run.Start.Site);
  add(std::move(F), Where, Run.Start.Kernel, standardOf(Times.of(Run)).Medium);
}

void RuleContext::addGain(const Finding &F, clang::SourceRange Where, const observe::Trial &Run,
                          double Speedup) {
  std::vector<Gain> &Gains = Lost[&Run].Gains;
  if (Speedup >= LeastGain && Unit.isInProject(Where.getBegin()) &&
      llvm::none_of(Gains, [&](const Gain &Other) {
        return Other.Rule == RunningRule->Name && Other.Speedup == Speedup &&
               (!F.Subject.empty() && Other.Subject == F.Subject);
      }))
    Gains.push_back(
        {std::string(RunningRule->Name), F.Subject, F.Level, Unit.locate(Where), Speedup});
}

std::vector<Gain> RuleContext::gainsOf(const observe::Trial &Run) const {
  std::vector<Gain> Gains = Lost.contains(&Run) ? Lost.at(&Run).Gains : std::vector<Gain>();
  std::ranges::stable_sort(Gains, std::greater(), &Gain::Speedup);
  return Gains;
}

double RuleContext::slowdownOf(const observe::Trial &Run) {
  const auto Entry = Lost.find(&Run);
  if (Entry == Lost.end())
    return 1;
  if (Entry->second.Fixes.empty())
    return Entry->second.Factor;
  const gpu::Workload &Load = Times.of(Run).Load;
  gpu::Workload Mended = Load;
  for (const Change &Mend : llvm::make_second_range(Entry->second.Fixes))
    Mended = Mend.appliedTo(Mended);
  return std::max(gpu::slowdown(Times.Gpu, Load, Mended), Entry->second.Factor);
}

double RuleContext::slowdownOf(const study::KernelStudy &Kernel) {
  double Slowdown = 1;
  for (const study::LaunchStudy &Launched : Kernel.Launches)
    Slowdown = std::max(Slowdown, slowdownOf(Launched.main()));
  return rounded(Slowdown);
}

} // namespace cudalint
