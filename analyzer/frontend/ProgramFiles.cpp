#include "analyzer/frontend/ProgramFiles.h"

#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/KernelScan.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace cudalint {

namespace path = llvm::sys::path;

ProgramFiles::ProgramFiles(const std::string &Home, llvm::ArrayRef<std::string> Named) {
  std::set<std::string> Folders{path::parent_path(Home).str()}, Beside;
  for (const std::string &File : Named)
    Folders.insert(path::parent_path(File).str());
  for (const std::string &Folder : Folders) {
    std::error_code Error;
    for (llvm::sys::fs::directory_iterator Next(Folder, Error), End; !Error && Next != End;
         Next.increment(Error))
      if ((isHostSource(Next->path()) || path::extension(Next->path()).equals_insensitive(".cu")) &&
          !llvm::is_contained(Named, Next->path()))
        Beside.insert(Next->path());
  }
  for (const std::string &File : llvm::concat<const std::string>(Named, Beside))
    if (auto Text = llvm::expectedToOptional(readTextFile(File)); Text && File != Home)
      Files.push_back({File, std::move(*Text)});
}

std::vector<std::string> ProgramFiles::usersOf(llvm::StringRef Name) const {
  std::vector<std::string> Found;
  for (const Entry &File : Files)
    if (const NameUse Use = scanForName(File.Text, Name); Use.IsUsed && !Use.IsDefined)
      Found.push_back(File.Path);
  return Found;
}

std::vector<std::string> ProgramFiles::definersOf(llvm::StringRef Name) const {
  std::vector<std::string> Found;
  for (const Entry &File : Files)
    if (scanForName(File.Text, Name).IsDefined && !scanForName(File.Text, "main").IsDefined)
      Found.push_back(File.Path);
  return Found;
}

} // namespace cudalint
