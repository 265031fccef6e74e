#include "analyzer/python/Project.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

namespace cudalint::python {
namespace {

namespace path = llvm::sys::path;

constexpr std::size_t MaxScripts = 200;
/// How far above a script the top of its package, or the folder that it is run from, may be.
constexpr unsigned MaxFoldersUp = 8;

} // namespace

Project::Project(std::unique_ptr<Script> Linted, FileSource Read) : Read(std::move(Read)) {
  Numbers[Linted->Path] = 0;
  Scripts.push_back(std::move(Linted));
}

std::optional<std::uint16_t> Project::open(llvm::StringRef Path) {
  llvm::SmallString<128> Full(Path);
  path::make_absolute(path::parent_path(Scripts.front()->Path), Full);
  const auto [Entry, IsNew] = Numbers.try_emplace(Full.str().str());
  if (!IsNew || Scripts.size() >= MaxScripts)
    return Entry->second;
  auto Bytes = Read(Entry->first);
  if (!Bytes)
    return std::nullopt;
  const std::string Canonical = canonicalPath(Full);
  if (Canonical != Entry->first)
    return Entry->second = open(Canonical);
  if (auto Made =
          llvm::expectedToOptional(Script::create(Canonical, std::move(*Bytes), Scripts.size()))) {
    Entry->second = Scripts.size();
    Scripts.push_back(std::move(*Made));
  }
  return Entry->second;
}

std::optional<std::uint16_t> Project::findModule(llvm::StringRef Name, std::uint16_t Importer) {
  const auto [Entry, IsNew] = Modules.try_emplace({Name.str(), Importer});
  if (IsNew)
    Entry->second = searchModule(Name, Importer);
  return Entry->second;
}

std::optional<std::uint16_t> Project::searchModule(llvm::StringRef Name, std::uint16_t Importer) {
  std::string Relative = Name.ltrim('.').str();
  const std::size_t Dots = Name.size() - Relative.size();
  std::ranges::replace(Relative, '.', '/');
  llvm::StringRef Folder = path::parent_path(Scripts[Importer]->Path);
  for (std::size_t Up = 1; Up < Dots; ++Up)
    Folder = path::parent_path(Folder);
  for (unsigned Up = 0; Up < MaxFoldersUp && Folder.size() > 1; ++Up) {
    const std::string Stem = (Folder + (Relative.empty() ? "" : "/") + Relative).str();
    // Within a package, an absolute name is not that of a module beside the importer.
    if (Dots > 0 || !open(Folder.str() + "/__init__.py"))
      for (const char *Suffix : {"/__init__.py", ".py"})
        if (const auto Found = open(Stem + Suffix); Found && *Found != Importer)
          return Found;
    if (Dots > 0 || checkoutOf(Folder) == Folder)
      break;
    Folder = path::parent_path(Folder);
  }
  return std::nullopt;
}

} // namespace cudalint::python
