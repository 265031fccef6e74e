#include "analyzer/fix/Standing.h"

#include "analyzer/lint/Evidence.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

/// Costs that are within this factor count as the same.
constexpr double Tolerance = 1.1;

Standing::Site siteOf(const Location &Where) { return {Where.File, Where.Offset}; }

} // namespace

Standing::Standing(const Examination &Seen, llvm::ArrayRef<Rule> Rules)
    : Errors(Seen.Unit->log().Errors.size()), Gaps(Seen.gaps().size()) {
  for (const study::KernelStudy &Kernel : Seen.Studied.Kernels) {
    for (const study::LaunchStudy &Launched : Kernel.Launches)
      for (const observe::AccessFact &Fact : Launched.main().Accesses) {
        const Site Where = siteOf(Seen.Unit->locate(Seen.Module->Map.rangeOf(Fact.Site)));
        Cost &Worst = Accesses[Where][{Fact.Op, Fact.Where, Kernels.size()}];
        const Picture Drawing = pictureOf(Fact);
        Drawings.try_emplace({Where, Drawing.Shows}, Drawing);
        // The stand-ins for data are no measure of a layout.
        if (!Fact.From.has(exec::Provenance::Scattered) || Fact.Where == exec::Space::Global)
          Worst = std::ranges::max(Worst, Cost{"", Fact.Actual, Fact.Ideal}, {}, &Cost::ratio);
      }
    Kernels.push_back(Seen.Unit->locate(Seen.Module->Map[Kernel.Kernel]->getLocation()));
  }
  for (const auto &[Where, Rule] : Seen.Context->PassedOver)
    Known.emplace(siteOf(Where), Rule);
  for (const Finding &F : Seen.Context->Findings) {
    const auto [Entry, IsNew] = Findings.try_emplace({siteOf(F.Where), F.Rule}, F);
    Finding &Worst = Entry->second;
    Known.insert(Entry->first);
    if (F.Level != Severity::Note)
      Warned.insert(Entry->first);
    if (F.Level != Severity::Note && llvm::any_of(Rules, [&](const Rule &Next) {
          return Next.Name == F.Rule && Next.FixedImpact;
        }))
      for (const RelatedLocation &Place : F.Related)
        if (const auto Kernel = llvm::find(Kernels, Place.Where); Kernel != Kernels.end())
          ++Faults[{Kernel - Kernels.begin(), F.Rule}];
    if (IsNew)
      continue;
    llvm::append_range(Worst.Related, F.Related);
    if (F.Price && F.Price->ratio() > Worst.Price->ratio())
      std::tie(Worst.Price, Worst.Drawing) = std::tie(F.Price, F.Drawing);
  }
}

Standing::Site Outcome::moved(const Standing::Site &Where) const {
  return {Where.first, Moves.offsetAfter(Where.first, Where.second)};
}

const Finding *Outcome::restOf(const Finding &Old) const {
  const auto Entry = After.Findings.find({moved(siteOf(Old.Where)), Old.Rule});
  return Entry == After.Findings.end() ? nullptr : &Entry->second;
}

std::optional<std::set<Location>>
Outcome::harmedKernels(const std::set<Location> &Restructured) const {
  if (After.Errors > Before.Errors || After.Gaps > Before.Gaps ||
      After.Kernels.size() != Before.Kernels.size())
    return std::nullopt;
  std::set<Location> Harmed;
  std::map<Standing::Site, std::map<Standing::Access, Cost>> Allowed;
  for (const auto &[Where, Prices] : Before.Accesses)
    Allowed[moved(Where)].insert(Prices.begin(), Prices.end());
  for (const auto &[Where, Prices] : After.Accesses)
    for (const auto &[Key, Price] : Prices)
      if (Price.ratio() > Tolerance * std::max(Allowed[Where][Key].ratio(), 1.0))
        Harmed.insert(Before.Kernels[std::get<std::size_t>(Key)]);

  std::set<std::pair<Standing::Site, std::string>> New = After.Warned;
  for (const auto &Key : Before.Known)
    New.erase({moved(Key.first), Key.second});
  std::map<Location, Location> OldPlaces;
  for (const auto [Now, Then] : llvm::zip(After.Kernels, Before.Kernels))
    OldPlaces[Now] = Then;
  for (const auto &Key : New) {
    bool HasKernel = false;
    for (const RelatedLocation &Place : After.Findings.at(Key).Related)
      if (const auto Kernel = OldPlaces.find(Place.Where); Kernel != OldPlaces.end()) {
        Harmed.insert(Kernel->second);
        HasKernel = true;
      }
    if (!HasKernel)
      return std::nullopt;
  }
  std::erase_if(Harmed, [&](const Location &Kernel) { return Restructured.contains(Kernel); });
  for (const auto &[Key, Count] : After.Faults)
    if (!Before.Faults.contains(Key) || Count > Before.Faults.at(Key))
      Harmed.insert(Before.Kernels[Key.first]);
  return Harmed;
}

std::optional<std::string> Outcome::gainOf(const Finding &Old) const {
  const Finding *Left = restOf(Old);
  if (!Old.Price)
    return Left ? std::nullopt : std::optional<std::string>("");
  const Cost Was = *Before.Findings.at({siteOf(Old.Where), Old.Rule}).Price;
  if (Left && Left->Price->ratio() * Tolerance >= Was.ratio())
    return std::nullopt;
  Cost Now = Left ? *Left->Price : Cost{"", Was.Ideal, Was.Ideal};
  if (Was.Metric.ends_with("per-request")) {
    const auto Prices = After.Accesses.find(moved(siteOf(Old.Where)));
    // A site that the warp no longer gets to has not been shown to be better.
    if (Prices == After.Accesses.end())
      return std::nullopt;
    for (const Cost &Price : llvm::make_second_range(Prices->second))
      Now = Left ? Now : std::ranges::max(Price, Now, {}, &Cost::ratio);
  }
  if (Was.Metric.ends_with("per-block"))
    return formatCount(Was.Actual - Was.Ideal) + " → 0 idle lanes per block";
  std::string Unit = Was.Metric;
  std::ranges::replace(Unit, '-', ' ');
  // A wider access needs more in each request, and fewer requests.
  if (Now.Actual >= Was.Actual)
    return formatCount(Was.ratio()) + " → " + formatCount(Now.ratio()) + " times the ideal " + Unit;
  return formatCount(Was.Actual) + " → " + formatCount(Now.Actual) + " " + Unit;
}

Picture Outcome::drawingOf(const Finding &Old) const {
  if (const Finding *Left = restOf(Old))
    return Left->Drawing;
  // Where lanes no longer part or idle, the warp goes as one.
  if (Old.Drawing.Shows == Picture::Kind::Arms)
    return pictureOf(gpu::AllLanes);
  const auto Entry = After.Drawings.find({moved(siteOf(Old.Where)), Old.Drawing.Shows});
  return Entry == After.Drawings.end() ? Picture() : Entry->second;
}

} // namespace cudalint
