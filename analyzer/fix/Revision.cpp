#include "analyzer/fix/Revision.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/io/AtomicWriter.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error changedMeanwhile(const std::string &Path) {
  return llvm::createStringError("'" + displayPath(Path) +
                                 "' has changed since it was read, so nothing was fixed");
}

/// Renaming would replace a read-only file too, which is how some version control locks one.
std::error_code checkIsWritable(const std::string &Path) {
  const auto Permissions = fs::getPermissions(Path);
  if (!Permissions)
    return Permissions.getError();
  return fs::can_write(Path) && (*Permissions & fs::all_write) != 0
             ? std::error_code()
             : std::make_error_code(std::errc::permission_denied);
}

} // namespace

std::vector<Edit> pickRound(const Report &Whole, bool AllowsUnsafe, Revision &Fixed) {
  FixGroup Round;
  std::vector<std::pair<const Finding *, const Fix *>> Offers;
  for (const Finding &F : Whole.Findings)
    for (const Fix &Change : F.Fixes)
      if (AllowsUnsafe || Change.isSafe())
        Offers.emplace_back(&F, &Change);
  // A kernel gets the fix that gains most, and a safe one before another that gains little more.
  constexpr double SafeBonus = 1.25;
  std::ranges::stable_sort(Offers, std::greater(), [](const auto &Offer) {
    return Offer.second->speedup() * (Offer.second->isSafe() ? SafeBonus : 1);
  });
  for (const auto &[Found, Offered] : Offers) {
    const Finding &F = *Found;
    Fix Change = *Offered;
    for (const RelatedLocation &Place : F.Related)
      Change.Kernels.insert(Place.Where);
    if (!Round.add(Change))
      continue;
    Fixed.Applied.push_back(F.Where.File + ":" + std::to_string(F.Where.Line) + ": " +
                            Change.describe());
    Fixed.Rounds |= Change.Claims.Rounds;
    for (const auto &[Kernel, Factor] : Change.Speedups)
      Fixed.Speedups[F.Where.File].try_emplace(Kernel, 1).first->second *= Factor;
  }
  return Round.edits();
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
    Fixed.After[Path] = applyEdits(*Text, File, Edits);
  }
  return llvm::Error::success();
}

llvm::Error saveRevision(const Revision &Fixed) {
  const auto Refuse = [](const std::string &Path, std::error_code Error) {
    return "cannot write '" + displayPath(Path) + "': " + Error.message();
  };
  AtomicWriter Writer;
  for (const auto &[Path, Text] : Fixed.After) {
    const std::error_code Locked = checkIsWritable(Path);
    if (const std::error_code Error = Locked ? Locked : Writer.stage(Path, Text))
      return llvm::createStringError(Refuse(Path, Error) + "; nothing was fixed");
  }
  for (const auto &[Path, Text] : Fixed.Before)
    if (llvm::expectedToOptional(readSource(Path, {})) != Text)
      return changedMeanwhile(Path);
  const std::error_code Error = Writer.commit();
  if (!Error)
    return llvm::Error::success();
  const auto Failed = std::next(Fixed.Before.begin(), Writer.committed());
  std::string Outcome;
  for (const auto &[Path, Text] : llvm::make_range(Fixed.Before.begin(), Failed))
    if (writeAtomically(Path, Text))
      Outcome += "; '" + displayPath(Path) + "' was fixed and could not be put back";
  return llvm::createStringError(Refuse(Failed->first, Error) +
                                 (Outcome.empty() ? "; nothing was fixed" : Outcome));
}

} // namespace cudalint
