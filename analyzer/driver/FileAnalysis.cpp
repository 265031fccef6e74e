#include "analyzer/driver/FileAnalysis.h"

#include "analyzer/fix/FixCheck.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/lint/Evidence.h"
#include "analyzer/rewrite/Probes.h"

#include <clang/AST/Expr.h>
#include <llvm/Support/BuryPointer.h>

namespace cudalint {
namespace {

LaunchReport listAccesses(const TranslationUnit &Unit, const warp::Trial &Run) {
  LaunchReport Listed;
  Listed.Instance = instanceName(Run.Start.Kernel);
  Listed.Description = describeLaunch(Unit, Run.Start, /*NamesInstance=*/false);
  for (const warp::AccessFact &Fact : Run.Accesses)
    Listed.Accesses.push_back(
        {Unit.locate(Fact.Site->getSourceRange()),
         Fact.Where == warp::Space::Shared ? "shared" : "global",
         std::array{"load", "store", "atomic", "ldmatrix"}[static_cast<unsigned>(Fact.Op)],
         Fact.Array, Fact.Example.Bytes, priceOf(Fact),
         Fact.From.has(warp::Origin::Scattered) ? "data"
         : Fact.From.isKnown()                  ? "known"
                                                : "assumed"});
  std::ranges::stable_sort(Listed.Accesses, {}, [](const AccessReport &A) {
    return std::tie(A.Where, A.Operation, A.Space);
  });
  return Listed;
}

KernelReport reportKernel(const RuleContext &Context, const warp::KernelStudy &Studied,
                          bool ListsAccesses) {
  KernelReport Kernel;
  Kernel.Name = Studied.Kernel->getNameAsString();
  Kernel.Where = Context.Unit.locate(Studied.Kernel->getLocation());
  Kernel.State = Studied.Gap.empty()        ? Status::Analyzed
                 : Studied.Launches.empty() ? Status::Failed
                                            : Status::Partial;
  Kernel.Reason = Studied.Gap;
  Kernel.Slowdown = Context.slowdownOf(Studied);
  if (const Resources *Used = Context.Compiled.find(Studied.Kernel))
    Kernel.Compiled = *Used;
  if (ListsAccesses)
    for (const warp::LaunchStudy &Launched : Studied.Launches)
      Kernel.Launches.push_back(listAccesses(Context.Unit, Launched.main()));
  return Kernel;
}

LaunchSiteReport reportLaunch(const TranslationUnit &Unit, const warp::Launch &Start) {
  LaunchSiteReport Site{Unit.locate(Start.Site->getSourceRange()), {}, probeLaunch(Unit, Start)};
  if (Start.Kernel)
    Site.Kernels.push_back(Start.Kernel->getNameAsString());
  return Site;
}

} // namespace

Report failedFile(const std::string &File, std::string Reason) {
  Report Result;
  Result.Files.push_back({displayPath(File), Status::Failed, std::move(Reason), {}});
  return Result;
}

Report analyzeFile(const std::string &File, const RunOptions &Options, Workspace &Shared) {
  auto Examined = Examination::run(File, Options, Shared);
  if (!Examined)
    return failedFile(File, llvm::toString(Examined.takeError()));
  Examination &Seen = **Examined;
  checkFixes(Seen, File, Options, Shared);
  const TranslationUnit &Unit = *Seen.Unit;
  const warp::Study &Studied = Seen.Studied;
  const std::vector<std::string> Gaps = Seen.gaps();

  Report Result;
  Result.Findings = std::move(Seen.Context->Findings);
  for (const warp::KernelStudy &Kernel : Studied.Kernels)
    Result.Kernels.push_back(reportKernel(*Seen.Context, Kernel, Options.ListsAccesses));
  const ParseLog &Log = Unit.log();
  Result.Files.push_back({displayPath(File),
                          Gaps.empty() ? Status::Analyzed : Status::Partial,
                          Gaps.empty() ? "" : Gaps.front(),
                          {Log.MissingHeaders.begin(), Log.MissingHeaders.end()}});
  Result.Files.back().Included.assign(Log.Included.begin(), Log.Included.end());
  Result.Files.back().IncludeDirs = Unit.foundIncludeDirs();
  Result.Files.back().HasToolkit = !Options.Parsing.Cuda.isBuiltIn();
  for (const clang::SourceRange Range : Log.Preprocessed.Skipped)
    Result.Files.back().Skipped.push_back(Unit.locate(clang::CharSourceRange::getCharRange(Range)));
  if (Options.ListsLaunches)
    for (const warp::LaunchFact &Fact : Studied.Launches)
      Result.LaunchSites.push_back(reportLaunch(Unit, Fact.Start));
  // The worker ends with this file, which frees the AST far sooner than its destructors would.
  llvm::BuryPointer(std::move(*Examined));
  return Result;
}

} // namespace cudalint
