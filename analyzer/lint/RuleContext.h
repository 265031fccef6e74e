// What a rule reads, and where it reports.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/lint/LintOptions.h"
#include "analyzer/lint/Timings.h"
#include "analyzer/lint/Wastes.h"
#include "analyzer/lower/Inventory.h"
#include "analyzer/restructure/Restructurings.h"
#include "analyzer/tuning/Tuning.h"

#include <variant>

namespace cudalint {

/// From where a finding has medium impact, and high.
inline constexpr double MediumSlowdown = 1.15, HighSlowdown = 1.8;

/// A launch as it is, and as a fix would leave it.
struct Comparison {
  gpu::Workload Actual, Mended;
};
/// What a fix does to a launch that was timed: it takes away a part of each warp's work, or gives
/// another launch. A Comparison is for a launch that is really not as it was timed.
using Remedy = std::variant<gpu::Work, gpu::Workload, Comparison>;

class RuleContext {
public:
  RuleContext(lower::Lowering &Module, exec::Program &World, const lower::Inventory &Found,
              const study::Study &Studied, const KernelResources &Compiled,
              const LintOptions &Options, std::vector<lower::Ast *> Launchers)
      : Code(Module.Tree), Map(Module.Map), Unit(Code.Unit), World(World),
        Functions(Found.Functions), Studied(Studied), Compiled(Compiled),
        Rewriting{Code,
                  Map,
                  Studied,
                  Options.Parsing.Arch,
                  Options.Parsing.Flags.OldestArch,
                  Module,
                  std::move(Launchers)},
        Times(World, Map, Studied, Compiled,
              Options.Estimates ? tuning::EstimateSteps : tuning::ImpactSteps),
        Options(Options) {}

  /// Whether \p F should get a fix. A note gets one only if its rule makes no warnings.
  bool wantsFix(const Finding &F) const;
  /// Adds the fix that \p Rewrite makes for \p Subject, if one is wanted.
  template <typename... Parameters, typename... Arguments>
  void offer(Finding &F, std::optional<Fix> (*Rewrite)(const RewriteContext &, Parameters...),
             const Arguments &...Subject) {
    if (auto Made = wantsFix(F) && !(isElsewhere(Subject) || ...) ? Rewrite(Rewriting, Subject...)
                                                                  : std::nullopt)
      F.Fixes.push_back(std::move(*Made));
  }

  /// Calls \p Visit for each launch that was run, of each kernel.
  void forEachLaunch(llvm::function_ref<void(const study::LaunchStudy &)> Visit) const;
  /// The same, with the launches that were searched for faults alone.
  void forEachLaunchWithLate(llvm::function_ref<void(const study::LaunchStudy &)> Visit) const;

  /// Completes \p F with its place and its kernel, which may be none, and its impact from its
  /// Slowdown.
  void report(Finding F, clang::SourceRange Where, ir::FunctionId Kernel);
  /// The same for a finding that slows \p Run down, and works out by how much. \p Mend gets the
  /// trial that times it. If findings are not weighed, there is none and it is not called.
  void report(Finding F, clang::SourceRange Where, const observe::Trial &Run,
              llvm::function_ref<Remedy(const observe::Trial &)> Mend,
              study::Sizes Unknown = study::Sizes::Large);
  /// The same for a wasteful access of \p Run, which is judged with the others to its array. To
  /// mend them adds \p Overhead to each access to that array.
  void report(Finding F, const observe::Trial &Run, const observe::AccessFact &Fact,
              const gpu::Work &Overhead = {});

  /// What the running rule has found at \p Where costs too little of its kernel's time to report.
  void passOver(clang::SourceRange Where) {
    PassedOver.emplace_back(Unit.locate(Where), RunningRule->Name);
  }

  /// After the last rule. Where only an unknown chooses among a template's instances, gives each
  /// finding the impact that it has in the median one.
  void weighInstances();

  /// If there is an \p OwnCall, \p F lies in vendored code and will be shown at that call.
  void attribute(Finding &F, ir::SiteId OwnCall) const;
  /// Adds to \p F the place of \p Cause, which may be none.
  void relate(Finding &F, std::string Message, ir::SiteId Cause) const;
  /// "file.cu:12".
  std::string describe(ir::SiteId Site) const {
    return Unit.describe(Map.rangeOf(Site).getBegin());
  }

  /// The estimated time of \p Kernel over its time with every warning mended.
  double slowdownOf(const study::KernelStudy &Kernel);
  double slowdownOf(const observe::Trial &Run);
  /// The largest first.
  std::vector<Gain> gainsOf(const observe::Trial &Run) const;

  lower::Ast &Code;
  const lower::SourceMap &Map;
  const TranslationUnit &Unit;
  exec::Program &World;
  /// The project's definitions, with templates and their instances.
  const llvm::ArrayRef<const clang::FunctionDecl *> Functions;
  const study::Study &Studied;
  const KernelResources &Compiled; ///< Empty without `--ptxas`.

  const RewriteContext Rewriting;
  Timings Times;

  const Rule *RunningRule = nullptr;
  std::vector<Finding> Findings;
  std::vector<std::pair<Location, std::string>> PassedOver; ///< With their rules.

private:
  template <typename T> bool isElsewhere(const T &Subject) const {
    if constexpr (std::is_pointer_v<T>)
      return Map.isProxy(Subject);
    else
      return false;
  }
  /// \p Medium is the slowdown from which \p F has medium impact.
  void add(Finding F, clang::SourceRange Where, ir::FunctionId Id, double Medium = MediumSlowdown);
  /// What a fix takes away, and what it adds.
  struct Change {
    gpu::Work Spared, Added;

    gpu::Workload appliedTo(gpu::Workload Load) const {
      Load.PerWarp = Load.PerWarp - Spared + Added;
      return Load;
    }
  };

  /// \p Load is the launch that \p Mend is judged in. Findings with one \p Cause share one fix.
  void addWaste(Finding F, clang::SourceRange Where, const observe::Trial &Run,
                const gpu::Workload &Load, const Change &Mend, const std::string &Cause);
  void addGain(const Finding &F, clang::SourceRange Where, const observe::Trial &Run,
               double Speedup);
  Impact impactOf(double Slowdown, ir::FunctionId Kernel, double Medium);

  /// What all findings of a timed launch are judged by.
  struct Standard {
    Wastes Accesses;
    double Medium = MediumSlowdown;
  };
  const Standard &standardOf(const observe::Trial &Timed);

  /// What the findings of one launch cost it.
  struct Losses {
    std::map<std::string, Change> Fixes; ///< Of the warnings, by their causes.
    /// The worst of the warnings whose fix changes the whole launch. Each is a gain over the same
    /// time, so they do not multiply.
    double Factor = 1;
    std::vector<Gain> Gains;
  };

  const LintOptions Options;
  std::map<const observe::Trial *, Losses> Lost;
  std::map<const observe::Trial *, Standard> Standards;
  /// The kernel of each of Findings whose impact follows its time.
  std::map<std::size_t, ir::FunctionId> TimedFindings;
};

} // namespace cudalint
