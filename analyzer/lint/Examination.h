// One file, parsed, studied and judged by the rules, while its AST is alive.
#pragma once

#include "analyzer/lint/LintOptions.h"
#include "analyzer/lint/RuleContext.h"

namespace cudalint {

struct Examination {
  /// Fails only if there is no AST at all.
  static llvm::Expected<std::unique_ptr<Examination>>
  run(const std::string &File, const LintOptions &Options, Workspace &Shared);

  /// Why the file was only partly analyzed.
  std::vector<std::string> gaps() const;

  std::unique_ptr<TranslationUnit> Unit;
  std::optional<warp::Program> Code;
  warp::Study Studied;
  KernelResources Compiled;
  std::string CompilerFailure;
  std::optional<RuleContext> Context;
};

} // namespace cudalint
