// Gives each input to every parser that we wrote for text from outside.

#include "analyzer/config/Configuration.h"
#include "analyzer/frontend/Chevrons.h"
#include "analyzer/frontend/CompileDatabase.h"
#include "analyzer/frontend/KernelScan.h"
#include "analyzer/frontend/Makefile.h"
#include "analyzer/frontend/SetupScript.h"
#include "analyzer/ir/HintText.h"
#include "analyzer/lower/Ptx.h"
#include "analyzer/lsp/Channel.h"
#include "analyzer/output/Measurements.h"
#include "analyzer/output/Uri.h"
#include "analyzer/python/Extraction.h"
#include "analyzer/triage/Suppressions.h"
#include "rules/Rules.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer calls it by this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *Bytes, std::size_t Count) {
  using namespace cudalint;
  const std::string Text(Bytes, Bytes + Count);
  const std::vector<Rule> Rules = allRules();
  const auto Read = [&](const std::string &) -> llvm::Expected<std::string> {
    return Text.substr(Text.size() / 2);
  };
  translateCommand(splitCommand(Text), "/absent", Read);
  llvm::consumeError(CompileDatabase::parse(Text, "/absent", Read).takeError());
  if (const auto Parsed =
          llvm::expectedToOptional(Configuration::parse(Text, "/absent/c.yaml", Rules)))
    Parsed->preferencesFor("/absent/a/b.cu");
  for (const char *Path : {"/absent/a.cu", "/absent/a.py", "/absent/a.ipynb"}) {
    readSuppressions(Text, Path, Rules);
    llvm::consumeError(python::Extraction::run(Path, Text, [](const std::string &) {
                         return std::nullopt;
                       }).takeError());
  }
  llvm::consumeError(ir::splitHint(Text).takeError());
  llvm::consumeError(lower::ptx::parse(Text).takeError());
  scanForKernels(Text);
  scanForName(Text, "k");
  closeChevrons(Text);
  Makefile(Text, "/absent", Read).commandFor("a.cu");
  flagsOfSetupScript(Text);
  llvm::consumeError(Measurements::parse(Text).takeError());
  PathPatterns Patterns;
  Patterns.add(Text);
  Patterns.covers("a/b/c.cu");
  pathOfUri(Text);
  lsp::Framer Input;
  Input.feed(Text);
  while (const auto Body = Input.next())
    lsp::parseMessage(*Body);
  return 0;
}
