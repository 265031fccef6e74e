#include "analyzer/driver/Settings.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace path = llvm::sys::path;

/// The toolkit's folders and the system's have places of their own in the search. Naming them
/// again would put them in front of Clang's wrappers, and make their headers the project's.
void settleToolkit(ParseOptions &Parsing, bool IsChosen) {
  std::optional<Toolkit> Built = toolkitAt(Parsing.Flags.ToolkitRoot);
  for (auto *Folders : {&Parsing.Flags.IncludeDirs, &Parsing.Flags.SystemDirs})
    llvm::erase_if(*Folders, [&](llvm::StringRef Folder) {
      Folder.consume_back("/cccl");
      const auto Owner =
          path::filename(Folder) == "include" && isFile(Folder.str() + "/crt/host_defines.h")
              ? toolkitAt(path::parent_path(Folder).str())
              : std::nullopt;
      Built = Built ? Built : Owner;
      return Owner || Folder == "/usr/include";
    });
  if (Built && !IsChosen)
    Parsing.Cuda = *Built;
}

} // namespace

llvm::Expected<Settings> Settings::create(const RunOptions &Given) {
  Settings Made(Given);
  if (Given.BuildFolder.empty())
    return Made;
  auto Database = CompileDatabase::load(Given.BuildFolder);
  if (!Database)
    return Database.takeError();
  if (Database->Commands.empty())
    Made.Warnings.push_back("the database of -p " + Given.BuildFolder + " has no CUDA commands");
  Made.Named = std::make_shared<CompileDatabase>(std::move(*Database));
  return Made;
}

const CompileDatabase *Settings::databaseFor(llvm::StringRef Folder) {
  if (Named || Folder.empty())
    return Named.get();
  const auto [Entry, IsNew] = DatabaseByFolder.try_emplace(Folder.str());
  if (IsNew)
    for (const std::string &Candidate : CompileDatabase::candidatesIn(Folder)) {
      auto Database = CompileDatabase::load(Candidate);
      if (!Database) {
        Warnings.push_back(llvm::toString(Database.takeError()) + "; going on without it");
      } else if (!Database->Commands.empty()) {
        Entry->second = std::make_shared<CompileDatabase>(std::move(*Database));
        break;
      }
    }
  return Entry->second ? Entry->second.get() : databaseFor(path::parent_path(Folder));
}

bool Settings::isBuiltAsCuda(llvm::StringRef File) {
  const CompileDatabase *Database = databaseFor(path::parent_path(File));
  return Database && Database->Commands.contains(File.str());
}

RunOptions Settings::optionsFor(const std::string &File) {
  RunOptions Options = *Given;
  BuildFlags &Flags = Options.Parsing.Flags;
  const CompileDatabase *Database = databaseFor(path::parent_path(File));
  const BuildFlags *Built = Database ? Database->flagsFor(File) : nullptr;
  Flags = Built ? *Built : BuildFlags();
  Flags.overrideWith(Given->Parsing.Flags);
  Options.Parsing.Arch = Flags.Arch.value_or(gpu::Architecture());
  settleToolkit(Options.Parsing, Given->IsToolkitChosen);
  return Options;
}

} // namespace cudalint
