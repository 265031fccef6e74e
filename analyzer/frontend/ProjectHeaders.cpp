#include "analyzer/frontend/ProjectHeaders.h"

#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include <tuple>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

/// Bounds the walk when the working directory is a home folder or the like.
constexpr unsigned MaxProjectFiles = 500'000;

/// Bounds the search for a file that includes a header.
constexpr unsigned MaxSearchedFiles = 2000;

/// The file names, without their folders, that stand in `#include` lines.
llvm::StringSet<> includedNames(const std::string &File) {
  llvm::StringSet<> Names;
  const std::string Text = llvm::expectedToOptional(readTextFile(File)).value_or("");
  for (llvm::StringRef Line : llvm::split(Text, '\n'))
    if (Line = Line.ltrim(" \t\xEF\xBB\xBF"); Line.consume_front("#"))
      if (Line = Line.ltrim(); Line.consume_front("include"))
        Names.insert(path::filename(
            Line.ltrim(" \t<\"").take_until([](char C) { return C == '>' || C == '"'; })));
  return Names;
}

/// The enclosing git checkout; else the working directory, if it holds the source; else the
/// source's own folder.
std::string projectRoot(llvm::StringRef Source) {
  if (const auto Checkout = checkoutOf(Source))
    return *Checkout;
  const std::string Here = canonicalPath(".");
  return Here != "/" && isUnder(Source, Here) ? Here : path::parent_path(Source).str();
}

} // namespace

const ProjectHeaders::PathsByFileName &ProjectHeaders::indexFor(llvm::StringRef Source) {
  const auto Inserted = ByRoot.try_emplace(projectRoot(Source));
  PathsByFileName &Index = Inserted.first->second;
  if (Inserted.second) {
    unsigned Count = 0;
    walkTree(
        Inserted.first->first, [](llvm::StringRef) { return true; },
        [&](llvm::StringRef File) {
          Index[path::filename(File)].push_back(File.str());
          return ++Count < MaxProjectFiles;
        });
  }
  return Index;
}

std::optional<std::string>
ProjectHeaders::findIncluder(const std::string &Header,
                             llvm::function_ref<bool(llvm::StringRef)> IsExcluded) {
  std::vector<std::string> Nearby;
  for (const auto &Entry : indexFor(Header))
    if (llvm::is_contained({".cu", ".cuh", ".h", ".hpp"}, path::extension(Entry.getKey())))
      llvm::append_range(Nearby, Entry.getValue());
  std::ranges::sort(Nearby, {}, [&](llvm::StringRef File) {
    return std::pair(~sharedLength(File, Header), File);
  });
  Nearby.resize(std::min<std::size_t>(Nearby.size(), MaxSearchedFiles));

  std::map<std::string, llvm::StringSet<>> Includes;
  std::vector<std::string> Wanted = {Header};
  for (std::size_t Next = 0; Next < Wanted.size(); ++Next)
    for (const std::string &File : Nearby) {
      const auto [Entry, IsNew] = Includes.try_emplace(File);
      if (IsNew)
        Entry->second = includedNames(File);
      const llvm::StringRef Name = path::filename(Wanted[Next]);
      if (!Entry->second.contains(Name) || llvm::is_contained(Wanted, File) ||
          find(Name, File) != Wanted[Next])
        continue;
      if (!File.ends_with(".cu"))
        Wanted.push_back(File);
      else if (!IsExcluded(File))
        return canonicalPath(File);
    }
  return std::nullopt;
}

std::optional<std::string> ProjectHeaders::find(llvm::StringRef Name, llvm::StringRef Source) {
  while (Name.consume_front("../") || Name.consume_front("./")) {
  }
  const PathsByFileName &Index = indexFor(Source);
  const auto Candidates = Index.find(path::filename(Name));
  if (Candidates == Index.end())
    return std::nullopt;

  const std::string Suffix = "/" + Name.str();
  const auto Distance = [&](llvm::StringRef File) {
    // Among equals, `solver-gpu/` goes with `solver-cpu/` rather than with `another/`.
    return std::tuple(Source.count('/') - sharedDepth(File, Source), File.count('/'),
                      Source.size() - sharedLength(File, Source), File);
  };
  std::optional<std::string> Nearest;
  for (const std::string &File : Candidates->second)
    if (File.ends_with(Suffix) && File != Source &&
        (!Nearest || Distance(File) < Distance(*Nearest)))
      Nearest = File;
  return Nearest;
}

} // namespace cudalint
