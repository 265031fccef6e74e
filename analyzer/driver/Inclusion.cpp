#include "analyzer/driver/Inclusion.h"

#include <llvm/ADT/STLExtras.h>

#include <set>

namespace cudalint {
namespace {

/// For each file, another of \p Files that includes it, if there is one. Of two that include each
/// other, the first counts as the outer.
std::vector<std::optional<std::size_t>> findIncluders(llvm::ArrayRef<std::string> Files,
                                                      llvm::ArrayRef<Report> Results) {
  std::vector<std::optional<std::size_t>> Includers(Files.size());
  for (const auto [Outer, Result] : llvm::enumerate(Results))
    for (const std::string &Path : Result.Files.front().Included) {
      const std::size_t Inner = llvm::lower_bound(Files, Path) - Files.begin();
      if (Inner < Files.size() && Files[Inner] == Path && Inner != Outer && !Includers[Inner] &&
          (Outer < Inner ||
           !llvm::is_contained(Results[Inner].Files.front().Included, Files[Outer])))
        Includers[Inner] = Outer;
    }
  return Includers;
}

/// Where only \p Outer launches a kernel, what \p Inner finds in it rests on a guessed launch, for
/// a build that may not exist.
Report beside(Report Inner, const Report &Outer) {
  std::set<Location> Guessed;
  for (const KernelReport &Kernel : Outer.Kernels)
    if (Kernel.IsLaunched)
      Guessed.insert(Kernel.Where);
  for (const KernelReport &Kernel : Inner.Kernels)
    if (Kernel.IsLaunched)
      Guessed.erase(Kernel.Where);
  const auto IsGuessed = [&](const auto &Placed) { return Guessed.contains(Placed.Where); };
  llvm::erase_if(Inner.Kernels, IsGuessed);
  for (Finding &F : Inner.Findings)
    if (llvm::any_of(F.Related, IsGuessed)) {
      F.Level = Severity::Note;
      F.Assumptions.emplace_back("the file is also built on its own");
      F.Fixes.clear();
    }
  return Inner;
}

} // namespace

void appendUnits(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results, Report &Whole) {
  const auto Includers = findIncluders(Files, Results);
  for (const auto [Index, Result] : llvm::enumerate(Results)) {
    std::size_t Outer = Index;
    for (std::size_t Hops = 0; Includers[Outer] && Hops < Files.size(); ++Hops)
      Outer = *Includers[Outer];
    if (Outer == Index) {
      Whole.append(Result);
    } else if (Result.Files.front().State == Status::Analyzed) {
      Whole.append(beside(Result, Results[Outer]));
    } else {
      Whole.Files.push_back(Results[Outer].Files.front().standingFor(Result.Files.front().Path));
    }
  }
}

void appendHeaders(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                   Report &Whole) {
  for (const auto [Includer, Result] : llvm::zip_equal(findIncluders(Files, Results), Results))
    if (!Includer)
      Whole.append(Result);
}

} // namespace cudalint
