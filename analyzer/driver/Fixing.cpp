#include "analyzer/driver/Fixing.h"

#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Paths.h"

#include <set>

namespace cudalint {
namespace {

/// Each fix makes something better and nothing worse, so this is only a backstop.
constexpr unsigned MaxRounds = 64;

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
    const std::vector<Edit> Edits = pickRound(Whole, AllowsUnsafe, Fixed);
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

} // namespace cudalint
