#include "analyzer/fix/HeaderFixes.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

struct Offer {
  Fix Merged;
  std::set<const Report *> From;
};

struct EditedFile {
  std::size_t Readers = 0;
  std::string Doubt;
};

} // namespace

void reconcileFixes(llvm::ArrayRef<std::string> Files, std::vector<Report> &Results,
                    ProjectHeaders &Project) {
  std::map<std::string, std::size_t> Readers;
  std::map<std::vector<Edit>, Offer> Offers;
  for (const Report &Result : Results) {
    for (const std::string &Header : Result.Files.front().Included)
      ++Readers[Header];
    for (const Finding &F : Result.Findings)
      for (const Fix &Change : F.Fixes) {
        Offer &Same = Offers[Change.Edits];
        Same.Merged.merge(Change);
        Same.From.insert(&Result);
      }
  }

  std::map<std::string, EditedFile> Edited;
  const auto FileOf = [&](const Edit &Part) -> const EditedFile & {
    const auto [Entry, IsNew] = Edited.try_emplace(Part.Where.File);
    if (!IsNew)
      return Entry->second;
    const std::string Path = canonicalPath(Part.Where.File);
    Entry->second.Readers = Readers[Path];
    if (Readers[Path] > 0 || !Path.ends_with(".cu"))
      for (const std::string &Includer : Project.findIncluders(Path))
        if (Entry->second.Doubt.empty() && !llvm::is_contained(Files, Includer))
          Entry->second.Doubt = "'" + displayPath(Includer) + "' includes '" + Part.Where.File +
                                "' too, and was not linted";
    return Entry->second;
  };
  for (Report &Result : Results)
    for (Finding &F : Result.Findings) {
      llvm::erase_if(F.Fixes, [&](const Fix &Change) {
        const std::size_t Agreed = Offers[Change.Edits].From.size();
        return llvm::any_of(Change.Edits,
                            [&](const Edit &Part) { return Agreed < FileOf(Part).Readers; });
      });
      for (Fix &Change : F.Fixes) {
        Change.merge(Offers[Change.Edits].Merged);
        for (const Edit &Part : Change.Edits)
          if (!FileOf(Part).Doubt.empty())
            Change.doubt(FileOf(Part).Doubt);
      }
      std::ranges::stable_partition(F.Fixes, &Fix::isSafe);
    }
}

} // namespace cudalint
