#include "analyzer/config/Settings.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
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
  Made.Named = std::move(*Database);
  return Made;
}

const CompileDatabase *Settings::databaseFor(llvm::StringRef Folder) {
  if (Named || Folder.empty())
    return Named ? &*Named : nullptr;
  const auto [Entry, IsNew] = DatabaseByFolder.try_emplace(Folder.str());
  if (IsNew)
    for (const std::string &Candidate : CompileDatabase::candidatesIn(Folder)) {
      auto Database = CompileDatabase::load(Candidate);
      if (!Database) {
        Warnings.push_back(llvm::toString(Database.takeError()) + "; going on without it");
      } else if (!Database->Commands.empty()) {
        Entry->second = std::move(*Database);
        break;
      }
    }
  return Entry->second ? &*Entry->second : databaseFor(path::parent_path(Folder));
}

bool Settings::isBuiltAsCuda(llvm::StringRef File) {
  const CompileDatabase *Database = databaseFor(path::parent_path(File));
  return Database && Database->Commands.contains(File.str());
}

const Configuration *Settings::configurationFor(llvm::StringRef Folder) {
  if (Folder.empty())
    return nullptr;
  const auto [Entry, IsNew] = ConfigurationByFolder.try_emplace(Folder.str());
  const std::string Path = Folder.rtrim('/').str() + "/" + Configuration::FileName;
  if (IsNew && llvm::sys::fs::exists(Path)) {
    auto Text = readTextFile(Path);
    llvm::Error Error =
        Text ? Configuration::parse(*Text, Path, Given->Rules).moveInto(Entry->second)
             : Text.takeError();
    if (Error)
      Failure = llvm::toString(std::move(Error));
  } else if (const std::string Short = Folder.str() + "/.cuda-lint.yml"; IsNew && isFile(Short)) {
    Warnings.push_back("'" + displayPath(Short) + "' is not read; name it " +
                       Configuration::FileName);
  }
  return Entry->second ? &*Entry->second : configurationFor(path::parent_path(Folder));
}

llvm::Error Settings::check() const {
  return Failure.empty() ? llvm::Error::success() : llvm::createStringError(Failure);
}

bool Settings::excludes(llvm::StringRef File) {
  // A folder that is excluded from above stays so, whatever configuration it brings along.
  for (const Configuration *Next = configurationFor(path::parent_path(File)); Next;
       Next = configurationFor(path::parent_path(Next->Folder)))
    if (Next->excludes(File))
      return true;
  return false;
}

bool Settings::isSystemHeader(const std::string &File) {
  return llvm::any_of(optionsFor(File).Parsing.Flags.SystemDirs, [&](const std::string &Folder) {
    return isUnder(File, canonicalPath(Folder));
  });
}

Preferences Settings::preferencesFor(llvm::StringRef File) {
  const Configuration *Nearest = configurationFor(path::parent_path(File));
  Preferences Result = Nearest ? Nearest->preferencesFor(File) : Preferences();
  Result.overrideWith(Given->Wanted);
  return Result;
}

void Settings::warnIfIncomplete(const BuildFlags &Flags) {
  if (!Flags.Loss.empty() && Losses.insert(Flags.Loss).second)
    Warnings.push_back(Flags.Loss + "; going on with its other flags");
}

RunOptions Settings::optionsFor(const std::string &File, const BuildFlags *Own) {
  RunOptions Options = *Given;
  Options.Wanted = preferencesFor(File);
  Options.Gpu = Options.Wanted.Gpu;
  Options.Arguments = Options.Wanted.Arguments;
  if (Options.Estimates && !Options.Arguments)
    Options.Arguments.emplace();
  Options.Assumed = Options.Wanted.Assumed;
  llvm::copy_if(Options.Rules, std::back_inserter(Options.FaultRules), [&](const Rule &R) {
    return !Options.Wanted.runs(R) && (R.Reads & observe::topic::Faults) != 0;
  });
  llvm::erase_if(Options.Rules, [&](const Rule &R) {
    return !Options.Wanted.runs(R) || (Options.Estimates && R.FixedImpact);
  });
  for (Rule &Chosen : Options.Rules)
    Chosen.ShowsNotes = Options.Wanted.showsNotesOf(Chosen);
  BuildFlags &Flags = Options.Parsing.Flags;
  const CompileDatabase *Database = databaseFor(path::parent_path(File));
  const BuildFlags *Built = Database && !Own ? Database->flagsFor(File) : Own;
  Flags = Built ? *Built : Scripts.flagsFor(File);
  Flags.overrideWith(Options.Wanted.Flags);
  settleToolkit(Options.Parsing, Given->IsToolkitChosen);
  if (Flags.UsesDefaultArch) {
    const auto [Default, IsNew] = DefaultArchByToolkit.try_emplace(Options.Parsing.Cuda.Root);
    if (IsNew)
      Default->second = defaultArchOf(Options.Parsing.Cuda);
    Flags.OldestArch = Default->second.Number;
    Flags.UsesDefaultArch = !Flags.Arch;
    Flags.Arch = Flags.Arch.value_or(Default->second);
  }
  // The build's may be the card's with a suffix.
  if (Options.Gpu && !Options.Wanted.Flags.Arch &&
      (!Flags.Arch || Flags.Arch->Number != Options.Gpu->Arch.Number)) {
    Flags.Arch = Options.Gpu->Arch;
    Flags.UsesDefaultArch = false;
  }
  Options.Parsing.Arch = Flags.Arch.value_or(gpu::Architecture());
  return Options;
}

} // namespace cudalint
