#include "analyzer/triage/Triage.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/triage/Baseline.h"
#include "analyzer/triage/Suppressions.h"

namespace cudalint {
namespace {

/// What holds for the findings that stand in one file.
struct FileRules {
  Preferences Wanted;
  bool IsExcluded = false;
  std::vector<Suppression> Comments;

  bool suppresses(const std::string &Rule, const Location &Where) {
    bool Matches = false;
    for (Suppression &Comment : Comments)
      if (Comment.Fault.empty() && Comment.covers(Where) && Comment.names(Rule))
        Matches = Comment.IsUsed = true;
    return Matches;
  }
};

class Triage {
public:
  Triage(Report &Whole, const RunOptions &Options, Settings &Chooser)
      : Whole(Whole), Options(Options), Chooser(Chooser) {}

  void applyComments() {
    llvm::erase_if(Whole.Findings, [&](const Finding &F) {
      const FileRules &File = rulesFor(F.Where.File);
      const bool IsSuppressed = isSuppressed(F);
      Whole.Suppressed += IsSuppressed && isShown(F, File) ? 1 : 0;
      return IsSuppressed;
    });
  }

  void reportComments(const std::set<std::string> &FullySeen) {
    std::set<std::string> Read;
    std::set<std::string> Doubtful;
    std::multimap<std::string, Location> Skipped;
    for (const FileReport &File : Whole.Files) {
      for (const std::string &Path :
           llvm::concat<const std::string>(llvm::ArrayRef(File.Path), File.Included))
        (File.State == Status::Analyzed ? Read : Doubtful).insert(Path);
      for (const Location &Range : File.Skipped)
        Skipped.emplace(Range.File, Range);
    }
    const auto Shown = [](const std::set<std::string> &Paths) {
      const auto All = llvm::map_range(Paths, displayPath);
      return std::set<std::string>(All.begin(), All.end());
    };
    Doubtful = Shown(Doubtful);
    Read = Shown(Read);
    Read.insert(Doubtful.begin(), Doubtful.end());
    for (const std::string &Path : Read) {
      FileRules &File = rulesFor(Path);
      const bool CanTell = FullySeen.contains(canonicalPath(Path)) && !Doubtful.contains(Path);
      for (const Suppression &Comment : File.Comments) {
        const auto IsAround = [&](const auto &Entry) { return Comment.covers(Entry.second); };
        if (Comment.isOurs() &&
            (!Comment.Fault.empty() ||
             (CanTell && !Comment.IsUsed && allRan(Comment, File) &&
              llvm::none_of(llvm::make_range(Skipped.equal_range(Path)), IsAround))))
          report(Comment, File);
      }
    }
  }

  llvm::Error applyPreferences() {
    std::map<std::string, std::set<std::string>> Baselines;
    // One that is named must be good even if there is nothing to look up in it.
    if (const std::string Path = Options.Wanted.Baseline.value_or(""); !Path.empty())
      if (llvm::Error Error = readBaseline(Path).moveInto(Baselines[Path]))
        return Error;
    std::vector<Finding> Kept;
    for (Finding &F : Whole.Findings) {
      const FileRules &File = rulesFor(F.Where.File);
      if (!isShown(F, File))
        continue;
      F.Level = levelOf(F, File);
      F.IsMinor = F.Weight == Impact::Low && !File.Wanted.MinImpact && !F.IsAboutComment &&
                  F.Level != Severity::Error;
      const std::string Path = File.Wanted.Baseline.value_or("");
      if (const auto [Entry, IsNew] = Baselines.try_emplace(Path); IsNew && !Path.empty())
        if (llvm::Error Error = readBaseline(Path).moveInto(Entry->second))
          return Error;
      const auto IsKnown = [&](const std::string &Print) {
        return Baselines[Path].contains(Print);
      };
      if (IsKnown(F.Fingerprint) ||
          (!F.InnerFingerprints.empty() && llvm::all_of(F.InnerFingerprints, IsKnown)))
        ++Whole.Baselined;
      else
        Kept.push_back(std::move(F));
    }
    Whole.Findings = std::move(Kept);
    llvm::erase_if(Whole.Kernels, [&](const KernelReport &Kernel) {
      return rulesFor(Kernel.Where.File).IsExcluded;
    });
    return Chooser.check();
  }

private:
  FileRules &rulesFor(const std::string &Shown) {
    const auto [Entry, IsNew] = Files.try_emplace(Shown);
    if (IsNew) {
      const std::string Path = canonicalPath(Shown);
      const auto Text = llvm::expectedToOptional(readSource(Path, Options.Parsing.Texts));
      Entry->second = {Chooser.preferencesFor(Path), Chooser.excludes(Path),
                       readSuppressions(Text.value_or(""), Path, Options.Rules)};
    }
    return Entry->second;
  }

  /// Asks every comment, so that each knows that it is in use.
  bool isSuppressed(const Finding &F) {
    const auto IsCovered = [&](const Location &Where) {
      return rulesFor(Where.File).suppresses(F.Rule, Where);
    };
    std::size_t Covered = 0;
    for (const std::vector<Location> &Sites : F.MacroSites)
      Covered += llvm::count_if(Sites, IsCovered) > 0 ? 1 : 0;
    return IsCovered(F.Where) || (Covered > 0 && Covered == F.MacroSites.size());
  }

  const Rule &ruleOf(const Finding &F) const {
    return *std::ranges::find(Options.Rules, F.Rule, &Rule::Name);
  }

  /// A finding that is less certain than is usual for its rule stays so.
  Severity levelOf(const Finding &F, const FileRules &File) const {
    const auto Chosen = File.Wanted.Severities.find(F.Rule);
    if (Chosen == File.Wanted.Severities.end())
      return F.Level;
    return F.Level >= ruleOf(F).Usual ? Chosen->second : std::min(F.Level, Chosen->second);
  }

  bool isShown(const Finding &F, const FileRules &File) const {
    return !File.IsExcluded && File.Wanted.runs(ruleOf(F)) &&
           levelOf(F, File) >= File.Wanted.floorFor(ruleOf(F)) &&
           F.Weight >= File.Wanted.MinImpact.value_or(Impact::Low);
  }

  bool allRan(const Suppression &Comment, const FileRules &File) const {
    return llvm::all_of(Options.Rules, [&](const Rule &R) {
      return !Comment.names(R.Name) ||
             (File.Wanted.runs(R) && R.Check && (!R.NeedsPtxas || !Options.Nvcc.empty()));
    });
  }

  void report(const Suppression &Comment, FileRules &File) {
    const auto AboutComments = llvm::find_if(Options.Rules, [](const Rule &R) { return !R.Check; });
    assert(AboutComments != Options.Rules.end() && "triage is given every rule");
    Finding F;
    F.Rule = AboutComments->Name;
    F.IsAboutComment = true;
    F.Weight = Impact::Low;
    F.Where = Comment.Where;
    F.SourceLine = Comment.SourceLine;
    F.Anchor = Comment.Pattern;
    F.Message = "'" + Comment.Pattern + "' suppresses nothing";
    F.Evidence = Comment.Fault.empty() ? "the rule finds nothing on the lines that it covers"
                                       : Comment.Fault;
    F.Advice = Comment.Fault.empty() ? "remove it, or move it to the finding's line"
                                     : "correct the comment";
    if (llvm::none_of(File.Comments, [&](const Suppression &Other) {
          return Other.Pattern == "cuda-" + F.Rule && Other.covers(F.Where);
        }))
      Whole.Findings.push_back(std::move(F));
  }

  Report &Whole;
  const RunOptions &Options;
  Settings &Chooser;
  std::map<std::string, FileRules> Files;
};

} // namespace

llvm::Error triage(Report &Whole, const std::set<std::string> &FullySeen, const RunOptions &Options,
                   Settings &Chooser) {
  // Twins are told apart by their order, so all get their fingerprints before any is dropped.
  assignFingerprints(Whole.Findings, projectPath);
  moveToOwnCalls(Whole.Findings);
  Whole.normalize();
  assignFingerprints(Whole.Findings, projectPath);
  Triage Judge(Whole, Options, Chooser);
  Judge.applyComments();
  Judge.reportComments(FullySeen);
  assignFingerprints(Whole.Findings, projectPath);
  std::ranges::stable_sort(Whole.Findings, {}, &Finding::Where);
  return Judge.applyPreferences();
}

} // namespace cudalint
