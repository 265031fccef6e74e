#include "analyzer/driver/Run.h"

#include "analyzer/driver/FileAnalysis.h"
#include "analyzer/driver/Inclusion.h"
#include "analyzer/driver/PythonAnalysis.h"
#include "analyzer/driver/ResultCache.h"
#include "analyzer/driver/Transport.h"
#include "analyzer/driver/Workers.h"
#include "analyzer/finding/SourceText.h"
#include "analyzer/fix/Formatting.h"
#include "analyzer/fix/HeaderFixes.h"
#include "analyzer/frontend/CacheFolder.h"
#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/KernelScan.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/frontend/Vendored.h"
#include "analyzer/python/Extraction.h"
#include "analyzer/triage/Triage.h"

#include <llvm/ADT/ScopeExit.h>

#include <set>

namespace cudalint {
namespace {

/// A run on more files is taken for one on a tree, and not on the files that somebody is editing.
constexpr std::size_t MaxEditedFiles = 4;

std::vector<std::string> includersOf(const std::string &Header, Settings &Chooser,
                                     Workspace &Shared) {
  std::vector<std::string> Units = Shared.Headers.findIncluders(Header);
  llvm::erase_if(Units, [&](const std::string &File) { return Chooser.excludes(File); });
  return Units;
}

void prepare(Workspace &Shared, const std::string &File, const ParseOptions &Parsing) {
  Shared.Headers.prepare(File);
  Shared.Preludes.find(Parsing, Prelude::Standard, /*MayBuild=*/false);
}

/// Puts the files that include them in the place of the named headers. Of those that none includes,
/// only a `.cuh` file is known to be CUDA.
void takeIncluders(Sources &Found, Settings &Chooser, Workspace &Shared) {
  std::set<std::string> Units(Found.Units.begin(), Found.Units.end());
  llvm::erase_if(Found.NamedHeaders, [&](const std::string &Header) {
    const std::vector<std::string> Includers = includersOf(Header, Chooser, Shared);
    Units.insert(Includers.begin(), Includers.end());
    return !Header.ends_with(".cuh");
  });
  Found.Units.assign(Units.begin(), Units.end());
}

/// Makes units of the scripts that may hold CUDA. The others are listed only if they were named.
void takeScripts(Sources &Found, const Overlay &Texts, Settings &Chooser, Report &Whole) {
  for (const std::vector<std::string> *Scripts : {&Found.Scripts, &Found.NamedScripts})
    for (const std::string &File : *Scripts) {
      const bool IsNamed = Scripts == &Found.NamedScripts;
      auto Bytes = readSource(File, Texts);
      llvm::Error Fault = Bytes ? decodeText(*Bytes).takeError() : Bytes.takeError();
      const bool IsText = !Fault;
      const std::string Reason = llvm::toString(std::move(Fault));
      if (IsText ? python::mayHoldCuda(*Bytes) : IsNamed)
        Found.Units.push_back(File);
      else if (IsNamed && !Chooser.excludes(File))
        Whole.Files.push_back({displayPath(File)});
      else if (!IsText && isFile(File) && !Chooser.excludes(File))
        Chooser.Warnings.push_back("'" + displayPath(File) +
                                   "' was not searched for CUDA: " + Reason);
    }
  llvm::sort(Found.Units);
}

class Linter {
public:
  Linter(const RunOptions &Given, Settings &Chooser, Workspace &Shared)
      : Given(Given), Chooser(Chooser), Shared(Shared) {}

  /// The results are in the order of \p Files, whichever worker ends first.
  std::vector<Report> lint(llvm::ArrayRef<std::string> Files,
                           llvm::ArrayRef<std::vector<TemplateName>> Templates = {}) {
    std::vector<Report> Results(Files.size());
    RunOptions Options;
    Total += Files.size();
    runWorkers(
        Files.size(), {Given.Jobs, Given.FileTimeLimit},
        [&](std::size_t Index) {
          const Report Result = isPython(Files[Index])
                                    ? analyzePython(Files[Index], Chooser, Shared)
                                    : analyzeFile(Files[Index], Options, Shared);
          std::string Bytes = encodeResult(Result);
          if (Result.Files.front().State != Status::Failed)
            Cache.store(Files[Index], Options, Bytes);
          return Bytes;
        },
        [&](std::size_t Index, llvm::Expected<std::string> Output) {
          if (!Output)
            Results[Index] = failedFile(Files[Index], llvm::toString(Output.takeError()));
          else if (auto Decoded = decodeResult(*Output))
            Results[Index] = std::move(*Decoded);
          else
            Results[Index] = failedFile(Files[Index], "the analysis gave no result");
          if (Given.OnProgress)
            Given.OnProgress(++Finished, Total);
        },
        [&](std::size_t Index) {
          Options = Chooser.optionsFor(Files[Index]);
          Chooser.warnIfIncomplete(Options.Parsing.Flags);
          if (!Templates.empty())
            Options.Templates = Templates[Index];
          auto Kept = Cache.find(Files[Index], Options);
          if (!Kept)
            prepareWorker(Files[Index], Options.Parsing);
          return Kept;
        });
    reconcileFixes(Files, Results, Shared.Headers);
    for (Report &Result : Results)
      formatFixes(Result, Given.Parsing.Texts);
    for (const auto [File, Result] : llvm::zip_equal(Files, Results))
      for (const TemplateName &Name : Result.Files.front().Unused)
        Unused.try_emplace(Name, File);
    return Results;
  }

  /// Studies the kernel templates in \p Headers that no file has used, each through one that
  /// includes it.
  void addUnusedTemplates(const std::set<std::string> &Headers, Report &Whole) {
    for (const KernelReport &Kernel : Whole.Kernels)
      Unused.erase({Kernel.Where.File, Kernel.Name});
    std::vector<std::string> Files;
    std::vector<std::vector<TemplateName>> Templates;
    for (const auto &[Name, File] : Unused) {
      if (!Headers.contains(canonicalPath(Name.first)))
        continue;
      if (Files.empty() || Files.back() != File || Templates.back().back().first != Name.first) {
        Files.push_back(File);
        Templates.emplace_back();
      }
      Templates.back().push_back(Name);
    }
    std::vector<Report> Results = lint(Files, Templates);
    for (const auto [Names, Result] : llvm::zip_equal(Templates, Results)) {
      FileReport &File = Result.Files.front();
      File = File.standingFor(Names.front().first);
      if (File.State == Status::Analyzed && File.Omissions.empty())
        Result.Files.clear();
      Whole.append(std::move(Result));
    }
  }

  /// What a file that includes \p Header finds in it, if there is such a file.
  std::optional<Report> lintThroughIncluder(const std::string &Header) {
    const std::vector<std::string> Includers = includersOf(Header, Chooser, Shared);
    if (Includers.empty())
      return std::nullopt;
    Report Result = std::move(lint(Includers.front()).front());
    FileReport &File = Result.Files.front();
    if (!llvm::is_contained(File.Included, Header))
      return std::nullopt;
    File = File.standingFor(displayPath(Header));
    File.Included.clear();
    llvm::erase_if(Result.Findings, [&](const Finding &F) { return F.Where.File != File.Path; });
    llvm::erase_if(Result.Kernels,
                   [&](const KernelReport &K) { return K.Where.File != File.Path; });
    return Result;
  }

private:
  /// Does here, once, what each worker would otherwise do for itself.
  void prepareWorker(const std::string &File, const ParseOptions &Parsing) {
    if (++Started == 1) {
      if (Parsing.UseCache)
        pruneCacheFolder(std::chrono::hours(1));
      return;
    }
    prepare(Shared, File, Parsing);
  }

  const RunOptions &Given;
  Settings &Chooser;
  Workspace &Shared;
  ResultCache Cache{Shared};
  std::map<TemplateName, std::string> Unused; ///< With the first file that has passed each over.
  std::size_t Started = 0, Finished = 0, Total = 0;
};

/// The kernels in the text of \p File, which no parse has read.
std::vector<Unchecked> kernelsIn(const std::string &File) {
  const std::string Text = llvm::expectedToOptional(readTextFile(File)).value_or("");
  const std::vector<WrittenKernel> Written = scanForKernels(Text);
  const SourceText Lines(Written.empty() ? "" : llvm::StringRef(Text));
  std::vector<Unchecked> Kernels;
  Kernels.reserve(Written.size());
  for (const WrittenKernel &Kernel : Written)
    Kernels.push_back({Lines.locate(displayPath(File), Kernel.Offset, Kernel.Offset),
                       Kernel.Name,
                       {},
                       "its file was passed over; name it, or the build that compiles it as CUDA"});
  return Kernels;
}

/// Of a vendored header, a file studies only the kernels that it launches.
bool speaksFor(const Report &Includer, const std::string &Header) {
  const std::string Shown = displayPath(Header);
  return !isVendoredFor(Header, canonicalPath(Includer.Files.front().Path)) ||
         llvm::any_of(Includer.Kernels,
                      [&](const KernelReport &K) { return K.Where.File == Shown; });
}

/// Lists those of \p Sources that hold kernels and are part of no file that was linted.
void listPassedOver(llvm::ArrayRef<std::string> Sources, Report &Whole) {
  std::set<std::string> Read;
  for (const FileReport &File : Whole.Files)
    Read.insert(File.Included.begin(), File.Included.end());
  for (const std::string &Path : Sources)
    if (auto Kernels = Read.contains(Path) ? std::vector<Unchecked>() : kernelsIn(Path);
        !Kernels.empty())
      Whole.Files.push_back({.Path = displayPath(Path),
                             .State = Status::Partial,
                             .Reason = "it holds a kernel, but nothing says that it is CUDA",
                             .IsPassedOver = true,
                             .Omissions = std::move(Kernels)});
}

} // namespace

void warmUp(Workspace &Shared, const std::string &File, const RunOptions &Options) {
  if (const auto Open = Options.Parsing.Texts.find(File);
      isPython(File) && Open != Options.Parsing.Texts.end() && !python::mayHoldCuda(Open->second))
    return;
  if (auto Chooser = llvm::expectedToOptional(Settings::create(Options)))
    prepare(Shared, File, Chooser->optionsFor(File).Parsing);
}

llvm::Expected<Report> lintPaths(llvm::ArrayRef<std::string> Paths, const RunOptions &Options) {
  Workspace Shared;
  return lintPaths(Paths, Options, Shared);
}

llvm::Expected<Report> lintPaths(llvm::ArrayRef<std::string> Paths, const RunOptions &Options,
                                 Workspace &Shared) {
  auto Chooser = Settings::create(Options);
  if (!Chooser)
    return Chooser.takeError();
  auto Found = discoverSources(
      Paths, [&](llvm::StringRef File) { return Chooser->isBuiltAsCuda(File); },
      Options.Parsing.Texts);
  if (!Found)
    return Found.takeError();
  Report Whole;
  takeScripts(*Found, Options.Parsing.Texts, *Chooser, Whole);
  std::set<std::string> Covered;
  for (const auto *Files :
       {&Found->Units, &Found->Headers, &Found->NamedHeaders, &Found->OtherHeaders})
    llvm::copy_if(*Files, std::inserter(Covered, Covered.end()),
                  [&](const std::string &File) { return !Chooser->excludes(File); });
  if (Options.TakesIncluders)
    takeIncluders(*Found, *Chooser, Shared);
  for (auto *Files : {&Found->Units, &Found->Headers, &Found->NamedHeaders})
    Whole.Excluded +=
        std::erase_if(*Files, [&](const std::string &File) { return Chooser->excludes(File); });
  for (auto *Files : {&Found->OtherHeaders, &Found->OtherSources})
    std::erase_if(*Files, [&](const std::string &File) { return Chooser->excludes(File); });
  if (llvm::Error Error = Chooser->check())
    return Error;

  Shared.OptionsFor = [&](const std::string &File) { return Chooser->optionsFor(File).Parsing; };
  Shared.Excludes = [&](const std::string &File) { return Chooser->excludes(File); };
  const llvm::scope_exit Forget([&] {
    Shared.OptionsFor = nullptr;
    Shared.Excludes = nullptr;
  });
  Shared.BuildsPreambles = Found->Units.size() <= MaxEditedFiles;
  Linter Tool(Options, *Chooser, Shared);
  const std::vector<Report> Units = Tool.lint(Found->Units);
  appendWithPartners(
      Found->Units, Units, Shared,
      [&](llvm::ArrayRef<std::string> Files) { return Tool.lint(Files); }, Whole);
  std::map<std::string, const FileReport *> Readers;
  std::set<std::string> Read;
  for (const Report &Result : Units)
    for (const std::string &Header : Result.Files.front().Included) {
      Read.insert(Header);
      if (speaksFor(Result, Header))
        Readers.try_emplace(Header, &Result.Files.front());
    }
  std::set<std::string> FullySeen(Found->Units.begin(), Found->Units.end());
  llvm::erase_if(Found->Headers, [&](const std::string &Header) {
    if (Readers.contains(Header))
      FullySeen.insert(Header);
    return Readers.contains(Header) || (Read.contains(Header) && kernelsIn(Header).empty());
  });
  for (const std::string &Header : Found->OtherHeaders)
    if (!Readers.contains(Header) && !kernelsIn(Header).empty() && !Chooser->isSystemHeader(Header))
      Found->Headers.push_back(Header);
  llvm::sort(Found->Headers);
  appendHeaders(Found->Headers, Tool.lint(Found->Headers), Whole);
  for (const std::string &Header : Found->NamedHeaders)
    if (Readers.contains(Header))
      Whole.Files.push_back(Readers[Header]->standingFor(displayPath(Header)));
    else if (auto Part = Tool.lintThroughIncluder(Header))
      Whole.append(std::move(*Part));
    else
      Whole.append(std::move(Tool.lint(Header).front()));
  Tool.addUnusedTemplates(Covered, Whole);
  for (const UnreadableFolder &Folder : Found->Unreadable)
    if (!Chooser->excludes(Folder.Path + "/."))
      Whole.append(failedFile(Folder.Path, "cannot read the folder: " + Folder.Reason));
  listPassedOver(Found->OtherSources, Whole);
  for (FileReport &File : Whole.Files)
    std::erase_if(File.Omissions, [&](const Unchecked &Place) {
      return Chooser->excludes(canonicalPath(Place.Where.File));
    });

  Whole.normalize();
  if (llvm::Error Error = triage(Whole, FullySeen, Options, *Chooser))
    return Error;
  Whole.Warnings = std::move(Chooser->Warnings);
  return Whole;
}

} // namespace cudalint
