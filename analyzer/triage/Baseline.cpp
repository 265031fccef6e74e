#include "analyzer/triage/Baseline.h"

#include "analyzer/finding/SourceText.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/io/AtomicWriter.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <nlohmann/json.hpp>

namespace cudalint {
namespace {

using Json = nlohmann::ordered_json;

constexpr int FormatVersion = 1;

llvm::Expected<Json> readEntries(const std::string &Path) {
  auto Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  const auto Refuse = [&](const std::string &Reason) {
    return llvm::createStringError("cannot use the baseline '" + displayPath(Path) +
                                   "': " + Reason);
  };
  Json Document = Json::parse(*Text, nullptr, /*allow_exceptions=*/false);
  if (Document.is_discarded())
    return Refuse(llvm::StringRef(*Text).contains("<<<<<<<") ? "it has a merge conflict"
                                                             : "it is not valid JSON");
  if (!Document.is_object() || !Document["version"].is_number_integer() ||
      !Document["baseline"].is_array())
    return Refuse("--write-baseline did not write it");
  if (Document["version"] != FormatVersion)
    return Refuse("its version is " + Document["version"].dump() +
                  ", which needs a newer cuda-lint");
  for (Json &Entry : Document["baseline"])
    if (!Entry.is_object() || !Entry["fingerprint"].is_string() || !Entry["file"].is_string())
      return Refuse("an entry lacks its fingerprint or its file");
  return std::move(Document["baseline"]);
}

/// The folders that an entry's file may be relative to: the checkouts above \p File, and their
/// submodules.
std::vector<std::string> checkoutsAround(const std::string &File) {
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> Roots;
  for (auto Top = checkoutOf(File); Top; Top = checkoutOf(llvm::sys::path::parent_path(*Top)))
    Roots.insert(*Top);
  for (std::size_t Next = 0; Next < Roots.size(); ++Next) {
    const std::string Modules =
        llvm::expectedToOptional(readTextFile(Roots[Next] + "/.gitmodules")).value_or("");
    const SourceText Text(Modules);
    for (const llvm::StringRef Line : Text.lines())
      if (const auto [Key, Folder] = Line.split('='); Key.trim() == "path")
        Roots.insert(canonicalPath(Roots[Next] + "/" + Folder.trim(" \t\"").str()));
  }
  return Roots.empty() ? std::vector<std::string>{"."} : Roots.takeVector();
}

} // namespace

llvm::Expected<std::set<std::string>> readBaseline(const std::string &Path) {
  auto Entries = readEntries(Path);
  if (!Entries)
    return Entries.takeError();
  std::set<std::string> Fingerprints;
  for (const Json &Entry : *Entries)
    Fingerprints.insert(Entry["fingerprint"].get<std::string>());
  return Fingerprints;
}

llvm::Error writeBaseline(const std::string &Path, const Report &Whole) {
  std::map<std::pair<std::string, std::string>, Json> Entries;
  if (std::uint64_t Size = 0; !llvm::sys::fs::file_size(Path, Size) && Size > 0) {
    auto Old = readEntries(Path);
    if (!Old)
      return llvm::createStringError(llvm::toString(Old.takeError()) + "; delete it to start anew");
    std::set<std::string> Seen;
    for (const FileReport &File : Whole.Files)
      if (File.State != Status::Failed)
        for (const std::string &Read :
             llvm::concat<const std::string>(llvm::ArrayRef(File.Path), File.Included))
          Seen.insert(projectPath(Read));
    const std::vector<std::string> Roots =
        checkoutsAround(canonicalPath(Whole.Files.empty() ? Path : Whole.Files.front().Path));
    const auto Exists = [&](const std::string &File) {
      return llvm::any_of(Roots, [&](const std::string &Root) {
        return isFile(llvm::sys::path::is_absolute(File) ? File : Root + "/" + File);
      });
    };
    for (const Json &Entry : *Old)
      if (const std::string File = Entry["file"]; !Seen.contains(File) && Exists(File))
        Entries[{File, Entry["fingerprint"]}] = Entry;
  }
  for (const Finding &F : Whole.Findings) {
    const std::string File = projectPath(F.Where.File);
    Entries[{File, F.Fingerprint}] = {
        {"file", File}, {"rule", F.Rule}, {"kernels", F.Kernels}, {"fingerprint", F.Fingerprint}};
  }
  // One line for each, so that branches merge.
  std::string Text = R"({"version": )" + std::to_string(FormatVersion) + R"(, "baseline": [)";
  const char *Separator = "\n  ";
  for (const auto &Entry : Entries)
    Text += std::exchange(Separator, ",\n  ") +
            Entry.second.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
  if (const std::error_code Error = writeAtomically(Path, Text + "\n]}\n"))
    return llvm::createStringError("cannot write the baseline '" + Path + "': " + Error.message());
  return llvm::Error::success();
}

} // namespace cudalint
