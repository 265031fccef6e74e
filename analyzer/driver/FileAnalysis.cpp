#include "analyzer/driver/FileAnalysis.h"

#include "analyzer/fix/FixCheck.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/ir/Serialization.h"
#include "analyzer/lint/Estimates.h"
#include "analyzer/lint/Evidence.h"
#include "analyzer/rewrite/Probes.h"

#include <clang/AST/Expr.h>
#include <llvm/Support/BuryPointer.h>

namespace cudalint {
namespace {

LaunchReport listAccesses(const RuleContext &Context, const observe::Trial &Run) {
  LaunchReport Listed;
  Listed.Instance = instanceName(Context.Map[Run.Start.Kernel]);
  Listed.Description = describeLaunch(Context, Run.Start, /*NamesInstance=*/false);
  for (const observe::AccessFact &Fact : Run.Accesses)
    Listed.Accesses.push_back(
        {Context.Unit.locate(Context.Map.rangeOf(Fact.OwnCall ? Fact.OwnCall : Fact.Site)),
         Fact.Where == exec::Space::Shared ? "shared" : "global",
         std::array{"load", "store", "atomic", "ldmatrix"}[static_cast<unsigned>(Fact.Op)],
         Fact.Array, Fact.Example.Bytes, priceOf(Fact),
         Fact.From.has(exec::Provenance::Scattered) ? "data"
         : Fact.From.isKnown()                      ? "known"
                                                    : "assumed",
         Fact.Instruction.str()});
  for (const auto &[Site, Name] : Run.Instructions)
    Listed.Instructions.push_back({Context.Unit.locate(Context.Map.rangeOf(Site)), Name});
  std::ranges::stable_sort(Listed.Instructions, {}, &InstructionReport::Where);
  std::ranges::stable_sort(Listed.Accesses, {}, [](const AccessReport &A) {
    return std::tie(A.Where, A.Operation, A.Space);
  });
  return Listed;
}

KernelReport reportKernel(Examination &Seen, const study::KernelStudy &Studied,
                          bool ListsAccesses) {
  RuleContext &Context = *Seen.Context;
  const clang::FunctionDecl *Definition = Context.Map[Studied.Kernel];
  KernelReport Kernel;
  Kernel.Name = Definition->getNameAsString();
  Kernel.Where = Context.Unit.locate(Definition->getLocation());
  Kernel.State = !Studied.Gap               ? Status::Analyzed
                 : Studied.Launches.empty() ? Status::Failed
                                            : Status::Partial;
  Kernel.Reason = Studied.Gap ? Seen.describe(*Studied.Gap) : "";
  Kernel.IsLaunched = !Studied.Launches.empty() && Studied.Launches.front().main().Start.Site;
  Kernel.Slowdown = Context.slowdownOf(Studied);
  if (const Resources *Used = Context.Compiled.find(Definition))
    Kernel.Compiled = *Used;
  if (ListsAccesses)
    for (const study::LaunchStudy &Launched : Studied.Launches)
      Kernel.Launches.push_back(listAccesses(Context, Launched.main()));
  return Kernel;
}

LaunchSiteReport reportLaunch(const RuleContext &Context, const exec::Launch &Start) {
  LaunchSiteReport Site{Context.Unit.locate(Context.Map.rangeOf(Start.Site)),
                        {},
                        probeLaunch(Context.Unit, Context.Map, Start)};
  if (Start.Kernel)
    Site.Kernels.push_back(Context.Map[Start.Kernel]->getNameAsString());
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
  const bool HasTriedAll = checkFixes(Seen, File, Options, Shared);
  const TranslationUnit &Unit = *Seen.Unit;
  const study::Study &Studied = Seen.Studied;
  const std::vector<std::string> Gaps = Seen.gaps();

  Report Result;
  Result.Findings = std::move(Seen.Context->Findings);
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    Result.Kernels.push_back(reportKernel(Seen, Kernel, Options.ListsAccesses));
  const ParseLog &Log = Unit.log();
  Result.Files.push_back({displayPath(File),
                          Gaps.empty() ? Status::Analyzed : Status::Partial,
                          Gaps.empty() ? "" : Gaps.front(),
                          {Log.MissingHeaders.begin(), Log.MissingHeaders.end()}});
  Result.Files.back().Included.assign(Log.Included.begin(), Log.Included.end());
  Result.Files.back().IncludeDirs = Unit.foundIncludeDirs();
  Result.Files.back().HasUntriedFixes = !HasTriedAll;
  Result.Files.back().HasToolkit = !Options.Parsing.Cuda.isBuiltIn();
  for (const clang::SourceRange Range : Log.Preprocessed.Skipped)
    Result.Files.back().Skipped.push_back(Unit.locate(clang::CharSourceRange::getCharRange(Range)));
  Result.Files.back().Omissions = Seen.unchecked(Options.Rules);
  Result.Files.back().Unused = Seen.Found.Unused;
  if (Seen.Linked)
    Result.Files.back().Wanted = Seen.Linked->Wanted;
  if (Options.ListsIr)
    Result.Files.back().Ir = ir::serialize(Seen.Module->exportProject(Seen.Found.Functions));
  if (Options.ListsLaunches)
    for (const study::LaunchFact &Fact : Studied.Launches)
      Result.LaunchSites.push_back(reportLaunch(*Seen.Context, Fact.Start));
  if (Options.ListsTimes)
    Result.Estimates = estimateLaunches(*Seen.Context, /*OnlyFirst=*/Options.ListsAccesses);
  // The worker ends with this file, which frees the AST far sooner than its destructors would.
  llvm::BuryPointer(std::move(*Examined));
  return Result;
}

} // namespace cudalint
