#include "analyzer/lint/Examination.h"

namespace cudalint {

llvm::Expected<std::unique_ptr<Examination>>
Examination::run(const std::string &File, const LintOptions &Options, Workspace &Shared) {
  auto Seen = std::make_unique<Examination>();
  if (llvm::Error Error =
          TranslationUnit::parse(File, Options.Parsing, Shared).moveInto(Seen->Unit))
    return Error;
  Seen->Studied = warp::studyFile(Seen->Code.emplace(*Seen->Unit));
  if (!Options.Nvcc.empty() && !Seen->Studied.Kernels.empty())
    if (llvm::Error Error =
            KernelResources::compile(Options.Nvcc, File, Options.Parsing, *Seen->Unit)
                .moveInto(Seen->Compiled))
      Seen->CompilerFailure = llvm::toString(std::move(Error));

  RuleContext &Context = Seen->Context.emplace(*Seen->Code, Seen->Studied, Seen->Compiled, Options);
  for (const Rule &Next : Options.Rules) {
    Context.RunningRule = &Next;
    if (Next.Check)
      Next.Check(Context);
  }
  return Seen;
}

std::vector<std::string> Examination::gaps() const {
  std::vector<std::string> Gaps = Studied.Gaps;
  if (const auto &Cause = Unit->log().BrokenOff)
    Gaps.insert(Gaps.begin(), Unit->describe(*Cause));
  if (!CompilerFailure.empty())
    Gaps.push_back(CompilerFailure);
  for (const warp::KernelStudy &Kernel : Studied.Kernels)
    if (!Kernel.Gap.empty())
      Gaps.push_back("kernel '" + Kernel.Kernel->getNameAsString() + "': " + Kernel.Gap);
  return Gaps;
}

} // namespace cudalint
