#include "analyzer/frontend/ProjectHeaders.h"

#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"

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
