#include "cli/Verify.h"

#include "SampleSources.inc"
#include "analyzer/config/Settings.h"
#include "analyzer/driver/Fixing.h"
#include "analyzer/driver/Run.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/io/AtomicWriter.h"
#include "analyzer/output/Bundle.h"
#include "analyzer/output/Terminal.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>

namespace cudalint {
namespace {

namespace fs = llvm::sys::fs;

llvm::Error unpackSamples(const std::string &Folder) {
  if (const std::error_code Error = fs::create_directories(Folder))
    return llvm::createFileError(Folder, Error);
  for (const auto &Source : SampleSources)
    if (const std::error_code Error = writeAtomically(Folder + "/" + std::string(Source.Name),
                                                      Source.Text, Durability::Disposable))
      return llvm::createStringError("cannot write the samples to '" + Folder +
                                     "': " + Error.message());
  return llvm::Error::success();
}

/// Asks ptxas about the samples that enable a rule which needs it, or takes them out of \p Units
/// if there is no nvcc.
llvm::Expected<Report> lintSamples(std::vector<std::string> &Units, RunOptions Options,
                                   Settings &Chooser) {
  const auto Rest = std::ranges::stable_partition(Units, [&](const std::string &Unit) {
    const Preferences Wanted = Chooser.preferencesFor(Unit);
    return llvm::none_of(Options.Rules, [&](const Rule &R) {
      return R.NeedsPtxas && llvm::is_contained(Wanted.Enabled, R.Name);
    });
  });
  const std::vector<std::string> Compiled(Rest.begin(), Rest.end());
  Units.erase(Rest.begin(), Rest.end());
  auto Whole = lintPaths(Units, Options);
  if (!Whole)
    return Whole;
  if (llvm::Error Error = findNvcc(Options.Parsing.Cuda).moveInto(Options.Nvcc)) {
    warn("the samples that need ptxas are left out: " + llvm::toString(std::move(Error)));
    return Whole;
  }
  auto More = lintPaths(Compiled, Options);
  if (!More)
    return More;
  Whole->append(std::move(*More));
  llvm::append_range(Units, Compiled);
  llvm::sort(Units);
  return Whole;
}

llvm::Error emitFixes(const Command &Request, const std::string &Folder, const BundleRecipe &Recipe,
                      llvm::ArrayRef<std::string> Files, const Report &Before) {
  auto Fixed = fixPaths(Files, Request.Run, Request.AllowsUnsafe);
  if (!Fixed)
    return Fixed.takeError();
  if (Fixed->After.empty())
    return llvm::createStringError(Request.AllowsUnsafe
                                       ? "there is no fix to verify"
                                       : "there is no safe fix to verify; try --unsafe-fixes");
  for (const std::string &Line : Fixed->Applied)
    llvm::errs() << "would fix " << printable(Line) << '\n';
  RunOptions Options = Request.Run;
  Options.Parsing.Texts = Fixed->After;
  auto After = lintPaths(Files, Options);
  return After ? writeFixBundle(Folder, Recipe, Before, *After, Fixed->After, Fixed->Speedups,
                                Fixed->Rounds, Request.Verify.UsesSamples)
               : After.takeError();
}

llvm::Error emit(const Command &Request, const std::string &Folder) {
  auto Found = discoverSources(Request.Paths);
  if (!Found)
    return Found.takeError();
  if (!Found->NamedScripts.empty())
    return llvm::createStringError("'" + displayPath(Found->NamedScripts.front()) +
                                   "' is Python, and verify builds only programs of CUDA files");
  auto Chooser = Settings::create(Request.Run);
  if (!Chooser)
    return Chooser.takeError();
  auto Whole = Request.Verify.UsesSamples && !Request.Verify.ComparesFixes
                   ? lintSamples(Found->Units, Request.Run, *Chooser)
                   : lintPaths(Found->Units, Request.Run);
  if (!Whole)
    return Whole.takeError();
  // A bundle has one set of flags, which are those of the first file.
  const ParseOptions Parsing = Found->Units.empty()
                                   ? Request.Run.Parsing
                                   : Chooser->optionsFor(Found->Units.front()).Parsing;
  BundleRecipe Recipe{Parsing.Arch.Name,         Found->Units,
                      Parsing.Flags.IncludeDirs, {},
                      Request.Verify.NvccFlags,  Request.Verify.ProgramArguments};
  for (const llvm::StringRef Flag : Parsing.Flags.Macros)
    if (Flag.starts_with("-D"))
      Recipe.Defines.push_back(Flag.drop_front(2).str());
    else
      llvm::erase_if(Recipe.Defines, [&](llvm::StringRef Old) {
        return Old.split('=').first == Flag.drop_front(2);
      });
  for (const FileReport &File : Whole->Files) {
    if (File.State == Status::Failed)
      return llvm::createStringError(File.Path + ": " + File.Reason);
    if (File.State == Status::Partial)
      warn(File.Path + " was only partly analyzed: " + File.Reason);
    // It would be compiled twice.
    llvm::erase_if(Recipe.Units, [&](const std::string &Unit) {
      return llvm::is_contained(File.Included, Unit);
    });
  }
  if (Recipe.Units.empty())
    return llvm::createStringError("there is no source file to build");
  if (Request.Verify.ComparesFixes)
    return emitFixes(Request, Folder, Recipe, Found->Units, *Whole);
  if (!Request.Verify.UsesSamples) {
    RunOptions Timing = Request.Run;
    Timing.Estimates = Timing.ListsTimes = true;
    auto Timed = lintPaths(Found->Units, Timing);
    if (!Timed)
      return Timed.takeError();
    Whole->Estimates = std::move(Timed->Estimates);
  }
  return (Request.Verify.UsesSamples ? writeSampleBundle : writeProgramBundle)(Folder, Recipe,
                                                                               *Whole);
}

ExitCode runHarness(const Command &Request, const std::string &Bundle) {
  const std::string Self = fs::getMainExecutable(nullptr, nullptr);
  auto Harness =
      llvm::sys::findProgramByName("cuda-lint-verify", llvm::sys::path::parent_path(Self));
  if (!Harness)
    Harness = llvm::sys::findProgramByName("cuda-lint-verify");
  if (!Harness)
    return fail(
        llvm::createStringError("cuda-lint-verify is neither beside cuda-lint nor on the PATH"));
  const std::string Seconds = std::to_string(Request.Verify.Seconds);
  std::vector<llvm::StringRef> Arguments = {*Harness,
                                            "--timeout",
                                            Seconds,
                                            "--format",
                                            Request.Output == Command::Format::Json ? "json"
                                                                                    : "text",
                                            Bundle};
  const std::string &Toolkit = Request.Run.Parsing.Cuda.Root;
  if (!Toolkit.empty() && fs::exists(Toolkit + "/bin/nvcc"))
    Arguments.insert(Arguments.end(), {"--cuda-path", Toolkit});
  std::string Failure;
  const int Status =
      llvm::sys::ExecuteAndWait(*Harness, Arguments, std::nullopt, {}, 0, 0, &Failure);
  return Status < 0 ? fail(llvm::createStringError("cuda-lint-verify failed: " + Failure))
                    : static_cast<ExitCode>(Status);
}

} // namespace

ExitCode verify(Command Request) {
  llvm::SmallString<128> Made;
  if (const std::error_code Error = fs::createUniqueDirectory("cuda-lint", Made))
    return fail(llvm::createStringError("cannot make a temporary folder: " + Error.message()));
  const std::string Scratch = Made.str().str();
  const llvm::scope_exit RemoveScratch([&] { std::ignore = fs::remove_directories(Scratch); });
  if (Request.Verify.UsesSamples) {
    Request.Paths = {Scratch + "/samples"};
    if (llvm::Error Error = unpackSamples(Request.Paths.front()))
      return fail(std::move(Error));
  }
  const bool OnlyEmits = !Request.Verify.BundleFolder.empty();
  const std::string Bundle = OnlyEmits ? Request.Verify.BundleFolder : Scratch + "/bundle";
  if (llvm::Error Error = emit(Request, Bundle))
    return fail(std::move(Error));
  if (!OnlyEmits)
    return runHarness(Request, Bundle);
  llvm::errs() << "cuda-lint: wrote the bundle " << printable(Bundle)
               << "; run cuda-lint-verify on it where there is a GPU\n";
  return ExitCode::Clean;
}

} // namespace cudalint
