#include "analyzer/warp/Study.h"

#include "analyzer/warp/Hints.h"
#include "analyzer/warp/HostRuns.h"
#include "analyzer/warp/Shapes.h"
#include "analyzer/warp/Templates.h"
#include "analyzer/warp/Trials.h"

#include <clang/AST/DeclTemplate.h>

#include <set>

namespace cudalint::warp {

using namespace clang;

namespace {

constexpr unsigned MaxLaunchesPerKernel = 6;
constexpr unsigned MaxLaunchesPerSite = 3;
/// Small enough that its inner block lies below the stand-in for a size.
constexpr gpu::Dim3 GuessedGrid{4, 3, 2};

std::uint64_t hashOf(gpu::Dim3 Size) { return mix(mix(Size.X, Size.Y), Size.Z); }

/// Equal for launches that a warp cannot tell apart.
std::uint64_t signatureOf(const Launch &Start) {
  std::uint64_t Hash =
      mix(mix(hashOf(Start.Grid.Size), hashOf(Start.Block.Size)), Start.SharedBytes.value_or(1));
  for (const auto &Pointee : Start.Pointees)
    Hash += Pointee.second.isPageable() ? keyOf(Start.Site) : 0;
  for (const ContentsRef &Argument : Start.Arguments)
    for (const Cell &C : Argument ? llvm::ArrayRef(Argument->Cells) : llvm::ArrayRef<Cell>()) {
      const bool IsData =
          C.Type.Kind == Scalar::Pointer && Address(C.Held.Bits[0]).space() != Space::Function;
      if (C.Type.Kind != Scalar::Float)
        Hash = mix(Hash, IsData ? C.Held.Bits[0] % gpu::LineBytes : C.Held.Bits[0]);
    }
  return Hash;
}

/// A few launches that differ: the first of each block shape, then the first of each site.
std::vector<Launch> pickLaunches(llvm::ArrayRef<LaunchFact> All, const FunctionDecl *Kernel) {
  std::vector<Launch> Picked;
  std::set<std::uint64_t> Signatures;
  std::set<std::uint64_t> Blocks;
  for (unsigned Round = 0; Round <= MaxLaunchesPerSite; ++Round)
    for (const LaunchFact &Fact : All) {
      const Launch &Start = Fact.Start;
      if (Start.Kernel == Kernel && Picked.size() < MaxLaunchesPerKernel &&
          (Round == 0 ? Blocks.insert(hashOf(Start.Block.Size)).second : Start.Ordinal < Round) &&
          Signatures.insert(signatureOf(Start)).second)
        Picked.push_back(Start);
    }
  return Picked;
}

/// Leaves the arguments that rest on stand-ins to be filled in afresh.
Launch withoutStandIns(Launch Start) {
  for (ContentsRef &Argument : Start.Arguments)
    if (Argument)
      llvm::erase_if(makeWritable(Argument).Cells,
                     [](const Cell &C) { return !C.Held.From.isKnown(); });
  return Start;
}

/// Whether the first trial shows something that other stand-ins might not.
bool needsMoreTrials(const Trial &First) {
  const bool IsShaky = !First.Start.Block.origin().isKnown() || First.Start.IsInstanceGuessed;
  const bool IsSuspect =
      !First.Hazards.empty() ||
      llvm::any_of(llvm::make_second_range(First.ConstantReads),
                   [](const ConstantFact &Fact) { return Fact.Addresses > 2 * Fact.Requests; });
  return (IsShaky && IsSuspect) ||
         llvm::any_of(First.Accesses,
                      [&](const AccessFact &Fact) {
                        return Fact.IsWasteful && (IsShaky || !Fact.From.isKnown());
                      }) ||
         llvm::any_of(llvm::make_second_range(First.Branches), [&](const BranchFact &Fact) {
           return Fact.Splits > 0 && !Fact.From.has(Origin::Scattered) &&
                  (IsShaky || !Fact.From.isKnown());
         });
}

class Student {
public:
  Student(Program &Code, const Inventory &Found) : Code(Code), Found(Found), Host(Code, Found) {}

  Study run();

private:
  /// What a kernel's trials need besides its KernelStudy, at the same index.
  struct Subject {
    Hints Stated;
    std::vector<const FunctionDecl *> GuessedInstances;
  };

  void addKernel(const FunctionDecl *Kernel, std::vector<const FunctionDecl *> GuessedInstances);
  void addLaunch(const Launch &Start, bool IsFromHost);
  void runFirstTrials(std::size_t Index, bool MayGuess);
  void runOtherTrials(std::size_t Index, LaunchStudy &Launched);
  Launch complete(Launch Start, const Subject &About, unsigned Guess);
  void reportLosses();

  Program &Code;
  const Inventory &Found;
  HostRuns Host;
  Study Result;
  std::vector<Subject> Subjects;
};

void Student::addKernel(const FunctionDecl *Kernel,
                        std::vector<const FunctionDecl *> GuessedInstances) {
  KernelStudy &Added = Result.Kernels.emplace_back();
  Added.Kernel = Kernel;
  Subject &About = Subjects.emplace_back();
  About.GuessedInstances = std::move(GuessedInstances);
  if (Kernel->isDependentContext()) {
    const ParseError *Error = Code.errorIn(Kernel);
    Added.Gap = Code.Unit.describe(
        Error
            ? *Error
            : ParseError{Kernel->getLocation(),
                         "the template is never instantiated, and no plausible arguments compile"});
  } else if (llvm::Error Error = readHints(Code, Kernel).moveInto(About.Stated)) {
    Added.Gap = Code.Unit.describe(ParseError{
        Kernel->getLocation(), "bad cuda-lint comment: " + llvm::toString(std::move(Error))});
  }
}

void Student::addLaunch(const Launch &Start, bool IsFromHost) {
  bool IsSteady = Start.Block.origin().isKnown();
  if (!IsSteady && IsFromHost && Start.Block.Size.volume() % WarpSize != 0) {
    const auto Other = Host.counterpart(Start, Scenario::Odd);
    IsSteady = Other && Other->Block.Size == Start.Block.Size;
  }
  Result.Launches.push_back({Start, IsSteady});
}

/// Makes \p Start fit to run, with the \p Guess th plausible shape if it has none.
Launch Student::complete(Launch Start, const Subject &About, unsigned Guess) {
  Origin Assumed;
  Assumed.add(Origin::Assumed);
  if (!About.GuessedInstances.empty()) {
    Start.Kernel = About.GuessedInstances[Guess % About.GuessedInstances.size()];
    Start.IsInstanceGuessed = true;
  }
  if (!Start.Site || Start.IsBlockGuessed || !gpu::isLaunchable(Start.Block.Size)) {
    const std::vector<gpu::Dim3> Shapes = plausibleBlocks(Code, Start.Kernel);
    Start.Block = {Shapes[Guess % Shapes.size()], {Assumed, Assumed, Assumed}};
    Start.IsBlockGuessed = true;
  }
  if (!Start.Site || Start.Grid.Size.volume() == 0)
    Start.Grid = {GuessedGrid, {Assumed, Assumed, Assumed}};
  About.Stated.applyTo(Start);
  return Start;
}

void Student::runFirstTrials(std::size_t Index, bool MayGuess) {
  KernelStudy &Studied = Result.Kernels[Index];
  if (!Studied.Launches.empty() || Studied.Kernel->isDependentContext())
    return;
  std::vector<Launch> Starts = pickLaunches(Result.Launches, Studied.Kernel);
  if (Starts.empty() && MayGuess)
    Starts.emplace_back().Kernel = Studied.Kernel;
  for (const Launch &Start : Starts) {
    Trial First = runTrial(Code, complete(Start, Subjects[Index], 0), Scenario::Round);
    if (Studied.Gap.empty())
      Studied.Gap = First.Gap;
    for (const Launch &Child : First.Children)
      addLaunch(Child, /*IsFromHost=*/false);
    Studied.Launches.emplace_back().Trials.push_back(std::move(First));
  }
}

void Student::runOtherTrials(std::size_t Index, LaunchStudy &Launched) {
  if (!needsMoreTrials(Launched.main()))
    return;
  const Launch First = Launched.main().Start;
  for (const Scenario Case : {Scenario::Odd, Scenario::Benign}) {
    const auto Other = First.Site ? Host.counterpart(First, Case) : std::nullopt;
    const Launch Start = complete(Other.value_or(withoutStandIns(First)), Subjects[Index],
                                  static_cast<unsigned>(Case));
    Launched.Trials.push_back(runTrial(Code, Start, Case));
  }
}

void Student::reportLosses() {
  const ParseLog &Log = Code.Unit.log();
  const SourceManager &Sources = Code.Unit.sources();
  const auto Lose = [&](SourceLocation Where, const char *What) {
    // The error that did it is most likely the first on that line, or else the last before it.
    const ParseError *Cause = Log.Errors.empty() ? nullptr : &Log.Errors.front();
    for (const ParseError &Error : Log.Errors)
      if (Error.Where.isValid() &&
          Sources.getFileID(Sources.getExpansionLoc(Error.Where)) ==
              Sources.getFileID(Sources.getExpansionLoc(Where)) &&
          Sources.getExpansionLineNumber(Error.Where) <= Sources.getExpansionLineNumber(Where))
        Cause = &Error;
    Result.Gaps.push_back(Code.Unit.describe(Where) + ": " + What + " could not be parsed" +
                          (Cause ? " (" + Code.Unit.describe(*Cause) + ")" : ""));
  };
  for (const SourceLocation Where : Found.LostKernels)
    Lose(Where, "a kernel");
  for (const SourceLocation Where : Found.LostLaunches)
    Lose(Where, "a launch");
}

Study Student::run() {
  for (const FunctionDecl *Kernel : Found.Kernels)
    addKernel(Kernel, {});
  for (FunctionTemplateDecl *Template : Found.UnusedTemplates) {
    const std::vector<const FunctionDecl *> Instances = instantiatePlausibly(Code, Template);
    addKernel(Instances.empty() ? Template->getTemplatedDecl() : Instances.front(), Instances);
  }
  for (const Launch &Start : Host.launches(Scenario::Round))
    addLaunch(Start, /*IsFromHost=*/true);

  // A kernel that only other kernels launch waits for them. Parents mostly stand below their
  // children, so guessing goes upward. All first trials come first, as they teach the roles.
  for (std::size_t Index = 0; Index < Subjects.size(); ++Index)
    runFirstTrials(Index, /*MayGuess=*/false);
  for (std::size_t Index = Subjects.size(); Index-- > 0;)
    runFirstTrials(Index, /*MayGuess=*/true);
  for (std::size_t Index = 0; Index < Subjects.size(); ++Index)
    for (LaunchStudy &Launched : Result.Kernels[Index].Launches)
      runOtherTrials(Index, Launched);
  reportLosses();
  Result.Host = std::move(Host.Facts);
  Result.Functions = Found.Functions;
  return std::move(Result);
}

} // namespace

Study studyFile(Program &Code) {
  const Inventory Found = takeInventory(Code);
  Study First = Student(Code, Found).run();
  // The first run tells which unknowns are totals, and had too small a stand-in for them.
  return Code.Unknown.totalsFound() == 0 ? std::move(First) : Student(Code, Found).run();
}

} // namespace cudalint::warp
