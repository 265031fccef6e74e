// One file, parsed, studied and judged by the rules, while its AST is alive.
#pragma once

#include "analyzer/lint/Linking.h"
#include "analyzer/lint/LintOptions.h"
#include "analyzer/lint/RuleContext.h"
#include "analyzer/lower/Omissions.h"

namespace cudalint {

struct Examination {
  /// Fails only if there is no AST at all.
  static llvm::Expected<std::unique_ptr<Examination>>
  run(const std::string &File, const LintOptions &Options, Workspace &Shared);

  /// Why the file was only partly analyzed.
  std::vector<std::string> gaps() const;
  /// "file.cu:12: reason".
  std::string describe(const ir::Gap &Missing) const;
  std::vector<Unchecked> unchecked(llvm::ArrayRef<Rule> Rules) const;

  std::unique_ptr<TranslationUnit> Unit;
  std::optional<lower::Ast> Code;
  std::optional<lower::Lowering> Module;
  std::optional<exec::Program> World;
  lower::Inventory Found;
  std::optional<Linking> Linked;
  std::vector<lower::Omission> Omitted;
  study::Study Studied;
  KernelResources Compiled;
  std::string CompilerFailure;
  std::optional<RuleContext> Context;
};

} // namespace cudalint
