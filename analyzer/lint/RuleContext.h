// What a rule reads, and where it reports.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/lint/LintOptions.h"
#include "analyzer/lint/Ptxas.h"
#include "analyzer/rewrite/Rewrites.h"

namespace cudalint {

class RuleContext {
public:
  RuleContext(warp::Program &Code, const warp::Study &Studied, const KernelResources &Compiled,
              const LintOptions &Options)
      : Code(Code), Unit(Code.Unit), Studied(Studied), Compiled(Compiled),
        Rewriting{Code, Studied, Options.Parsing.Arch, Options.Parsing.Flags.OldestArch},
        Options(Options) {}

  /// Whether \p F should get a fix. A note gets one only if its rule makes no warnings.
  bool wantsFix(const Finding &F) const;
  /// Adds the fix that \p Rewrite makes for \p Subject, if one is wanted.
  template <typename... Parameters, typename... Arguments>
  void offer(Finding &F, std::optional<Fix> (*Rewrite)(const RewriteContext &, Parameters...),
             const Arguments &...Subject) {
    if (auto Made = wantsFix(F) ? Rewrite(Rewriting, Subject...) : std::nullopt)
      F.Fixes.push_back(std::move(*Made));
  }

  /// Calls \p Visit for each launch that was run, of each kernel.
  void forEachLaunch(llvm::function_ref<void(const warp::LaunchStudy &)> Visit) const;

  /// Completes \p F with its place and its kernel, which may be null, and its impact from its
  /// Slowdown.
  void report(Finding F, clang::SourceRange Where, const clang::FunctionDecl *Kernel);
  /// The same for a finding that wastes a part of the work of \p Run. Works out its Slowdown.
  void report(Finding F, clang::SourceRange Where, const warp::Trial &Run, const gpu::Work &Waste);

  /// Adds to \p F the place of \p Cause, which may be null.
  void relate(Finding &F, std::string Message, const clang::Stmt *Cause) const;

  /// The estimated time of \p Kernel over its time with every warning mended.
  double slowdownOf(const warp::KernelStudy &Kernel) const;

  warp::Program &Code;
  const TranslationUnit &Unit;
  const warp::Study &Studied;
  const KernelResources &Compiled; ///< Empty without `--ptxas`.

  const RewriteContext Rewriting;

  const Rule *RunningRule = nullptr;
  std::vector<Finding> Findings;

private:
  void add(Finding F, clang::SourceRange Where, const clang::FunctionDecl *Kernel);

  const LintOptions Options;
  llvm::DenseMap<const warp::Trial *, gpu::Work> WarnedWaste;
  /// For warnings whose cost is a factor on the whole kernel: the worst of each rule.
  std::map<std::pair<const clang::FunctionDecl *, std::string_view>, double> WarnedFactors;
};

} // namespace cudalint
