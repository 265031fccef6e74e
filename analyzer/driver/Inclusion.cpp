#include "analyzer/driver/Inclusion.h"

#include "analyzer/frontend/Discovery.h"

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

void appendUnits(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results, Report &Whole) {
  const auto Includers = findIncluders(Files, Results);
  for (const auto [Index, Result] : llvm::enumerate(Results)) {
    std::size_t Outer = Index;
    for (std::size_t Hops = 0; Includers[Outer] && Hops < Files.size(); ++Hops)
      Outer = *Includers[Outer];
    if (Outer == Index) {
      Whole.append(Result);
    } else if (Result.Files.front().State == Status::Analyzed || isPython(Files[Index])) {
      Whole.append(beside(Result, Results[Outer]));
    } else {
      Whole.Files.push_back(Results[Outer].Files.front().standingFor(Result.Files.front().Path));
    }
  }
}

/// Adds to \p All the files that may report something in one of them, and theirs in turn.
void addPartners(std::map<std::string, Report> &All, Workspace &Shared,
                 llvm::function_ref<std::vector<Report>(llvm::ArrayRef<std::string>)> Lint) {
  const auto Keys = llvm::make_first_range(All);
  std::vector<std::string> Asking(Keys.begin(), Keys.end());
  for (bool IsFirst = true; !Asking.empty(); IsFirst = false) {
    std::set<std::string> New;
    for (const std::string &File : Asking)
      for (const auto &[Wanted, Name] : All[File].Files.front().Wanted)
        // Further on, only a chain of calls leads back.
        if (IsFirst || Wanted == Relation::Calls)
          for (std::string &Partner : Shared.Names.find(Shared.Headers, Wanted, Name, File))
            if (!All.contains(Partner) && !Shared.Excludes(Partner))
              New.insert(std::move(Partner));
    Asking.assign(New.begin(), New.end());
    std::vector<Report> Results = Lint(Asking);
    for (const auto [File, Result] : llvm::zip_equal(Asking, Results))
      All[File] = std::move(Result);
  }
}

} // namespace

void appendWithPartners(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                        Workspace &Shared,
                        llvm::function_ref<std::vector<Report>(llvm::ArrayRef<std::string>)> Lint,
                        Report &Whole) {
  std::map<std::string, Report> All;
  std::set<std::string> Named;
  for (const FileReport &File : Whole.Files)
    Named.insert(File.Path);
  for (const auto [File, Result] : llvm::zip_equal(Files, Results)) {
    All[File] = Result;
    Named.insert(Result.Files.front().Path);
  }
  const auto Asks = [](const Report &Result) { return !Result.Files.front().Wanted.empty(); };
  if (llvm::any_of(Results, Asks) &&
      llvm::any_of(Shared.Headers.cudaFilesAround(Files.front()), [&](const std::string &File) {
        return File.ends_with(".cu") && !All.contains(File);
      }))
    addPartners(All, Shared, Lint);
  std::vector<std::string> Paths;
  std::vector<Report> Reports;
  const auto IsElsewhere = [&](const auto &Placed) { return !Named.contains(Placed.Where.File); };
  for (auto &[File, Result] : All) {
    if (!Named.contains(Result.Files.front().Path)) {
      llvm::erase_if(Result.Findings, IsElsewhere);
      llvm::erase_if(Result.Kernels, IsElsewhere);
      Result.LaunchSites.clear();
    }
    Paths.push_back(File);
    Reports.push_back(std::move(Result));
  }
  appendUnits(Paths, Reports, Whole);
  llvm::erase_if(Whole.Files, [&](const FileReport &File) { return !Named.contains(File.Path); });
}

void appendHeaders(llvm::ArrayRef<std::string> Files, llvm::ArrayRef<Report> Results,
                   Report &Whole) {
  for (const auto [Includer, Result] : llvm::zip_equal(findIncluders(Files, Results), Results))
    if (!Includer)
      Whole.append(Result);
}

} // namespace cudalint
