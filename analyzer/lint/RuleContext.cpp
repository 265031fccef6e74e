#include "analyzer/lint/RuleContext.h"

#include <cmath>

namespace cudalint {
namespace {

constexpr double MediumSlowdown = 1.15;
constexpr double HighSlowdown = 1.8;

double rounded(double Slowdown) { return std::round(Slowdown * 100) / 100; }

/// A finding is measured against a kernel whose other accesses are mended, or each of three strided
/// arrays would look harmless beside the other two.
gpu::Work withAccessesMended(const observe::Trial &Run) {
  gpu::Work Left = Run.AccessWaste;
  Left *= -1;
  Left += Run.Total;
  return Left;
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

void RuleContext::add(Finding F, clang::SourceRange Where, ir::FunctionId Id) {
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
  F.Weight = RunningRule->FixedImpact.value_or(F.Slowdown >= HighSlowdown     ? Impact::High
                                               : F.Slowdown >= MediumSlowdown ? Impact::Medium
                                                                              : Impact::Low);
  if (Kernel) {
    F.Kernels.push_back(Kernel->getNameAsString());
    F.Related.push_back(
        {"in kernel '" + F.Kernels.back() + "'", Unit.locate(Kernel->getLocation())});
  }
  Findings.push_back(std::move(F));
}

void RuleContext::report(Finding F, clang::SourceRange Where, ir::FunctionId Kernel) {
  if (!RunningRule->FixedImpact)
    excuseLibrary(F, Unit, Where);
  if (F.Level != Severity::Note) {
    double &Worst = WarnedFactors[{Kernel, RunningRule->Name}];
    Worst = std::max(Worst, F.Slowdown);
  }
  add(std::move(F), Where, Kernel);
}

void RuleContext::report(Finding F, const observe::Trial &Run, const observe::AccessFact &Fact) {
  assert(Fact.IsWasteful && "its waste is a part of the trial's");
  gpu::Work Cost = withAccessesMended(Run);
  Cost += Fact.Waste;
  addWaste(std::move(F), Map.rangeOf(Fact.Site), Run, Cost, Fact.Waste);
}

void RuleContext::report(Finding F, clang::SourceRange Where, const observe::Trial &Run,
                         const gpu::Work &Waste) {
  addWaste(std::move(F), Where, Run, withAccessesMended(Run), Waste);
}

void RuleContext::addWaste(Finding F, clang::SourceRange Where, const observe::Trial &Run,
                           const gpu::Work &Cost, const gpu::Work &Waste) {
  F.Slowdown = gpu::slowdown(Cost, Waste);
  excuseLibrary(F, Unit, Where);
  if (F.Level != Severity::Note)
    WarnedWaste[&Run] += Waste;
  relate(F, "launched here", Run.Start.Site);
  add(std::move(F), Where, Run.Start.Kernel);
}

double RuleContext::slowdownOf(const study::KernelStudy &Kernel) const {
  double Slowdown = 1;
  for (const study::LaunchStudy &Launched : Kernel.Launches)
    Slowdown = std::max(Slowdown,
                        gpu::slowdown(Launched.main().Total, WarnedWaste.lookup(&Launched.main())));
  for (const auto &[Key, Factor] : WarnedFactors)
    Slowdown *= Key.first == Kernel.Kernel ? Factor : 1;
  return rounded(Slowdown);
}

} // namespace cudalint
