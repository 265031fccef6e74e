#include "analyzer/frontend/Discovery.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <set>

namespace cudalint {

namespace fs = llvm::sys::fs;

std::vector<UnreadableFolder> walkTree(llvm::StringRef Root,
                                       llvm::function_ref<bool(llvm::StringRef)> Visit) {
  std::vector<UnreadableFolder> Unreadable;
  for (std::deque<std::string> Folders{Root.str()}; !Folders.empty(); Folders.pop_front()) {
    std::error_code Error;
    for (fs::directory_iterator Entry(Folders.front(), Error, /*follow_symlinks=*/false), End;
         !Error && Entry != End; Entry.increment(Error)) {
      if (Entry->type() != fs::file_type::directory_file) {
        if (!Visit(Entry->path()))
          return Unreadable;
      } else if (!llvm::sys::path::filename(Entry->path()).starts_with(".")) {
        Folders.push_back(Entry->path());
      }
    }
    if (Error)
      Unreadable.push_back({Folders.front(), Error.message()});
  }
  return Unreadable;
}

llvm::Expected<Sources> discoverSources(llvm::ArrayRef<std::string> Paths) {
  Sources Found;
  std::set<std::string> Units;
  std::set<std::string> Headers;
  const auto Collect = [&](llvm::StringRef File) {
    if (File.ends_with(".cu"))
      Units.insert(canonicalPath(File));
    else if (File.ends_with(".cuh"))
      Headers.insert(canonicalPath(File));
    return true;
  };
  for (const std::string &Path : Paths) {
    fs::file_status Status;
    if (const std::error_code Error = fs::status(Path, Status))
      return llvm::createStringError("cannot read '" + Path + "': " + Error.message());
    if (fs::is_directory(Status))
      llvm::append_range(Found.Unreadable, walkTree(canonicalPath(Path), Collect));
    else
      Units.insert(canonicalPath(Path));
  }
  Found.Units.assign(Units.begin(), Units.end());
  std::ranges::set_difference(Headers, Units, std::back_inserter(Found.Headers));
  return Found;
}

} // namespace cudalint
