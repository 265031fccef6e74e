#include "analyzer/driver/Fixing.h"

#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Paths.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <set>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

/// Each fix makes something better and nothing worse, so this is only a backstop.
constexpr unsigned MaxRounds = 64;

llvm::Error changedMeanwhile(const std::string &Path) {
  return llvm::createStringError("'" + displayPath(Path) +
                                 "' has changed since it was read, so nothing was fixed");
}

/// Fixes that do not meet. Each was checked alone, so a kernel gets one in each round.
std::vector<Edit> pickRound(const Report &Whole, bool AllowsUnsafe,
                            std::vector<std::string> &Applied) {
  std::vector<Edit> Edits;
  std::set<Location> Busy;
  for (const Finding &F : Whole.Findings) {
    if (F.Fixes.empty() || (!AllowsUnsafe && !F.Fixes.front().isSafe()) ||
        llvm::any_of(F.Related,
                     [&](const RelatedLocation &Place) { return Busy.contains(Place.Where); }))
      continue;
    const Fix &Change = F.Fixes.front();
    if (llvm::any_of(Change.Edits, [&](const Edit &New) {
          return llvm::any_of(
              Edits, [&](const Edit &Old) { return overlap(Old, New) || Old.Where == New.Where; });
        }))
      continue;
    llvm::append_range(Edits, Change.Edits);
    for (const RelatedLocation &Place : F.Related)
      Busy.insert(Place.Where);
    Applied.push_back(F.Where.File + ":" + std::to_string(F.Where.Line) + ": " + Change.describe());
  }
  std::ranges::stable_sort(Edits, {}, [](const Edit &E) {
    return std::tie(E.Where.File, E.Where.Offset, E.Where.EndOffset);
  });
  return Edits;
}

llvm::Error applyRound(const std::vector<Edit> &Edits, Revision &Fixed) {
  std::map<std::string, std::uint64_t> Hashes;
  for (const Edit &Change : Edits)
    if (Hashes.try_emplace(Change.Where.File, Change.FileHash).first->second != Change.FileHash)
      return changedMeanwhile(Change.Where.File);
  for (const auto &[File, Hash] : Hashes) {
    const std::string Path = canonicalPath(File);
    auto Text = readSource(Path, Fixed.After);
    if (!Text)
      return Text.takeError();
    if (llvm::xxh3_64bits(*Text) != Hash)
      return changedMeanwhile(Path);
    Fixed.Before.try_emplace(Path, *Text);
    Fixed.After[Path] = applyEdits(std::move(*Text), File, Edits);
  }
  return llvm::Error::success();
}

/// The linted files that read one that has a fix.
std::vector<std::string> filesToRevisit(const Report &Whole) {
  std::set<std::string> Fixable;
  for (const Finding &F : Whole.Findings)
    for (const Fix &Change : F.Fixes)
      for (const Edit &Part : Change.Edits)
        Fixable.insert(canonicalPath(Part.Where.File));
  std::vector<std::string> Files;
  for (const FileReport &File : Whole.Files)
    if (Fixable.contains(canonicalPath(File.Path)) ||
        llvm::any_of(File.Included,
                     [&](const std::string &Path) { return Fixable.contains(Path); }))
      Files.push_back(File.Path);
  return Files;
}

/// Writes \p Text beside \p Path, with its permissions and, if we may, its owner.
llvm::Error writeBeside(const std::string &Path, const std::string &Text,
                        std::vector<std::string> &Temporaries) {
  fs::file_status Status;
  int Descriptor = -1;
  llvm::SmallString<256> Name;
  std::error_code Error = fs::status(Path, Status);
  if (!Error && (!fs::can_write(Path) || (Status.permissions() & fs::all_write) == 0))
    Error = std::make_error_code(std::errc::permission_denied);
  if (!Error)
    Error = fs::createUniqueFile(llvm::sys::path::parent_path(Path) + "/.cuda-lint-%%%%%%%%",
                                 Descriptor, Name, fs::OF_None, fs::owner_read | fs::owner_write);
  if (!Error) {
    Temporaries.push_back(Name.str().str());
    llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
    std::ignore = fs::changeFileOwnership(Descriptor, Status.getUser(), Status.getGroup());
    Error = fs::setPermissions(Descriptor, Status.permissions());
    Out << Text;
    Out.close();
    Error = Error ? Error : Out.error();
    Out.clear_error();
  }
  return Error ? llvm::createStringError("cannot write '" + displayPath(Path) +
                                         "': " + Error.message() + "; nothing was fixed")
               : llvm::Error::success();
}

} // namespace

llvm::Expected<Revision> fixPaths(llvm::ArrayRef<std::string> Paths, RunOptions Options,
                                  bool AllowsUnsafe) {
  Options.OffersFixes = true;
  Revision Fixed;
  if (llvm::Error Error = lintPaths(Paths, Options).moveInto(Fixed.First))
    return Error;
  // nvcc would read the files on disk.
  Options.Nvcc.clear();
  const std::vector<std::string> Revisited = filesToRevisit(Fixed.First);
  Report Whole = Fixed.First;
  for (unsigned Round = 0; Round < MaxRounds; ++Round) {
    const std::vector<Edit> Edits = pickRound(Whole, AllowsUnsafe, Fixed.Applied);
    if (Edits.empty())
      break;
    if (llvm::Error Error = applyRound(Edits, Fixed))
      return Error;
    Options.Parsing.Texts = Fixed.After;
    if (llvm::Error Error = lintPaths(Revisited, Options).moveInto(Whole))
      return Error;
  }
  return Fixed;
}

llvm::Error saveRevision(const Revision &Fixed) {
  std::vector<std::string> Temporaries;
  const llvm::scope_exit RemoveLeftovers([&] {
    for (const std::string &Name : Temporaries)
      std::ignore = fs::remove(Name);
  });
  for (const auto &[Path, Text] : Fixed.After)
    if (llvm::Error Error = writeBeside(Path, Text, Temporaries))
      return Error;
  for (const auto &[Path, Text] : Fixed.Before)
    if (llvm::expectedToOptional(readSource(Path, {})) != Text)
      return changedMeanwhile(Path);
  std::size_t Done = 0;
  for (const auto &Entry : Fixed.After)
    if (const std::error_code Error = fs::rename(Temporaries[Done++], Entry.first)) {
      // Puts back what was already replaced.
      for (const auto &[Path, Text] : Fixed.Before)
        if (Path < Entry.first && !llvm::errorToBool(writeBeside(Path, Text, Temporaries)))
          std::ignore = fs::rename(Temporaries.back(), Path);
      return llvm::createStringError("cannot replace '" + displayPath(Entry.first) +
                                     "': " + Error.message());
    }
  return llvm::Error::success();
}

} // namespace cudalint
