#include "analyzer/frontend/Discovery.h"

#include "analyzer/frontend/PathPatterns.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <set>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Reads each .gitignore once, from the top of the checkout down.
class IgnoreFiles {
public:
  explicit IgnoreFiles(llvm::StringRef Root) : Top(checkoutOf(Root).value_or(Root.str())) {}

  bool ignores(llvm::StringRef Path, bool IsFolder) {
    for (llvm::StringRef Folder = path::parent_path(Path); isUnder(Folder, Top);
         Folder = path::parent_path(Folder)) {
      const auto [Entry, IsNew] = ByFolder.try_emplace(Folder.str());
      if (IsNew)
        for (const char *Name : {"/.git/info/exclude", "/.gitignore"})
          Entry->second.add(
              llvm::expectedToOptional(readTextFile(Folder.str() + Name)).value_or(""));
      if (const auto Verdict = Entry->second.verdictOn(Path.drop_front(Folder.size()), IsFolder))
        return *Verdict;
      if (Folder == Top || fs::exists(Folder + "/.git"))
        break;
    }
    return false;
  }

private:
  std::string Top;
  std::map<std::string, PathPatterns> ByFolder;
};

/// Whether a build or a package manager made \p Folder. One that is only called `build` may hold
/// sources, unless it is at the top.
bool isGenerated(llvm::StringRef Folder, llvm::StringRef Root) {
  const llvm::StringRef Name = path::filename(Folder);
  const auto Has = [&](const char *Marker) { return fs::exists(Folder + "/" + Marker); };
  return Name == "CMakeFiles" || Name == "node_modules" ||
         (Name == "build" && path::parent_path(Folder) == Root) ||
         (Has("CMakeCache.txt") && !Has("CMakeLists.txt")) ||
         llvm::any_of(std::array{"CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "meson-private"}, Has);
}

/// The sources below the named folders, by kind.
struct TreeFiles {
  /// Null for a file that is no source.
  std::set<std::string> *kindOf(llvm::StringRef File,
                                llvm::function_ref<bool(llvm::StringRef)> IsBuiltAsCuda) {
    const std::string Suffix = path::extension(File).lower();
    const bool IsCpp = isHostSource(File);
    if (Suffix == ".cuh")
      return &Headers;
    if (Suffix == ".cu" || (IsCpp && path::extension(path::stem(File)).equals_insensitive(".cu")) ||
        (Suffix.starts_with(".c") && IsBuiltAsCuda && IsBuiltAsCuda(File)))
      return &Units;
    if (isPython(File))
      return &Scripts;
    if (isHeader(File))
      return &OtherHeaders;
    return IsCpp || llvm::is_contained({".hip", ".inc", ".ipp", ".tpp", ".tcc", ".impl"}, Suffix)
               ? &OtherSources
               : nullptr;
  }

  std::set<std::string> Units, Headers, OtherHeaders, OtherSources, Scripts;
};

} // namespace

bool isHostSource(llvm::StringRef File) {
  return llvm::is_contained({".c", ".cc", ".cpp", ".cxx", ".c++"}, path::extension(File).lower());
}

bool isHeader(llvm::StringRef File) {
  return llvm::is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl"},
                            path::extension(File).lower());
}

bool isNotebook(llvm::StringRef File) { return path::extension(File).equals_insensitive(".ipynb"); }

bool isPython(llvm::StringRef File) {
  return isNotebook(File) || path::extension(File).equals_insensitive(".py");
}

std::string repositoryPath(llvm::StringRef Path) {
  const std::string Full = canonicalPath(Path);
  auto Top = checkoutOf(path::parent_path(Full));
  if (!Top)
    return displayPath(Full);
  while (const auto Outer = checkoutOf(path::parent_path(*Top))) {
    IgnoreFiles Git(*Outer);
    bool IsApart =
        llvm::StringRef(llvm::expectedToOptional(readTextFile(*Top + "/.git")).value_or(""))
            .rsplit('/')
            .first.ends_with("/worktrees");
    for (llvm::StringRef Folder = *Top; Folder != *Outer; Folder = path::parent_path(Folder))
      IsApart |= Git.ignores(Folder, /*IsFolder=*/true);
    if (IsApart)
      break;
    Top = Outer;
  }
  return Full.substr(Top->size() + 1);
}

std::vector<UnreadableFolder> walkTree(llvm::StringRef Root,
                                       llvm::function_ref<bool(llvm::StringRef)> Enters,
                                       llvm::function_ref<bool(llvm::StringRef)> Visit) {
  std::vector<UnreadableFolder> Unreadable;
  for (std::deque<std::string> Folders{Root.str()}; !Folders.empty(); Folders.pop_front()) {
    std::error_code Error;
    for (fs::directory_iterator Entry(Folders.front(), Error, /*follow_symlinks=*/false), End;
         !Error && Entry != End; Entry.increment(Error)) {
      if (Entry->type() != fs::file_type::directory_file) {
        if (!Visit(Entry->path()))
          return Unreadable;
      } else if (!path::filename(Entry->path()).starts_with(".") && Enters(Entry->path())) {
        Folders.push_back(Entry->path());
      }
    }
    if (Error)
      Unreadable.push_back({Folders.front(), Error.message()});
  }
  return Unreadable;
}

llvm::Expected<Sources> discoverSources(llvm::ArrayRef<std::string> Paths,
                                        llvm::function_ref<bool(llvm::StringRef)> IsBuiltAsCuda,
                                        const Overlay &Texts) {
  Sources Found;
  std::set<std::string> Named, NamedScripts;
  TreeFiles Tree;
  for (const std::string &Path : Paths) {
    fs::file_status Status;
    const std::string Root = canonicalPath(Path);
    if (const std::error_code Error = fs::status(Path, Status); Error && !Texts.contains(Root))
      return llvm::createStringError("cannot read '" + Path + "': " + Error.message());
    if (!fs::is_directory(Status)) {
      (isHeader(Root) ? Named : isPython(Root) ? NamedScripts : Tree.Units).insert(Root);
      continue;
    }
    IgnoreFiles Git(Root);
    const auto Enters = [&](llvm::StringRef Folder) {
      return !isGenerated(Folder, Root) && !Git.ignores(Folder, /*IsFolder=*/true);
    };
    const auto Collect = [&](llvm::StringRef File) {
      if (auto *Kind = Tree.kindOf(File, IsBuiltAsCuda);
          Kind && !Git.ignores(File, /*IsFolder=*/false))
        Kind->insert(canonicalPath(File));
      return true;
    };
    llvm::append_range(Found.Unreadable, walkTree(Root, Enters, Collect));
  }
  Found.Units.assign(Tree.Units.begin(), Tree.Units.end());
  Found.NamedHeaders.assign(Named.begin(), Named.end());
  Found.NamedScripts.assign(NamedScripts.begin(), NamedScripts.end());
  std::ranges::set_difference(Tree.Scripts, NamedScripts, std::back_inserter(Found.Scripts));
  std::ranges::set_difference(Tree.Headers, Named, std::back_inserter(Found.Headers));
  std::ranges::set_difference(Tree.OtherHeaders, Named, std::back_inserter(Found.OtherHeaders));
  std::ranges::set_difference(Tree.OtherSources, Tree.Units,
                              std::back_inserter(Found.OtherSources));
  return Found;
}

} // namespace cudalint
