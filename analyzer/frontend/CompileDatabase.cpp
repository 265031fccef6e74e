#include "analyzer/frontend/CompileDatabase.h"

#include "analyzer/frontend/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr llvm::StringLiteral FileName = "compile_commands.json";
constexpr std::uint64_t MaxDatabaseBytes = 1U << 30;

std::string startingAt(llvm::StringRef Base, const std::string &Path) {
  return path::is_absolute(Path) ? Path : Base.str() + "/" + Path;
}

} // namespace

llvm::Expected<CompileDatabase> CompileDatabase::parse(llvm::StringRef Text, llvm::StringRef Base,
                                                       FileReader Read) {
  CompileDatabase Database;
  try {
    const auto Entries = nlohmann::json::parse(Text.begin(), Text.end());
    if (!Entries.is_array())
      return llvm::createStringError("it is not a list of commands");
    for (const nlohmann::json &Entry : Entries) {
      const std::string Folder = startingAt(Base, Entry.at("directory"));
      const std::string File = startingAt(Folder, Entry.at("file"));
      const auto Command = Entry.contains("arguments")
                               ? Entry["arguments"].get<std::vector<std::string>>()
                               : splitCommand(Entry.at("command").get<std::string>());
      const bool IsNamedCuda = File.ends_with(".cu");
      if (!IsNamedCuda && llvm::none_of(Command, [](llvm::StringRef Word) {
            return Word.starts_with("-x") || Word.starts_with("--x");
          }))
        continue;
      BuildFlags Flags = translateCommand(Command, Folder, Read);
      if (!Flags.Loss.empty())
        Flags.Loss =
            "the build's command for '" + displayPath(File) + "' is incomplete: " + Flags.Loss;
      if (IsNamedCuda || Flags.SaysCuda)
        Database.Commands.try_emplace(canonicalPath(File), std::move(Flags));
    }
  } catch (const nlohmann::json::exception &Error) {
    // The library's message starts with its own code, and may end with much of the text.
    return llvm::createStringError(
        llvm::StringRef(Error.what()).split("] ").second.split("; last read").first);
  }
  return Database;
}

llvm::Expected<CompileDatabase> CompileDatabase::load(llvm::StringRef Path) {
  const std::string File = fs::is_directory(Path) ? (Path + "/" + FileName).str() : Path.str();
  auto Text = readTextFile(File, MaxDatabaseBytes);
  if (!Text)
    return Text.takeError();
  auto Database = parse(*Text, path::parent_path(canonicalPath(File)),
                        [](const std::string &Name) { return readTextFile(Name); });
  if (!Database)
    return llvm::createStringError("cannot use '" + displayPath(File) +
                                   "': " + llvm::toString(Database.takeError()));
  return Database;
}

std::vector<std::string> CompileDatabase::candidatesIn(llvm::StringRef Folder) {
  std::vector<std::string> Places = {Folder.str()};
  const auto AddFolders = [&](const std::string &Parent, bool TakesAll) {
    std::error_code Error;
    const std::size_t Before = Places.size();
    for (fs::directory_iterator Entry(Parent, Error), End; !Error && Entry != End;
         Entry.increment(Error))
      if (const llvm::StringRef Name = path::filename(Entry->path());
          TakesAll || Name.starts_with("build") || Name.starts_with("cmake-build"))
        Places.push_back(Entry->path());
    llvm::sort(llvm::drop_begin(Places, Before));
  };
  AddFolders(Folder.str(), /*TakesAll=*/false);
  // CMake's presets make a folder for each configuration.
  AddFolders(Folder.str() + "/build", /*TakesAll=*/true);
  for (std::string &Place : Places)
    Place += "/" + FileName.str();
  llvm::erase_if(Places, [](const std::string &Place) { return !isFile(Place); });
  return Places;
}

const BuildFlags *CompileDatabase::flagsFor(const std::string &File) const {
  if (Commands.empty())
    return nullptr;
  // In order of path, one of the two beside it has the most in common with it.
  const auto After = Commands.lower_bound(File);
  if (After == Commands.begin() || (After != Commands.end() && After->first == File))
    return &After->second;
  const auto Before = std::prev(After);
  return After != Commands.end() &&
                 sharedLength(After->first, File) > sharedLength(Before->first, File)
             ? &After->second
             : &Before->second;
}

} // namespace cudalint
