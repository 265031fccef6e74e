#include "cli/Init.h"

#include "analyzer/config/Configuration.h"
#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/io/AtomicWriter.h"
#include "analyzer/output/Terminal.h"
#include "analyzer/output/Text.h"
#include "analyzer/triage/Baseline.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr const char *BaselineName = "cuda-lint.baseline";

/// The examples have to load together, with nothing but their "# " taken away.
constexpr const char *CommentedSettings =
    R"(## Settings of cuda-lint for the files below this folder. Options on the command line win.
## Lines with one '#' are examples. Paths start at this folder.

## Rules to run besides the default ones, and rules not to run. 'cuda-lint rules' lists them.
# enable: [unchecked-error]
# ignore: [block-size]

## Or run only these.
# select: [missing-barrier, global-race, bank-conflict]

## A rule's severity: note, warning or error.
# severities:
#   bank-conflict: error

## Leave out less certain findings (note, warning, error), or less costly ones (low, medium, high).
# min-severity: warning
# min-impact: medium

## The architecture, if the build does not name it, and the card that times are estimated for.
# arch: sm_80
# gpu: a100

## Include folders and macros, beyond those of compile_commands.json, a Makefile or setup.py.
# includes: [include]
# defines: [TILE=32]

## The program's arguments, which make its sizes known.
# args: --size 4096

## Blocks, values and template arguments of kernels whose launches are not in the source.
# assume:
#   my_kernel: [blockDim=32x8 stride=1]

## Files that are neither linted nor reported, as patterns of .gitignore.
# excludes: [third_party/, "*_generated.cu"]

## Other settings for some of the files.
# overrides:
#   - paths: [tests/]
#     ignore: [uncoalesced-access]

)";

std::string configurationText(bool HasBaseline) {
  const std::string Name = BaselineName;
  const std::string Command = "'cuda-lint --write-baseline " + Name + " .'";
  return CommentedSettings +
         (HasBaseline ? "## The findings that are accepted for now. '--baseline none' shows them, "
                        "and\n## " +
                            Command + " accepts the present ones.\nbaseline: " + Name + "\n"
                      : "## To accept the present findings, run " + Command +
                            "\n## and add the line 'baseline: " + Name + "'.\n");
}

std::string pathIn(llvm::StringRef Folder, llvm::StringRef Name) {
  return (Folder.rtrim('/') + "/" + Name).str();
}

/// A link counts even if it leads nowhere.
bool isTaken(const std::string &Path) { return fs::exists(Path) || fs::is_symlink_file(Path); }

/// The configuration that applies to the files in \p Folder, or else nothing.
std::string nearestConfiguration(llvm::StringRef Folder) {
  for (; !Folder.empty(); Folder = path::parent_path(Folder))
    if (std::string Path = pathIn(Folder, Configuration::FileName); isTaken(Path))
      return Path;
  return "";
}

llvm::Error checkUnconfigured(const std::string &Folder) {
  const std::string Present = nearestConfiguration(Folder);
  if (Present == pathIn(Folder, Configuration::FileName))
    return llvm::createStringError("'" + displayPath(Present) +
                                   "' is already there, and was left as it is; for a baseline, use "
                                   "--write-baseline");
  if (!Present.empty())
    return llvm::createStringError("'" + displayPath(Present) +
                                   "' already applies to this folder, and a new configuration "
                                   "would hide it; add 'overrides' to it instead");
  if (const std::string Short = pathIn(Folder, ".cuda-lint.yml"); isTaken(Short))
    return llvm::createStringError("'" + displayPath(Short) + "' is already there; name it " +
                                   Configuration::FileName + " to have it read");
  return llvm::Error::success();
}

/// Writes both files or neither. \p Accepted may be null.
llvm::Error save(const std::string &Folder, const Report *Accepted, bool HasBaseline) {
  const std::string Path = pathIn(Folder, Configuration::FileName);
  const std::string Baseline = pathIn(Folder, BaselineName);
  const auto Refuse = [&](std::error_code Error) {
    return llvm::createStringError("cannot write '" + displayPath(Path) + "': " + Error.message());
  };
  AtomicWriter Writer;
  if (const std::error_code Error = Writer.stage(Path, configurationText(HasBaseline)))
    return Refuse(Error);
  if (Accepted)
    if (llvm::Error Error = writeBaseline(Baseline, *Accepted))
      return Error;
  const std::error_code Error = Writer.commit();
  if (Error && Accepted && fs::remove(Baseline))
    warn("'" + displayPath(Baseline) + "' was left behind");
  return Error ? Refuse(Error) : llvm::Error::success();
}

/// Says where the next run will report what the baseline lists.
void warnOfUncovered(const std::string &Folder, const Report &Whole) {
  const std::string Ours = pathIn(Folder, Configuration::FileName);
  std::set<std::string> Warnings;
  for (const Finding &F : Whole.Findings) {
    const std::string Theirs = nearestConfiguration(path::parent_path(canonicalPath(F.Where.File)));
    if (Theirs.empty())
      Warnings.insert("'" + F.Where.File + "' lies outside the folder, so the baseline applies " +
                      "to it only with --baseline");
    else if (Theirs != Ours)
      Warnings.insert("'" + displayPath(Theirs) + "' applies to some of the findings, which are " +
                      "reported until its 'baseline' lists them");
  }
  llvm::for_each(Warnings, warn);
  if (!checkoutOf(Folder))
    warn("this is no git checkout, so the baseline matches only in runs from the present folder");
}

} // namespace

ExitCode init(const Command &Request, llvm::raw_ostream &Out) {
  const std::string &Given = Request.Paths.front();
  if (!fs::is_directory(Given))
    return fail(llvm::createStringError("'init' needs a folder, and '" + Given + "' is none"));
  const std::string Folder = canonicalPath(Given);
  if (llvm::Error Error = checkUnconfigured(Folder))
    return fail(std::move(Error));
  Report Whole;
  const std::string Baseline = pathIn(Folder, BaselineName);
  if (Request.WantsBaseline && !isTaken(Baseline)) {
    if (llvm::Error Error = lintPaths(Request.Paths, Request.Run).moveInto(Whole))
      return fail(std::move(Error));
    // A run on a tree is long enough for somebody to write a configuration meanwhile.
    if (llvm::Error Error = checkUnconfigured(Folder))
      return fail(std::move(Error));
    llvm::for_each(Whole.Warnings, warn);
  }
  const bool KeepsBaseline = Request.WantsBaseline && isTaken(Baseline);
  if (KeepsBaseline)
    if (llvm::Error Error = readBaseline(Baseline).takeError())
      return fail(std::move(Error));
  const bool MakesBaseline = !KeepsBaseline && !Whole.Findings.empty();
  if (llvm::Error Error =
          save(Folder, MakesBaseline ? &Whole : nullptr, KeepsBaseline || MakesBaseline))
    return fail(std::move(Error));

  if (Request.WantsBaseline && !KeepsBaseline) {
    writeGaps(Whole, Out);
    Out << summarize(Whole) << '\n';
  }
  Out << "Wrote " << printable(displayPath(pathIn(Folder, Configuration::FileName))) << ".\n";
  if (KeepsBaseline)
    Out << "It names " << printable(displayPath(Baseline))
        << ", which was there and is unchanged.\n";
  if (MakesBaseline) {
    Out << "Wrote " << printable(displayPath(Baseline))
        << ", so that only new findings are reported; --baseline none shows the present ones.\n";
    Out.flush();
    warnOfUncovered(Folder, Whole);
  }
  return Whole.countFiles(Status::Failed) > 0 ? ExitCode::Failure : ExitCode::Clean;
}

} // namespace cudalint
