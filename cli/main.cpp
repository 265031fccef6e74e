// Hands the table of rules to the driver, and its report to a writer.

#include "analyzer/driver/Fixing.h"
#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/output/Diff.h"
#include "analyzer/output/Json.h"
#include "analyzer/output/Terminal.h"
#include "analyzer/output/Text.h"
#include "cli/CommandLine.h"
#include "cli/Verify.h"
#include "rules/Rules.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Process.h>

namespace cudalint {
namespace {

constexpr unsigned RuleColumnWidth = 20;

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

void showProgress(std::size_t Done, std::size_t Total) {
  llvm::errs() << "\r\033[K";
  if (Done < Total)
    llvm::errs() << "cuda-lint: " << Done << " of " << Total << " files";
}

ExitCode lint(Command Request, llvm::raw_ostream &Out) {
  if (llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb")
    Request.Run.OnProgress = showProgress;
  auto Whole = Request.Fixes || Request.PrintsDiff ? fix(Request, Out)
                                                   : lintPaths(Request.Paths, Request.Run);
  if (!Whole)
    return fail(Whole.takeError());
  llvm::for_each(Whole->Warnings, warn);
  const bool Inspects = Request.What == Command::Action::Inspect;
  if (Request.Output == Command::Format::Json)
    writeJson(*Whole, Out);
  else if (!Request.PrintsDiff)
    (Inspects ? writeInspection : writeText)(*Whole, Out);

  if (Whole->countFiles(Status::Failed) > 0 ||
      (Request.FailsOnPartial && Whole->countFiles(Status::Partial) > 0))
    return ExitCode::Failure;
  return !Inspects && Whole->count(Severity::Warning) + Whole->count(Severity::Error) > 0
             ? ExitCode::Findings
             : ExitCode::Clean;
}

ExitCode perform(const Command &Request) {
  llvm::raw_fd_ostream &Out = llvm::outs();
  const bool IsColorWanted =
      Out.has_colors() && llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  Out.enable_colors(Request.Coloring == Command::Color::Auto
                        ? IsColorWanted
                        : Request.Coloring == Command::Color::Always);

  ExitCode Code = ExitCode::Clean;
  if (Request.What == Command::Action::Explain)
    Out << Request.Run.Rules.front().Page;
  else if (Request.What == Command::Action::ListRules)
    for (const Rule &Next : Request.Run.Rules)
      Out << llvm::left_justify(Next.Name, RuleColumnWidth) << Next.Summary << '\n';
  else
    Code = Request.What == Command::Action::Verify ? verify(Request) : lint(Request, Out);

  Out.flush();
  if (const std::error_code Error = Out.error()) {
    Out.clear_error();
    return fail(llvm::createStringError("cannot write the output: " + Error.message()));
  }
  return Code;
}

} // namespace
} // namespace cudalint

int main(int Count, char **Arguments) {
  using namespace cudalint;
  const auto Parsed = parseCommandLine(Count, Arguments, allRules());
  const Command *Request = std::get_if<Command>(&Parsed);
  return static_cast<int>(Request ? perform(*Request) : *std::get_if<ExitCode>(&Parsed));
}
