#include "analyzer/driver/PythonAnalysis.h"

#include "analyzer/driver/FileAnalysis.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/python/Edits.h"
#include "analyzer/python/Placement.h"

#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using python::Placement;
using python::Program;

/// Through the log of the disk, so that a cached result stands only while these files do.
python::FileSource sourceOf(const Overlay &Texts, Workspace &Shared) {
  return [&Texts, Disk = createLoggingFileSystem(Shared.Read.Files)](
             const std::string &Path) -> std::optional<std::string> {
    if (Texts.contains(Path))
      return Texts.at(Path);
    const auto Status = Disk->status(Path);
    if (!Status || !Status->isRegularFile() || Status->getSize() > MaxSourceBytes)
      return std::nullopt;
    const auto Buffer = Disk->getBufferForFile(Path);
    return Buffer ? std::optional((*Buffer)->getBuffer().str()) : std::nullopt;
  };
}

/// The lines of \p Code that come from the lines \p Focus of the script.
std::pair<unsigned, unsigned> focusIn(const python::Text &Code, const python::Script &Linted,
                                      std::pair<unsigned, unsigned> Focus) {
  const unsigned Begin = Linted.codeOffsetAt(Linted.Lines.startOf(Focus.first));
  const unsigned End = Linted.codeOffsetAt(Linted.Lines.startOf(Focus.second + 1));
  std::pair<unsigned, unsigned> Lines;
  unsigned Line = 1;
  for (const auto [Byte, From] : llvm::zip_equal(Code.Bytes, Code.Origins)) {
    if (From.isWritten() && From.File == 0 && Begin <= From.Begin && From.Begin < End)
      Lines = {Lines.first == 0 ? Line : Lines.first, Line};
    Line += Byte == '\n' ? 1 : 0;
  }
  return Lines;
}

void addGap(FileReport &File, const python::Gap &Missing, const python::Project &Files) {
  const Location Where = Files.locate(Missing.At);
  File.Omissions.push_back({Where, Missing.Kernel, {}, Missing.Reason});
  if (!Missing.IsLoss || File.State != Status::Analyzed)
    return;
  File.State = Status::Partial;
  File.Reason = Where.File + ":" + std::to_string(Where.Line) + ": " + Missing.Reason;
}

class ProgramAnalysis {
public:
  ProgramAnalysis(const python::Project &Files, Program &Code, Settings &Chooser, Workspace &Shared)
      : Files(Files), Code(Code), Shared(Shared) {
    const std::string &File = Files[0].Path;
    BuildFlags Own = translateFlags(Code.Flags, Dialect::Nvcc, llvm::sys::path::parent_path(File),
                                    [](const std::string &Path) { return readTextFile(Path); });
    // With no architecture named, the libraries compile for the card at hand.
    Own.UsesDefaultArch = false;
    Options = Chooser.optionsFor(File, Code.IsLoose ? nullptr : &Own);
    // nvcc would read the file on disk.
    Options.Nvcc.clear();
    Options.ListsLaunches = false;
    Options.Focus = focusIn(Code.Code, Files[0], Options.Focus);
  }

  /// The edits of its fixes are still those of the program's text.
  Report run() {
    Report Result = analyze();
    // A launch that C++ rejects must not cost the kernels their check.
    const FileReport &File = Result.Files.front();
    if (const auto Rejected = llvm::find_if(File.Omissions,
                                            [&](const Unchecked &Place) {
                                              return Place.Where.File == File.Path &&
                                                     Place.Where.Offset >= Code.Code.size();
                                            });
        File.State == Status::Partial && Rejected != File.Omissions.end()) {
      const python::Origin Call =
          Analyzed.spanOf(Rejected->Where.Offset, Rejected->Where.EndOffset);
      python::Text Launches = std::exchange(Code.Launches, {});
      Report Guessed = analyze();
      const bool IsMended = Guessed.Files.front().State == Status::Analyzed;
      if (IsMended)
        Code.Gaps.push_back(
            {Call, "",
             "this call does not fit a kernel of the source, so the launches were guessed", false});
      if (IsMended || llvm::none_of(Result.Kernels, std::mem_fn(&KernelReport::IsLaunched))) {
        Result = std::move(Guessed);
      } else {
        // The fault is in the source, and the launches that C++ accepts still hold.
        Code.Launches = std::move(Launches);
        Analyzed = Code.whole();
      }
    }
    weigh(Result);
    return Result;
  }

  void place(Report &Result) const {
    Placement(Files, Code, Analyzed).place(Result);
    FileReport &File = Result.Files.front();
    // Those that the library adds are none of the user's concern.
    std::erase_if(File.MissingHeaders, [&](const std::string &Header) {
      const std::size_t At = Code.Code.view().rfind(Header);
      return At != llvm::StringRef::npos &&
             Code.Code.Origins[At].Made == python::Origin::Kind::Generated;
    });
    // A hole is the likely cause of any error, so it is named first.
    FileReport Holes;
    for (const python::Gap &Missing : Code.Gaps)
      addGap(Holes, Missing, Files);
    const bool HasLoss = Holes.State == Status::Partial;
    if (File.State == Status::Partial)
      for (const python::Gap &Missing : Code.Numbers)
        addGap(Holes, Missing, Files);
    llvm::append_range(File.Omissions, Holes.Omissions);
    if (Holes.State == Status::Partial && File.State != Status::Failed) {
      File.State = Status::Partial;
      File.Reason = Holes.Reason;
    }
    for (KernelReport &Kernel : Result.Kernels)
      if (HasLoss && Kernel.State == Status::Analyzed) {
        Kernel.State = Status::Partial;
        Kernel.Reason = Holes.Reason;
      }
    std::set<std::uint16_t> Read;
    for (const python::Origin &From : Code.Code.Origins)
      if (From.File != 0 && Read.insert(From.File).second)
        File.Included.push_back(Files[From.File].Path);
  }

private:
  Report analyze() {
    Analyzed = Code.whole();
    Options.Parsing.Texts[Files[0].Path] = Analyzed.Bytes;
    Options.Parsing.Embedding = [this](const Location &Where) {
      return Placement(Files, Code, Analyzed).place(Where);
    };
    return analyzeFile(Files[0].Path, Options, Shared);
  }

  /// Takes back what rests on our own code, or on a stand-in.
  void weigh(Report &Result) const {
    namespace topic = observe::topic;
    const auto Reads = [&](const Finding &F, observe::Topics Any) {
      return (std::ranges::find(Options.Rules, F.Rule, &Rule::Name)->Reads & Any) != 0;
    };
    const Placement Places(Files, Code, Analyzed);
    std::erase_if(Result.Findings, [&](const Finding &F) {
      return Places.isGenerated(F.Where) && !Reads(F, topic::Launches | topic::Tails);
    });
    for (Finding &F : Result.Findings) {
      std::vector<std::string> Assumed = Code.Assumptions;
      if (!Code.Numbers.empty() && Reads(F, topic::LocalArrays))
        Assumed.emplace_back("the values that Python puts in do not let the compiler unroll");
      if (Reads(F, topic::Faults))
        llvm::append_range(Assumed, Code.FaultAssumptions);
      if (Assumed.empty())
        continue;
      F.Level = Severity::Note;
      F.Fixes.clear();
      llvm::append_range(F.Assumptions, Assumed);
    }
    for (Estimate &Launch : Result.Estimates)
      llvm::append_range(Launch.Assumptions, Code.Assumptions);
  }

  const python::Project &Files;
  Program &Code;
  Workspace &Shared;
  RunOptions Options;
  python::Text Analyzed;
};

void merge(FileReport &Whole, FileReport Part) {
  if (Part.State > Whole.State) {
    Whole.State = Part.State;
    Whole.Reason = Part.Reason;
  }
  for (const auto Names :
       {&FileReport::MissingHeaders, &FileReport::Included, &FileReport::IncludeDirs})
    for (const std::string &Name : Part.*Names)
      if (!llvm::is_contained(Whole.*Names, Name))
        (Whole.*Names).push_back(Name);
  llvm::append_range(Whole.Skipped, Part.Skipped);
  for (Unchecked &Place : Part.Omissions)
    if (llvm::none_of(Whole.Omissions, [&](const Unchecked &Old) {
          return Old.Where == Place.Where && Old.describe() == Place.describe();
        }))
      Whole.Omissions.push_back(std::move(Place));
  Whole.HasToolkit &= Part.HasToolkit;
  Whole.HasUntriedFixes |= Part.HasUntriedFixes;
  if (Whole.Ir.empty())
    Whole.Ir = Part.Ir;
}

} // namespace

Report analyzePython(const std::string &File, Settings &Chooser, Workspace &Shared) {
  const Overlay Texts = Chooser.optionsFor(File).Parsing.Texts;
  const python::FileSource Read = sourceOf(Texts, Shared);
  auto Bytes = Read(File);
  if (!Bytes)
    return failedFile(File, llvm::toString(readSource(File, Texts).takeError()));
  auto Found = python::Extraction::run(File, std::move(*Bytes), Read);
  if (!Found)
    return failedFile(File, llvm::toString(Found.takeError()));

  std::deque<ProgramAnalysis> Analyses;
  std::vector<Report> Results;
  Results.reserve(Found->Programs.size());
  for (Program &Code : Found->Programs)
    Results.push_back(Analyses.emplace_back(Found->Files, Code, Chooser, Shared).run());
  python::placeEdits(*Found, Results);

  Report Whole;
  FileReport Entry{.Path = displayPath(File)};
  for (const python::Gap &Missing : Found->Gaps)
    addGap(Entry, Missing, Found->Files);
  for (const auto [Analysis, Result] : llvm::zip_equal(Analyses, Results)) {
    Analysis.place(Result);
    merge(Entry, std::exchange(Result.Files, {}).front());
    Whole.append(std::move(Result));
  }
  // A string that only looks like CUDA, as in a prompt or a test, must not fail a run.
  Entry.IsPassedOver = Entry.State == Status::Partial && !Found->Programs.empty() &&
                       llvm::all_of(Found->Programs, std::mem_fn(&Program::IsLoose));
  Whole.Files.push_back(std::move(Entry));
  return Whole;
}

} // namespace cudalint
