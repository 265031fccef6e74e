#include "analyzer/driver/FixCheck.h"

#include "analyzer/driver/Evidence.h"
#include "analyzer/frontend/Paths.h"

#include <clang/AST/Expr.h>

namespace cudalint {
namespace {

/// Each check is a parse and a study. `--fix` gets to the rest in its later rounds.
constexpr unsigned MaxChecksPerFile = 24;
/// Costs that are within this factor count as the same.
constexpr double Tolerance = 1.1;

using Site = std::pair<std::string, unsigned>;
/// Ends with the kernel's instance, so that a gain in one cannot hide a loss in another.
using Access = std::tuple<Site, gpu::Operation, warp::Space, std::string>;

/// What a fix is judged by.
struct Standing {
  std::size_t Errors = 0, Gaps = 0, Kernels = 0;
  std::map<Access, Cost> Accesses; ///< The worst of each.
  std::map<std::pair<Site, Picture::Kind>, Picture> Drawings;
  std::vector<Finding> Findings;

  explicit Standing(const Examination &Seen)
      : Errors(Seen.Unit->log().Errors.size()), Gaps(Seen.gaps().size()),
        Kernels(Seen.Studied.Kernels.size()), Findings(Seen.Context->Findings) {
    Seen.Context->forEachLaunch([&](const warp::LaunchStudy &Launched) {
      for (const warp::AccessFact &Fact : Launched.main().Accesses) {
        const Location Where = Seen.Unit->locate(Fact.Site->getSourceRange());
        Cost &Worst = Accesses[{{Where.File, Where.Offset},
                                Fact.Op,
                                Fact.Where,
                                instanceName(Launched.main().Start.Kernel)}];
        Picture Drawing = pictureOf(Fact);
        Drawings.try_emplace({{Where.File, Where.Offset}, Drawing.Shows}, Drawing);
        // The stand-ins for data are no measure of a layout.
        if (!Fact.From.has(warp::Origin::Scattered) || Fact.Where == warp::Space::Global)
          Worst = std::ranges::max(Worst, Cost{"", Fact.Actual, Fact.Ideal}, {}, &Cost::ratio);
      }
    });
  }

  /// The worst finding of \p Rule at \p Where.
  const Finding *find(const std::string &Rule, const Site &Where) const {
    const Finding *Worst = nullptr;
    for (const Finding &F : Findings)
      if (F.Rule == Rule && Site(F.Where.File, F.Where.Offset) == Where &&
          (!Worst || (F.Price && F.Price->ratio() > Worst->Price->ratio())))
        Worst = &F;
    return Worst;
  }
};

Site moved(const Fix &Change, const Site &Where) {
  return {Where.first, offsetAfter(Change.Edits, Where.first, Where.second)};
}

/// Whether the code still parses, and no access costs more and no warning is new.
bool doesNoHarm(const Fix &Change, const Standing &Before, const Standing &After) {
  if (After.Errors > Before.Errors || After.Gaps > Before.Gaps || After.Kernels != Before.Kernels)
    return false;
  std::map<Access, double> Allowed;
  for (const auto &[Key, Price] : Before.Accesses) {
    Access Moved = Key;
    std::get<Site>(Moved) = moved(Change, std::get<Site>(Key));
    Allowed[Moved] = Price.ratio();
  }
  for (const auto &[Key, Price] : After.Accesses)
    if (Price.ratio() > Tolerance * std::max(Allowed[Key], 1.0))
      return false;
  return llvm::all_of(After.Findings, [&](const Finding &New) {
    return New.Level == Severity::Note || llvm::any_of(Before.Findings, [&](const Finding &Old) {
             return Old.Rule == New.Rule && moved(Change, {Old.Where.File, Old.Where.Offset}) ==
                                                Site(New.Where.File, New.Where.Offset);
           });
  });
}

/// "32 → 1 wavefronts per request", or nothing if the finding is neither gone nor smaller.
std::optional<std::string> gainOf(const Fix &Change, const Finding &F, const Standing &Before,
                                  const Standing &After) {
  const Site Old(F.Where.File, F.Where.Offset);
  const Finding *Left = After.find(F.Rule, moved(Change, Old));
  if (!F.Price)
    return Left ? std::nullopt : std::optional<std::string>("");
  const Cost Was = *Before.find(F.Rule, Old)->Price;
  if (Left && Left->Price->ratio() * Tolerance >= Was.ratio())
    return std::nullopt;
  // A site that the warp no longer gets to has not been shown to be better.
  if (Was.Metric.ends_with("per-request") && llvm::none_of(After.Accesses, [&](const auto &Entry) {
        return std::get<0>(Entry.first) == moved(Change, Old);
      }))
    return std::nullopt;
  Cost Now = Left ? *Left->Price : Cost{"", Was.Ideal, Was.Ideal};
  for (const auto &[Key, Price] : After.Accesses)
    if (!Left && std::get<0>(Key) == moved(Change, Old) && Was.Metric.ends_with("per-request"))
      Now = std::ranges::max(Price, Now, {}, &Cost::ratio);
  if (F.Rule == "block-size")
    return formatCount(Was.Actual - Was.Ideal) + " → 0 idle lanes per block";
  std::string Unit = Was.Metric;
  std::ranges::replace(Unit, '-', ' ');
  // A wider access needs more in each request, and fewer requests.
  if (Now.Actual >= Was.Actual)
    return formatCount(Was.ratio()) + " → " + formatCount(Now.ratio()) + " times the ideal " + Unit;
  return formatCount(Was.Actual) + " → " + formatCount(Now.Actual) + " " + Unit;
}

std::optional<Standing> tryFix(const Fix &Change, const std::string &File, RunOptions Options,
                               Workspace &Shared) {
  const Overlay Original = Options.Parsing.Texts;
  for (const Edit &Part : Change.Edits) {
    const std::string Path = canonicalPath(Part.Where.File);
    auto Text = llvm::expectedToOptional(readSource(Path, Original));
    if (!Text)
      return std::nullopt;
    Options.Parsing.Texts[Path] = applyEdits(std::move(*Text), Part.Where.File, Change.Edits);
  }
  Options.OffersFixes = false;
  Options.Nvcc.clear();
  const auto After = llvm::expectedToOptional(Examination::run(File, Options, Shared));
  return After ? std::optional(Standing(**After)) : std::nullopt;
}

} // namespace

void checkFixes(Examination &Before, const std::string &File, const RunOptions &Options,
                Workspace &Shared) {
  if (llvm::all_of(Before.Context->Findings, [](const Finding &F) { return F.Fixes.empty(); }))
    return;
  const Standing Old(Before);
  std::map<std::vector<Edit>, std::optional<Standing>> Tried;
  std::map<std::vector<Edit>, std::string> Doubts;
  for (const Finding &F : Old.Findings)
    for (const Fix &Change : F.Fixes)
      if (!Change.isSafe())
        Doubts.try_emplace(Change.Edits, Change.Doubt);

  // The checks may run out, so the notes come last.
  std::ranges::stable_partition(Before.Context->Findings,
                                [](const Finding &F) { return F.Level != Severity::Note; });
  for (Finding &F : Before.Context->Findings) {
    std::vector<Fix> Passed;
    for (Fix &Change : F.Fixes) {
      if (std::ranges::any_of(Passed, &Fix::isSafe) ||
          (!Tried.contains(Change.Edits) && Tried.size() == MaxChecksPerFile))
        continue;
      const auto [Entry, IsNew] = Tried.try_emplace(Change.Edits);
      if (IsNew)
        if (auto New = tryFix(Change, File, Options, Shared); New && doesNoHarm(Change, Old, *New))
          Entry->second = std::move(New);
      const auto Gain = Entry->second ? gainOf(Change, F, Old, *Entry->second) : std::nullopt;
      if (!Gain)
        continue;
      Change.Title += Gain->empty() ? "" : ": " + *Gain;
      // Where lanes no longer part or idle, the warp goes as one.
      const Site Now = moved(Change, {F.Where.File, F.Where.Offset});
      const Finding *Left = Entry->second->find(F.Rule, Now);
      Change.Drawing = Left ? Left->Drawing
                       : F.Drawing.Shows == Picture::Kind::Arms
                           ? pictureOf(gpu::AllLanes)
                           : Entry->second->Drawings[{Now, F.Drawing.Shows}];
      // What one instance of a template doubts holds for the text that they share.
      if (Doubts.contains(Change.Edits))
        Change.doubt(Doubts[Change.Edits]);
      if (Old.Gaps != 0)
        Change.doubt("the file was only partly analyzed");
      if (Old.Errors != 0)
        Change.doubt("the file has errors, which may hide a use");
      for (const std::string &Name : Change.Names)
        if (Before.Unit->log().SkippedNames.contains(Name))
          Change.doubt("'" + Name + "' also occurs in code that #if skips");
      Passed.push_back(std::move(Change));
    }
    std::ranges::stable_partition(Passed, &Fix::isSafe);
    F.Fixes = std::move(Passed);
  }
}

} // namespace cudalint
