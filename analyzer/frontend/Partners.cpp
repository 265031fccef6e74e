#include "analyzer/frontend/Partners.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/KernelScan.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

/// Each is a parse.
constexpr unsigned MaxPartners = 4;

} // namespace

const std::string &Partners::textOf(const std::string &File) {
  const auto [Entry, IsNew] = Texts.try_emplace(File);
  if (IsNew)
    Entry->second = llvm::expectedToOptional(readTextFile(File)).value_or("");
  return Entry->second;
}

bool Partners::includes(const std::string &File, llvm::StringRef Source) {
  const llvm::StringRef Name = llvm::sys::path::filename(Source);
  return llvm::StringRef(textOf(File)).contains(Name) &&
         llvm::any_of(includedNames(textOf(File)), [&](llvm::StringRef Written) {
           return llvm::sys::path::filename(Written) == Name;
         });
}

const Partners::Rings &Partners::ringsAround(ProjectHeaders &Files, const std::string &Source) {
  if (Last.first != Source) {
    Last = {Source, {}};
    for (const std::string &File : Files.cudaFilesAround(Source))
      if (File != Source)
        Last.second[sharedDepth(File, Source)].push_back(File);
  }
  return Last.second;
}

std::vector<std::string> Partners::find(ProjectHeaders &Files, Relation Wanted,
                                        llvm::StringRef Name, const std::string &Source) {
  std::vector<std::string> Found;
  for (const auto &[Depth, Ring] : ringsAround(Files, Source)) {
    std::map<Relation, std::vector<std::string>> Related;
    for (const std::string &File : Ring) {
      const NameUse Use = scanForName(textOf(File), Name);
      if (Use.IsDefined)
        Related[Relation::Defines].push_back(File);
      else if (Use.IsUsed && includes(File, Source))
        Related[Relation::Includes].push_back(File);
      else if (Use.IsUsed)
        Related[Wanted == Relation::Calls ? Wanted : Relation::Launches].push_back(File);
    }
    for (const std::string &File : Related[Wanted]) {
      // A user goes with the definition that is nearest to it.
      if (Wanted != Relation::Defines &&
          llvm::any_of(Related[Relation::Defines],
                       [&](const std::string &Rival) { return sharedDepth(File, Rival) > Depth; }))
        continue;
      if (File.ends_with(".cu"))
        Found.push_back(File);
      else if (Wanted != Relation::Includes)
        llvm::append_range(Found, llvm::ArrayRef(Files.findIncluders(File)).take_front());
    }
    llvm::erase(Found, Source);
    if (!Found.empty() || !Related[Relation::Includes].empty())
      break;
  }
  std::ranges::sort(Found, {}, [&](llvm::StringRef File) {
    return std::pair(~sharedLength(File, Source), File);
  });
  Found.erase(llvm::unique(Found), Found.end());
  Found.resize(std::min<std::size_t>(Found.size(), MaxPartners));
  return Found;
}

} // namespace cudalint
