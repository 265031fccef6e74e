#include "analyzer/frontend/BuildScripts.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/frontend/SetupScript.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

llvm::Expected<std::string> readScript(const std::string &Path) { return readTextFile(Path); }

/// The targets are mostly chosen when the script is run, so they are not taken.
BuildFlags literalFlags(llvm::ArrayRef<std::string> Words, llvm::StringRef Folder) {
  BuildFlags All = translateFlags(Words, Dialect::Nvcc, Folder, readScript);
  BuildFlags Kept{.Standard = All.Standard,
                  .Macros = std::move(All.Macros),
                  .FeatureMacros = std::move(All.FeatureMacros),
                  .IncludeDirs = std::move(All.IncludeDirs),
                  .SystemDirs = std::move(All.SystemDirs)};
  for (auto *Folders : {&Kept.IncludeDirs, &Kept.SystemDirs})
    llvm::erase_if(*Folders,
                   [](const std::string &Dir) { return !llvm::sys::fs::is_directory(Dir); });
  return Kept;
}

} // namespace

const BuildScripts::Scripts &BuildScripts::scriptsIn(const std::string &Folder) {
  const auto [Entry, IsNew] = ByFolder.try_emplace(Folder);
  if (!IsNew)
    return Entry->second;
  for (const char *Name : {"/GNUmakefile", "/makefile", "/Makefile"})
    if (const auto Text = llvm::expectedToOptional(readScript(Folder + Name))) {
      Entry->second.Make.emplace(*Text, Folder, readScript);
      break;
    }
  if (const auto Text = llvm::expectedToOptional(readScript(Folder + "/setup.py"));
      Text && llvm::StringRef(*Text).contains_insensitive("cuda"))
    Entry->second.SetupFlags = flagsOfSetupScript(*Text);
  return Entry->second;
}

BuildFlags BuildScripts::flagsFor(const std::string &File) {
  const std::string Here = canonicalPath(".");
  const std::string Top = checkoutOf(File).value_or(
      Here != "/" && isUnder(File, Here) ? Here : path::parent_path(File).str());
  for (llvm::StringRef Folder = path::parent_path(File); !Folder.empty() && isUnder(Folder, Top);
       Folder = path::parent_path(Folder)) {
    const Scripts &Found = scriptsIn(Folder.str());
    if (const auto Command = Found.Make ? Found.Make->commandFor(File) : std::vector<std::string>();
        !Command.empty())
      return literalFlags(Command, Folder);
    if (!Found.SetupFlags.empty())
      return literalFlags(Found.SetupFlags, Folder);
  }
  return {};
}

} // namespace cudalint
