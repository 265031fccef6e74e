#include "cli/Lint.h"

#include "analyzer/driver/Fixing.h"
#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/output/CodeHosts.h"
#include "analyzer/output/Concise.h"
#include "analyzer/output/Diff.h"
#include "analyzer/output/Estimates.h"
#include "analyzer/output/Html.h"
#include "analyzer/output/Json.h"
#include "analyzer/output/Terminal.h"
#include "analyzer/output/Text.h"
#include "analyzer/triage/Baseline.h"

#include <llvm/Support/MemoryBuffer.h>

namespace cudalint {
namespace {

/// Gives the report of what is on disk afterwards.
llvm::Expected<Report> fix(const Command &Request, llvm::raw_ostream &Out) {
  auto Fixed = fixPaths(Request.Paths, Request.Run, Request.AllowsUnsafe);
  if (!Fixed)
    return Fixed.takeError();
  if (Request.PrintsDiff)
    for (const auto &[Path, Text] : Fixed->After)
      writeDiff(displayPath(Path), Fixed->Before.at(Path), Text, Out);
  else if (llvm::Error Error = saveRevision(*Fixed))
    return Error;
  Out.flush();
  for (const std::string &Line : Fixed->Applied)
    llvm::errs() << (Request.PrintsDiff ? "would fix " : "fixed ") << printable(Line) << '\n';
  if (!Request.AllowsUnsafe && llvm::any_of(Fixed->First.Findings, [](const Finding &F) {
        return !F.Fixes.empty() && !F.Fixes.front().isSafe();
      }))
    llvm::errs() << "cuda-lint: --unsafe-fixes would fix more\n";
  if (Request.PrintsDiff)
    for (const FileReport &File : Fixed->First.Files)
      if (File.State != Status::Analyzed)
        llvm::errs() << printable(File.Path + ": " + nameOf(File.State) + ": " + File.Reason)
                     << '\n';
  if (Request.PrintsDiff || Fixed->After.empty())
    return std::move(Fixed->First);
  return lintPaths(Request.Paths, Request.Run);
}

llvm::Error takeStandardInput(Command &Request) {
  const auto Dash = llvm::find(Request.Paths, "-");
  if (Dash == Request.Paths.end())
    return llvm::Error::success();
  const auto Input = llvm::MemoryBuffer::getSTDIN();
  if (!Input)
    return llvm::createStringError("cannot read standard input: " + Input.getError().message());
  *Dash = Request.InputName;
  Request.Run.Parsing.Texts[canonicalPath(*Dash)] = (*Input)->getBuffer();
  return llvm::Error::success();
}

llvm::Expected<Measurements> readMeasurements(const std::string &Path) {
  if (Path.empty())
    return Measurements();
  auto Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  auto Measured = Measurements::parse(*Text);
  if (!Measured)
    return llvm::createStringError("cannot use '" + Path +
                                   "': " + llvm::toString(Measured.takeError()));
  return Measured;
}

void write(const Command &Request, const Report &Whole, const Measurements &Measured,
           llvm::raw_ostream &Out) {
  const auto TextOf = [&](const std::string &File) {
    return llvm::expectedToOptional(readSource(canonicalPath(File), Request.Run.Parsing.Texts))
        .value_or("");
  };
  switch (Request.Output) {
  case Command::Format::Text:
    if (Request.Run.Estimates)
      return writeEstimates(Whole, Out);
    if (Request.Run.ListsIr)
      return writeIr(Whole, Out);
    return (Request.What == Command::Action::Inspect ? writeInspection : writeText)(
        Whole, Request.ShowsUnchecked, Out);
  case Command::Format::Json:
    if (const Preferences &Wanted = Request.Run.Wanted; Request.Run.Estimates)
      return writeEstimatesJson(
          Whole,
          Wanted.Gpu.value_or(gpu::usualCard(Wanted.Flags.Arch.value_or(gpu::Architecture()))).Name,
          Out);
    return writeJson(Whole, Out);
  case Command::Format::Concise:
    writeConcise(Whole, Request.ShowsUnchecked, Out);
    Out.flush();
    llvm::errs() << summarize(Whole) << '\n';
    return;
  case Command::Format::Sarif:
    return writeSarif(Whole, llvm::to_vector_of<RuleInfo>(Request.Run.Rules), repositoryPath, Out);
  case Command::Format::GitHub:
    return writeGitHub(Whole, repositoryPath, Out);
  case Command::Format::GitLab:
    return writeGitLab(Whole, repositoryPath, Out);
  case Command::Format::Html:
    if (!Measured.isEmpty() && llvm::all_of(Whole.Findings, [&](const Finding &F) {
          return Measured.describe(F).empty();
        }))
      warn("nothing in '" + Request.MeasuredFile +
           "' is about these findings; has the source changed?");
    return writeHtml(Whole, Measured, TextOf, Out);
  }
}

} // namespace

ExitCode lint(Command Request, llvm::raw_ostream &Out) {
  if (llvm::Error Error = takeStandardInput(Request))
    return fail(std::move(Error));
  auto Measured = readMeasurements(Request.MeasuredFile);
  if (!Measured)
    return fail(Measured.takeError());
  auto Whole = Request.Fixes || Request.PrintsDiff ? fix(Request, Out)
                                                   : lintPaths(Request.Paths, Request.Run);
  if (!Whole)
    return fail(Whole.takeError());
  llvm::for_each(Whole->Warnings, warn);
  if (Request.Run.Estimates && !Whole->Estimates.empty() &&
      Whole->Estimates.front().Position == 0 && !isPython(Whole->Estimates.front().Where.File))
    warn("no 'main' comes to a launch with these arguments, so each launch stands for itself");
  if (!Request.NewBaseline.empty()) {
    if (llvm::Error Error = writeBaseline(Request.NewBaseline, *Whole))
      return fail(std::move(Error));
    Whole->Baselined = std::exchange(Whole->Findings, {}).size();
  }
  if (!Request.PrintsDiff)
    write(Request, *Whole, *Measured, Out);

  const auto IsPartlyLinted = [](const FileReport &File) {
    return File.State == Status::Partial && !File.IsPassedOver;
  };
  if (Whole->countFiles(Status::Failed) > 0 ||
      (Request.FailsOnPartial && llvm::any_of(Whole->Files, IsPartlyLinted)))
    return ExitCode::Failure;
  return Request.What == Command::Action::Lint &&
                 Whole->count(Severity::Warning) + Whole->count(Severity::Error) > 0
             ? ExitCode::Findings
             : ExitCode::Clean;
}

} // namespace cudalint
