// Hands the table of rules to the command line, and the request to its command.

#include "analyzer/io/AtomicWriter.h"
#include "analyzer/lsp/Server.h"
#include "cli/Init.h"
#include "cli/Lint.h"
#include "cli/Verify.h"
#include "rules/Rules.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Process.h>

namespace cudalint {
namespace {

constexpr unsigned RuleColumnWidth = 27;

void showProgress(std::size_t Done, std::size_t Total) {
  llvm::errs() << "\r\033[K";
  if (Done < Total)
    llvm::errs() << "cuda-lint: " << Done << " of " << Total << " files";
}

Command withProgress(Command Request) {
  if (llvm::errs().is_displayed() && llvm::sys::Process::GetEnv("TERM") != "dumb")
    Request.Run.OnProgress = showProgress;
  return Request;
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
      Out << llvm::left_justify(Next.Name, RuleColumnWidth) << Next.Summary
          << (Next.IsOptIn ? " (opt-in)\n" : "\n");
  else if (Request.What == Command::Action::Serve)
    Code = lsp::serve(Request.Run) ? ExitCode::Clean : ExitCode::Findings;
  else if (Request.What == Command::Action::Verify)
    Code = verify(Request);
  else if (Request.What == Command::Action::Init)
    Code = init(withProgress(Request), Out);
  else
    Code = lint(withProgress(Request), Out);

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
  reportOversizeWrites();
  const auto Parsed = parseCommandLine(Count, Arguments, allRules());
  const Command *Request = std::get_if<Command>(&Parsed);
  return static_cast<int>(Request ? perform(*Request) : *std::get_if<ExitCode>(&Parsed));
}
