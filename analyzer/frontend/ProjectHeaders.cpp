#include "analyzer/frontend/ProjectHeaders.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <tuple>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

/// Bounds the walk when the working directory is a home folder or the like.
constexpr unsigned MaxProjectFiles = 500'000;

/// The enclosing git checkout; else the working directory, if it holds the source; else the
/// source's own folder.
std::string projectRoot(llvm::StringRef Source) {
  if (const auto Checkout = checkoutOf(Source))
    return *Checkout;
  const std::string Here = canonicalPath(".");
  return Here != "/" && isUnder(Source, Here) ? Here : path::parent_path(Source).str();
}

} // namespace

std::vector<std::string> includedNames(llvm::StringRef Bytes) {
  std::vector<std::string> Names;
  const SourceText Text(Bytes);
  for (llvm::StringRef Line : Text.lines())
    if (Line = Line.ltrim(); Line.consume_front("#"))
      if (Line = Line.ltrim(); Line.consume_front("include"))
        Names.push_back(withSlashes(
            Line.ltrim(" \t<\"").take_until([](char C) { return C == '>' || C == '"'; })));
  return Names;
}

ProjectHeaders::Project &ProjectHeaders::projectOf(llvm::StringRef Source) {
  const auto Inserted = ByRoot.try_emplace(projectRoot(Source));
  Project &Found = Inserted.first->second;
  if (Inserted.second) {
    unsigned Count = 0;
    walkTree(
        Inserted.first->first, [](llvm::StringRef) { return true; },
        [&](llvm::StringRef File) {
          Found.Files[path::filename(File).lower()].push_back(File.str());
          if (File.ends_with(".cu") || File.ends_with(".cuh"))
            Found.CudaFiles.push_back(File.str());
          return ++Count < MaxProjectFiles;
        });
  }
  return Found;
}

void ProjectHeaders::readIncludes(Project &Within) {
  // Only what a `.cu` file leads to is read, so a tree's other code costs nothing.
  std::vector<std::pair<std::string, std::string>> Work;
  for (const auto &Entry : Within.Files)
    if (Entry.getKey().ends_with(".cu"))
      for (const std::string &File : Entry.getValue())
        Work.emplace_back(File, File);
  llvm::sort(Work);
  Within.Includers.emplace();
  while (!Work.empty()) {
    const auto [File, Unit] = std::move(Work.back());
    Work.pop_back();
    for (const std::string &Name :
         includedNames(llvm::expectedToOptional(readBytes(File)).value_or(""))) {
      const std::string Beside = (path::parent_path(File) + "/" + Name).str();
      const auto Header = isFile(Beside) ? Beside : find(Within, Name, Unit);
      if (!Header)
        continue;
      const auto [Entry, IsNew] = Within.Includers->try_emplace(canonicalPath(*Header));
      Entry->second.push_back(File);
      if (IsNew && !Entry->first.ends_with(".cu"))
        Work.emplace_back(Entry->first, Unit);
    }
  }
}

std::vector<std::string> ProjectHeaders::findIncluders(const std::string &Header) {
  Project &Within = projectOf(Header);
  if (!Within.Includers)
    readIncludes(Within);
  llvm::SetVector<llvm::StringRef> Reached;
  Reached.insert(Header);
  for (std::size_t Next = 0; Next < Reached.size(); ++Next)
    if (const auto Entry = Within.Includers->find(Reached[Next].str());
        Entry != Within.Includers->end())
      Reached.insert_range(Entry->second);
  std::vector<std::string> Units;
  for (const llvm::StringRef File : llvm::drop_begin(Reached))
    if (File.ends_with(".cu"))
      Units.push_back(canonicalPath(File));
  std::ranges::sort(Units, {}, [&](llvm::StringRef File) {
    return std::pair(~sharedLength(File, Header), File);
  });
  return Units;
}

std::optional<std::string> ProjectHeaders::find(const Project &Within, llvm::StringRef Written,
                                                llvm::StringRef Source) {
  const std::string Slashed = withSlashes(Written);
  llvm::StringRef Name = Slashed;
  while (Name.consume_front("../") || Name.consume_front("./")) {
  }
  const auto Candidates = Within.Files.find(path::filename(Name).lower());
  if (Candidates == Within.Files.end())
    return std::nullopt;

  llvm::SmallString<128> Suffix("/");
  Suffix += Name;
  path::remove_dots(Suffix);
  const auto Distance = [&](llvm::StringRef File) {
    // Among equals, `solver-gpu/` goes with `solver-cpu/` rather than with `another/`.
    return std::tuple(!File.ends_with(Suffix), Source.count('/') - sharedDepth(File, Source),
                      File.count('/'), Source.size() - sharedLength(File, Source), File);
  };
  std::optional<std::string> Nearest;
  for (const llvm::StringRef File : Candidates->second)
    if (File.ends_with_insensitive(Suffix) && File != Source &&
        (!Nearest || Distance(File) < Distance(*Nearest)))
      Nearest = File;
  return Nearest;
}

} // namespace cudalint
