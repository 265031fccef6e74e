#include "analyzer/lint/Examination.h"

namespace cudalint {

llvm::Expected<std::unique_ptr<Examination>>
Examination::run(const std::string &File, const LintOptions &Options, Workspace &Shared) {
  auto Seen = std::make_unique<Examination>();
  if (llvm::Error Error =
          TranslationUnit::parse(File, Options.Parsing, Shared).moveInto(Seen->Unit))
    return Error;
  lower::Lowering &Module = Seen->Module.emplace(Seen->Code.emplace(*Seen->Unit));
  if (Options.Templates.empty()) {
    Seen->Found = lower::takeInventory(Module, Options.Assumed);
    Seen->Omitted = lower::findOmissions(*Seen->Code, Seen->Found);
    Seen->Linked.emplace(Module, Seen->Found, Options, Shared);
  } else {
    Seen->Found = lower::takeTemplates(Module, Options.Templates, Options.Assumed);
  }
  // A fix is checked by the costs of all accesses.
  observe::Topics Wanted =
      Options.OffersFixes || Options.ListsAccesses ? observe::topic::Traffic : 0;
  for (const Rule &Next : Options.Rules)
    Wanted |= Next.Reads;
  const exec::Invocation Given{Options.Arguments,
                               Options.Gpu.value_or(gpu::usualCard(Options.Parsing.Arch)),
                               Options.Gpu || Options.Estimates};
  Seen->Studied = study::studyFile(Seen->World.emplace(Module, Given), Seen->Found, Wanted,
                                   Options.Estimates ? study::Scope::Run : study::Scope::Code);
  if (!Options.Nvcc.empty() && !Seen->Studied.Kernels.empty())
    if (llvm::Error Error =
            KernelResources::compile(Options.Nvcc, File, Options.Parsing, *Seen->Unit)
                .moveInto(Seen->Compiled))
      Seen->CompilerFailure = llvm::toString(std::move(Error));

  RuleContext &Context = Seen->Context.emplace(
      Module, *Seen->World, Seen->Found, Seen->Studied, Seen->Compiled, Options,
      Seen->Linked ? Seen->Linked->Launchers : std::vector<lower::Ast *>());
  for (const Rule &Next : Options.Rules) {
    Context.RunningRule = &Next;
    if (Next.Check)
      Next.Check(Context);
  }
  Context.weighInstances();
  return Seen;
}

std::string Examination::describe(const ir::Gap &Missing) const {
  return Unit->describe(ParseError{Module->Map.locationOf(Missing.Site), Missing.Reason});
}

std::vector<std::string> Examination::gaps() const {
  std::vector<std::string> Gaps;
  if (const auto &Cause = Unit->log().BrokenOff)
    Gaps.push_back(Unit->describe(*Cause));
  for (const lower::Omission &Next : Omitted)
    if (Next.IsLoss)
      Gaps.push_back(Unit->describe(ParseError{Next.Where, Next.Reason}));
  if (!CompilerFailure.empty())
    Gaps.push_back(CompilerFailure);
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    if (Kernel.Gap)
      Gaps.push_back("kernel '" + Module->Code.Functions[Kernel.Kernel].Name +
                     "': " + describe(*Kernel.Gap));
  return Gaps;
}

std::vector<Unchecked> Examination::unchecked(llvm::ArrayRef<Rule> Rules) const {
  std::vector<Unchecked> All;
  const auto Locate = [&](clang::SourceLocation Where) {
    const clang::SourceManager &Sources = Unit->sources();
    return Unit->locate(Where.isValid() ? Where
                                        : Sources.getLocForStartOfFile(Sources.getMainFileID()));
  };
  const auto Add = [&](const observe::Omission &Next, const std::string &Kernel) {
    Unchecked Entry{Locate(Module->Map.locationOf(Next.Site)), Kernel, {}, Next.Reason};
    for (const Rule &Affected : Rules)
      if (Next.Concerns != observe::topic::All && (Affected.Reads & Next.Concerns) != 0)
        Entry.Rules.emplace_back(Affected.Name);
    if (Next.Concerns == observe::topic::All || !Entry.Rules.empty())
      All.push_back(std::move(Entry));
  };
  if (const auto &Cause = Unit->log().BrokenOff)
    All.push_back({Locate(Cause->Where), "", {}, Cause->Message});
  for (const lower::Omission &Next : Omitted)
    All.push_back({Locate(Next.Where), Next.Kernel, {}, Next.Reason});
  for (const observe::Omission &Next : Studied.Omissions.all())
    Add(Next, "");
  for (const study::KernelStudy &Kernel : Studied.Kernels)
    for (const observe::Omission &Next : Kernel.Omissions.all())
      Add(Next, Module->Code.Functions[Kernel.Kernel].Name);
  // The instances of a template share their text.
  const auto Key = [](const Unchecked &U) {
    return std::tie(U.Where.File, U.Where.Line, U.Kernel, U.Reason);
  };
  std::ranges::stable_sort(All, {}, Key);
  All.erase(std::ranges::unique(All, {}, Key).begin(), All.end());
  return All;
}

} // namespace cudalint
