// Hands the table of rules to the command line, and the request to its command.

#include "analyzer/io/AtomicWriter.h"
#include "analyzer/lsp/Server.h"
#include "cli/Lint.h"
#include "cli/Verify.h"
#include "rules/Rules.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Process.h>

namespace cudalint {
namespace {

constexpr unsigned RuleColumnWidth = 27;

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
  reportOversizeWrites();
  const auto Parsed = parseCommandLine(Count, Arguments, allRules());
  const Command *Request = std::get_if<Command>(&Parsed);
  return static_cast<int>(Request ? perform(*Request) : *std::get_if<ExitCode>(&Parsed));
}
