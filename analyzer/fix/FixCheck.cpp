#include "analyzer/fix/FixCheck.h"

#include "analyzer/fix/Rerun.h"
#include "analyzer/fix/Standing.h"
#include "analyzer/frontend/HeaderFallback.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/lint/Evidence.h"
#include "analyzer/tuning/Fixes.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <set>

namespace cudalint {
namespace {

/// Each check is a parse and a study. `--fix` gets to the rest in its later rounds.
constexpr unsigned MaxChecksPerFile = 24;

/// The same edits, whichever findings offer them.
struct Candidate {
  Fix Merged; ///< With the doubts and the kernels of every offer.
  bool IsTried = false;
  std::shared_ptr<const Outcome> Passed;
  std::string Gain; ///< In time.
  /// Those that are run and timed: its own, or if it names none, those of its findings.
  std::set<Location> Kernels;
};

/// "about 2.5× as fast".
std::string describe(const Speedup &Gain) {
  const double Factor = Gain.Whole;
  const std::string Number = Factor < 2    ? llvm::formatv("{0:F2}", Factor).str()
                             : Factor < 10 ? llvm::formatv("{0:F1}", Factor).str()
                                           : formatCount(std::round(Factor));
  return (Factor < 1.01 ? "under 1% faster" : "about " + Number + "× as fast") +
         (Gain.IsSized     ? ""
          : Gain.Size == 0 ? " at supposed sizes"
                           : " if its unknown sizes are " + formatCount(Gain.Size));
}

/// Candidates that bear on different kernels cannot change each other's costs, so one parse checks
/// them all. A file then takes as many checks as its busiest kernel has candidates.
class Checker {
public:
  Checker(Examination &Before, const std::string &File, const LintOptions &Options,
          Workspace &Shared)
      : Findings(Before.Context->Findings), Old(Before, Options.Rules), Original(Before),
        File(File), Options(Options), Shared(Shared) {
    // The checks may run out, so the notes come last, and what an editor asks for first.
    std::ranges::stable_partition(Findings,
                                  [](const Finding &F) { return F.Level != Severity::Note; });
    const std::string Shown = displayPath(File);
    std::ranges::stable_partition(Findings, [&](const Finding &F) {
      return F.Where.File == Shown && F.Where.Line <= Options.Focus.second &&
             F.Where.EndLine >= Options.Focus.first;
    });
    const std::vector<std::string> Doubts = doubtsAboutFile(Before, Options.Parsing);
    for (const Finding &F : Findings)
      for (const Fix &Change : F.Fixes) {
        Candidate &Entry = Candidates.try_emplace(Change.Edits, Change).first->second;
        Fix &Merged = Entry.Merged;
        Merged.merge(Change);
        Entry.Kernels.insert(Change.Kernels.begin(), Change.Kernels.end());
        for (const RelatedLocation &Place : F.Related)
          if (Change.Kernels.empty() && !Change.Claims.MendsFault &&
              llvm::is_contained(Old.Kernels, Place.Where))
            Entry.Kernels.insert(Place.Where);
        llvm::for_each(Doubts, [&](const std::string &Doubt) { Merged.doubt(Doubt); });
      }
  }

  /// Whether all were tried.
  bool run() {
    // What the rules that are switched off find was there before.
    LintOptions Trial = Options;
    if (const auto Unedited = Options.FaultRules.empty() ? nullptr : tryEdits({}, Trial)) {
      Standing Whole(*Unedited, Trial.Rules);
      Old.Known.merge(Whole.Known);
      Old.Faults = std::move(Whole.Faults);
    }
    for (std::vector<Candidate *> Batch; Checks < MaxChecksPerFile && !(Batch = pick()).empty();)
      check(Batch);
    const bool IsDone = pick().empty();
    for (Finding &F : Findings)
      F.Fixes = passedFor(F).first;
    return IsDone;
  }

private:
  static std::vector<std::string> doubtsAboutFile(const Examination &Seen,
                                                  const ParseOptions &Parsing) {
    const ParseLog &Log = Seen.Unit->log();
    std::vector<std::string> Doubts;
    if (!Seen.gaps().empty())
      Doubts.emplace_back("the file was only partly analyzed");
    if (!Log.Errors.empty())
      Doubts.emplace_back("the file has errors, which may hide a use");
    // A script has no build that could name PyTorch's folders. Our declarations hide no use, but
    // their dispatch macros make fewer instances.
    const clang::SourceManager &Sources = Seen.Unit->sources();
    const bool TrustsPyTorch =
        Parsing.Embedding && Log.Included.empty() &&
        !Sources.getBufferData(Sources.getMainFileID()).contains("_DISPATCH_");
    if (const auto Missing = llvm::find_if(
            Log.MissingHeaders,
            [&](llvm::StringRef Header) { return !TrustsPyTorch || !isPyTorchHeader(Header); });
        Missing != Log.MissingHeaders.end())
      Doubts.push_back("the header '" + *Missing + "' was not found");
    return Doubts;
  }

  /// The fixes of \p F that have passed, the best first, and the next that is to be tried. A safe
  /// one leaves no need for more that are as small.
  std::pair<std::vector<Fix>, Candidate *> passedFor(const Finding &F) {
    std::vector<Fix> Passed;
    Candidate *Untried = nullptr;
    for (const Fix &Offer : F.Fixes) {
      Candidate &Entry = Candidates.at(Offer.Edits);
      if (!Offer.Claims.Restructures && llvm::any_of(Passed, std::mem_fn(&Fix::isSafe)))
        continue;
      if (!Entry.IsTried) {
        Untried = &Entry;
        break;
      }
      const auto Gain = !Entry.Passed               ? std::nullopt
                        : Offer.Claims.Restructures ? std::optional<std::string>("")
                                                    : Entry.Passed->gainOf(F);
      if (!Gain)
        continue;
      Fix &Change = Passed.emplace_back(Entry.Merged);
      const std::string Gains =
          *Gain + (Gain->empty() || Entry.Gain.empty() ? "" : ", ") + Entry.Gain;
      Change.Title += Gains.empty() ? "" : ": " + Gains;
      Change.Drawing = Offer.Claims.Restructures ? Picture() : Entry.Passed->drawingOf(F);
    }
    std::ranges::stable_sort(Passed, std::greater(), [](const Fix &Next) {
      return std::pair(Next.isSafe(), Next.speedup());
    });
    return {std::move(Passed), Untried};
  }

  std::vector<Candidate *> pick() {
    std::vector<Candidate *> Batch;
    FixGroup Group;
    for (const Finding &F : Findings) {
      Candidate *Next = passedFor(F).second;
      // One that names no kernel may bear on any, and goes alone.
      if (Next && Next->Merged.Kernels.empty() && Batch.empty())
        return {Next};
      if (Next && !Next->Merged.Kernels.empty() && Group.add(Next->Merged))
        Batch.push_back(Next);
    }
    return Batch;
  }

  void check(llvm::ArrayRef<Candidate *> Batch) {
    if (Checks == MaxChecksPerFile)
      return;
    ++Checks;
    FixGroup Group;
    std::set<Location> Restructured;
    for (const Candidate *Next : Batch) {
      Group.add(Next->Merged);
      if (Next->Merged.Claims.Restructures)
        Restructured.insert(Next->Merged.Kernels.begin(), Next->Merged.Kernels.end());
    }
    LintOptions Trial = Options;
    const std::unique_ptr<Examination> After = tryEdits(Group.edits(), Trial);
    const auto Result =
        After ? std::make_shared<const Outcome>(Old, Standing(*After, Trial.Rules), Group.edits())
              : nullptr;
    const auto Harmed = Result ? Result->harmedKernels(Restructured) : std::nullopt;
    const bool CanBlame = Harmed && llvm::all_of(*Harmed, [&](const Location &Kernel) {
                            return Group.bearsOn(Kernel);
                          });
    if (!CanBlame && Batch.size() > 1) {
      check(Batch.take_front(Batch.size() / 2));
      check(Batch.drop_front(Batch.size() / 2));
      return;
    }
    std::optional<Version> Edited;
    if (CanBlame)
      Edited.emplace(*After);
    for (Candidate *Next : Batch) {
      Next->IsTried = true;
      if (CanBlame &&
          llvm::none_of(Next->Merged.Kernels,
                        [&](const Location &Kernel) { return Harmed->contains(Kernel); }) &&
          gainsTime(*Next, *Edited) && keepsResults(*Next, *Edited))
        Next->Passed = Result;
    }
  }

  /// One of its kernels has to gain, and no launch of any may lose.
  bool gainsTime(Candidate &Next, Version &Edited) {
    Fix &Change = Next.Merged;
    if (Change.Claims.MendsFault)
      return true;
    Speedup Best{.Whole = 0};
    for (const Location &Kernel : Next.Kernels) {
      const auto Found = compareTimes(Original, Edited, Kernel);
      if (!Found || Found->Worst < tuning::WorstSpeedup)
        return false;
      Change.Speedups[Found->Name] = std::round(Found->Whole * 100) / 100;
      Best = std::ranges::max(Best, *Found, {}, &Speedup::Whole);
    }
    Next.Gain = describe(Best);
    return Best.Whole > (Change.Claims.Restructures ? tuning::LeastRestructuredSpeedup
                         : Best.IsBrief             ? 1
                                                    : tuning::LeastSpeedup);
  }

  bool keepsResults(Candidate &Next, Version &Edited) {
    Fix &Change = Next.Merged;
    return llvm::all_of(Next.Kernels, [&](const Location &Kernel) {
      const replay::Verdict Found = compareResults(Original, Edited, Kernel, Change.Claims);
      if (Found.Is == replay::Verdict::Open && !Change.Claims.MendsFault)
        Change.doubt("its results could not be compared, as " + Found.Reason);
      // New code is not offered unseen.
      return Found.Is <
             (Change.Claims.Restructures ? replay::Verdict::Open : replay::Verdict::Differs);
    });
  }

  /// Makes of \p Trial the options that it has used. Null if there is no AST.
  std::unique_ptr<Examination> tryEdits(const std::vector<Edit> &Edits, LintOptions &Trial) {
    std::set<std::string> Edited;
    for (const Edit &Part : Edits) {
      if (!Edited.insert(Part.Where.File).second)
        continue;
      const std::string Path = canonicalPath(Part.Where.File);
      const auto Text = llvm::expectedToOptional(readSource(Path, Options.Parsing.Texts));
      if (!Text)
        return nullptr;
      Trial.Parsing.Texts[Path] = applyEdits(*Text, Part.Where.File, Edits);
    }
    llvm::erase_if(Trial.Rules, [](const Rule &Next) { return Next.IsOpportunity; });
    llvm::append_range(Trial.Rules, Trial.FaultRules);
    Trial.WeighsFindings = false;
    Trial.OffersFixes = false;
    Trial.ListsAccesses = true;
    Trial.Nvcc.clear();
    return llvm::expectedToOptional(Examination::run(File, Trial, Shared)).value_or(nullptr);
  }

  std::vector<Finding> &Findings;
  Standing Old;
  Version Original;
  const std::string &File;
  const LintOptions &Options;
  Workspace &Shared;
  std::map<std::vector<Edit>, Candidate> Candidates;
  unsigned Checks = 0;
};

} // namespace

bool checkFixes(Examination &Before, const std::string &File, const LintOptions &Options,
                Workspace &Shared) {
  return llvm::all_of(Before.Context->Findings, [](const Finding &F) { return F.Fixes.empty(); }) ||
         Checker(Before, File, Options, Shared).run();
}

} // namespace cudalint
