#include "analyzer/fix/FixCheck.h"

#include "analyzer/fix/Standing.h"
#include "analyzer/frontend/Paths.h"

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
};

/// Candidates that bear on different kernels cannot change each other's costs, so one parse checks
/// them all. A file then takes as many checks as its busiest kernel has candidates.
class Checker {
public:
  Checker(Examination &Before, const std::string &File, const LintOptions &Options,
          Workspace &Shared)
      : Findings(Before.Context->Findings), Old(Before), File(File), Options(Options),
        Shared(Shared) {
    // The checks may run out, so the notes come last.
    std::ranges::stable_partition(Findings,
                                  [](const Finding &F) { return F.Level != Severity::Note; });
    const std::vector<std::string> Doubts = doubtsAboutFile(Before);
    for (const Finding &F : Findings)
      for (const Fix &Change : F.Fixes) {
        Fix &Merged = Candidates.try_emplace(Change.Edits, Change).first->second.Merged;
        Merged.merge(Change);
        llvm::for_each(Doubts, [&](const std::string &Doubt) { Merged.doubt(Doubt); });
      }
  }

  void run() {
    for (std::vector<Candidate *> Batch; Checks < MaxChecksPerFile && !(Batch = pick()).empty();)
      check(Batch);
    for (Finding &F : Findings)
      F.Fixes = passedFor(F).first;
  }

private:
  static std::vector<std::string> doubtsAboutFile(const Examination &Seen) {
    const ParseLog &Log = Seen.Unit->log();
    std::vector<std::string> Doubts;
    if (!Seen.gaps().empty())
      Doubts.emplace_back("the file was only partly analyzed");
    if (!Log.Errors.empty())
      Doubts.emplace_back("the file has errors, which may hide a use");
    if (!Log.MissingHeaders.empty())
      Doubts.push_back("the header '" + *Log.MissingHeaders.begin() + "' was not found");
    return Doubts;
  }

  /// The fixes of \p F that have passed, up to the first safe one, and the next that is to be
  /// tried.
  std::pair<std::vector<Fix>, Candidate *> passedFor(const Finding &F) {
    std::vector<Fix> Passed;
    for (const Fix &Offer : F.Fixes) {
      Candidate &Entry = Candidates.at(Offer.Edits);
      if (!Entry.IsTried)
        return {std::move(Passed), &Entry};
      const auto Gain = Entry.Passed ? Entry.Passed->gainOf(F) : std::nullopt;
      if (!Gain)
        continue;
      Fix Change = Entry.Merged;
      Change.Title += Gain->empty() ? "" : ": " + *Gain;
      Change.Drawing = Entry.Passed->drawingOf(F);
      Passed.insert(Change.isSafe() ? Passed.begin() : Passed.end(), std::move(Change));
      if (Passed.front().isSafe())
        break;
    }
    return {std::move(Passed), nullptr};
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
    for (const Candidate *Next : Batch)
      Group.add(Next->Merged);
    const std::shared_ptr<const Outcome> Result = tryEdits(Group.edits());
    const auto Harmed = Result ? Result->harmedKernels() : std::nullopt;
    const bool CanBlame = Harmed && llvm::all_of(*Harmed, [&](const Location &Kernel) {
                            return Group.bearsOn(Kernel);
                          });
    if (!CanBlame && Batch.size() > 1) {
      check(Batch.take_front(Batch.size() / 2));
      check(Batch.drop_front(Batch.size() / 2));
      return;
    }
    for (Candidate *Next : Batch) {
      Next->IsTried = true;
      if (CanBlame && llvm::none_of(Next->Merged.Kernels, [&](const Location &Kernel) {
            return Harmed->contains(Kernel);
          }))
        Next->Passed = Result;
    }
  }

  std::shared_ptr<const Outcome> tryEdits(const std::vector<Edit> &Edits) {
    LintOptions Trial = Options;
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
    Trial.WeighsFindings = false;
    Trial.OffersFixes = false;
    Trial.ListsAccesses = true;
    Trial.Nvcc.clear();
    const auto After = llvm::expectedToOptional(Examination::run(File, Trial, Shared));
    return After ? std::make_shared<Outcome>(Old, Standing(**After), Edits) : nullptr;
  }

  std::vector<Finding> &Findings;
  const Standing Old;
  const std::string &File;
  const LintOptions &Options;
  Workspace &Shared;
  std::map<std::vector<Edit>, Candidate> Candidates;
  unsigned Checks = 0;
};

} // namespace

void checkFixes(Examination &Before, const std::string &File, const LintOptions &Options,
                Workspace &Shared) {
  if (llvm::any_of(Before.Context->Findings, [](const Finding &F) { return !F.Fixes.empty(); }))
    Checker(Before, File, Options, Shared).run();
}

} // namespace cudalint
