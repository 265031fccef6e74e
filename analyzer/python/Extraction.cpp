#include "analyzer/python/Extraction.h"

#include "analyzer/frontend/KernelScan.h"
#include "analyzer/python/Cells.h"
#include "analyzer/python/Evaluator.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

constexpr unsigned MaxPassesPerRound = 24, MaxRounds = 4;
/// Of the texts that one call compiles. Each takes as long as a file.
constexpr std::size_t MaxVariants = 6;

/// Reads comments such as `# cuda-lint: assume tile=32 dtype=float`.
llvm::StringMap<Value> readAssumptions(const Script &Linted) {
  llvm::StringMap<Value> Assumed;
  for (const Cell &Next : Linted.Cells)
    for (const StringRef Comment : Next.Parsed ? Next.Parsed->Comments : std::vector<StringRef>()) {
      const Origin At{0, Linted.offsetOf(Comment), Linted.offsetOf(Comment),
                      Origin::Kind::Substituted};
      const std::vector<Text> Words = splitWords({Comment.ltrim('#'), At});
      if (Words.size() < 2 || Words[0].Bytes != "cuda-lint:" || Words[1].Bytes != "assume")
        continue;
      for (const Text &Word : llvm::drop_begin(Words, 2)) {
        const auto [Name, Setting] = Word.view().split('=');
        std::int64_t Integer = 0;
        Assumed[Name] = llvm::to_integer(Setting, Integer) ? Value(Integer)
                        : Setting == "True" || Setting == "False"
                            ? Value(Setting == "True")
                            : makeString({Setting.trim("\"'"), At});
      }
    }
  return Assumed;
}

/// Of the functions that have not been run, those that none of the others names.
std::set<const Node *> findEntries(const Script &Linted, const std::set<const Node *> &Done) {
  std::set<const Node *> Waiting;
  llvm::StringSet<> Named;
  Linted.walk([&](const Node &Function) {
    if (Function.Kind != "function_definition" || Done.contains(&Function))
      return true;
    Waiting.insert(&Function);
    Function["body"].walk([&](const Node &Part) {
      if (Part.Kind == "identifier" && Part.Spelling != Function["name"].Spelling)
        Named.insert(Part.Spelling);
      return true;
    });
    return false;
  });
  std::set<const Node *> Entries = Waiting;
  std::erase_if(Entries,
                [&](const Node *Next) { return Named.contains((*Next)["name"].Spelling); });
  return Entries.empty() ? Waiting : Entries;
}

void runPasses(Survey &Shared, const std::set<const Node *> &Entries) {
  Shared.Ways.noteNews();
  for (unsigned Pass = 0;
       Pass < MaxPassesPerRound && !Shared.Ways.isSettled() && Shared.Steps < Evaluator::MaxSteps;
       ++Pass)
    Evaluator(Shared).run(Entries);
}

/// Runs the module alone, then with the functions that nothing calls, then with those still left.
void explore(Survey &Shared) {
  std::set<const Node *> Entries;
  for (unsigned Round = 0; Round <= MaxRounds; ++Round) {
    runPasses(Shared, Entries);
    std::set<const Node *> Done = Shared.Entered;
    Done.insert(Entries.begin(), Entries.end());
    std::set<const Node *> More = findEntries(Shared.Files[0], Done);
    if (More.empty())
      break;
    Entries.merge(More);
  }
  const std::deque<Source> &All = Shared.Found.Sources;
  Shared.PrefersDefaults =
      !All.empty() && llvm::all_of(All, [](const Source &Any) { return Any.Code.hasHoles(); });
  if (Shared.PrefersDefaults)
    runPasses(Shared, Entries);
}

/// Takes in the kernels and the compilers' calls that no pass has come to.
void sweep(Survey &Shared) {
  Shared.Files[0].walk([&](const Node &Part) {
    // A string that is a statement is a docstring, or code that is commented out.
    if (Part.Kind == "expression_statement" && Part.child(0).Kind.ends_with("string"))
      return false;
    if (const StringRef Callee = Part["function"].Spelling;
        isCompilerName(Callee.substr(Callee.rfind('.') + 1)) &&
        !Shared.Found.Reached.contains(&Part))
      Evaluator(Shared).evaluateAlone(Part);
    if (!Part.Kind.ends_with("string") || !Part.Spelling.contains("__global__"))
      return true;
    const auto Seen = Shared.Found.Loose.lower_bound({0, Part.Begin});
    if (Seen == Shared.Found.Loose.lower_bound({0, Part.End}))
      if (const Value String = Evaluator(Shared).evaluateAlone(Part); textIn(String))
        Shared.Found.addLoose(*textIn(String));
    return false;
  });
}

using Place = std::pair<std::uint16_t, unsigned>;

class Selection {
public:
  Selection(const Harvest &Found, Extraction &Result) : Found(Found), Result(Result) {}

  /// Takes those texts of one call that bring the most code that the others lack.
  void addVariants(std::vector<const Source *> All) {
    const bool Varies = All.size() > 1;
    const auto Holes = [](const Source *Any) { return Any->Code.view().count(Text::HoleByte); };
    std::set<Place> Seen;
    for (std::size_t Count = 0; !All.empty(); ++Count) {
      const auto Best = std::ranges::max_element(All, {}, [&](const Source *Any) {
        const std::size_t New = countNew(Any->Code, Seen);
        return std::tuple(New > 0, Holes(Any) == 0, !Any->Launches.empty(), New, -Holes(Any) - 1);
      });
      const Source &Next = **Best;
      const bool IsNew = countNew(Next.Code, Seen) > 0;
      if (Count == MaxVariants && IsNew)
        Result.Gaps.push_back({Next.At, "",
                               "of the sources that this call is given, only " +
                                   std::to_string(MaxVariants) + " were checked",
                               false});
      if (Count == MaxVariants)
        return;
      All.erase(Best);
      // With other values, the same code is worth checking again if those are known.
      if (Count > 0 && !IsNew && Holes(&Next) > 0)
        continue;
      for (const Origin &From : Next.Code.Origins)
        if (isLeading(From))
          Seen.emplace(From.File, From.Literal);
      add(Next, Varies);
    }
  }

  void addLoose() {
    std::vector<std::pair<Place, const Text *>> All;
    for (const auto &[Where, String] : Found.Loose)
      if (Where.first == 0)
        All.emplace_back(Where, &String);
    std::ranges::stable_sort(All, std::greater(),
                             [](const auto &Any) { return Any.second->size(); });
    for (const auto &[Where, String] : All)
      if (!Covered.contains(Where) && definesKernelAt(*String, Where))
        add({.At = {0, Where.second, Where.second},
             .By = Source::Compiler::Unknown,
             .Code = *String},
            /*Varies=*/false);
  }

private:
  static bool isLeading(const Origin &From) { return From.Made != Origin::Kind::Generated; }

  static std::size_t countNew(const Text &Code, const std::set<Place> &Seen) {
    std::set<Place> New;
    for (std::size_t At = 0; At < Code.size(); ++At)
      if (const Origin &From = Code.Origins[At];
          isLeading(From) && (At == 0 || !From.sharesLiteralWith(Code.Origins[At - 1])) &&
          !Seen.contains({From.File, From.Literal}))
        New.emplace(From.File, From.Literal);
    return New.size();
  }

  static bool definesKernelAt(const Text &Code, const Place &Where) {
    return llvm::any_of(scanForKernels(Code.view()), [&](const WrittenKernel &Kernel) {
      return Place(Code.Origins[Kernel.Offset].File, Code.Origins[Kernel.Offset].Begin) == Where;
    });
  }

  void add(const Source &Given, bool Varies) {
    Program Made = assemble(Given, Found);
    Made.Varies |= Varies;
    const StringRef Code = Made.Code.view();
    for (std::size_t At = 0; (At = Code.find("__global__", At)) != StringRef::npos; ++At)
      Covered.emplace(Made.Code.Origins[At].File, Made.Code.Origins[At].Begin);
    if (llvm::none_of(Result.Programs, [&](const Program &Old) {
          return Old.Code.Bytes == Made.Code.Bytes && Old.Launches.Bytes == Made.Launches.Bytes &&
                 Old.Flags == Made.Flags &&
                 std::ranges::equal(Old.Code.Origins, Made.Code.Origins,
                                    [](const Origin &A, const Origin &B) {
                                      return !A.isWritten() || A.sharesLiteralWith(B);
                                    });
        }))
      Result.Programs.push_back(std::move(Made));
  }

  const Harvest &Found;
  Extraction &Result;
  std::set<Place> Covered;
};

/// Whether the linted script has a part in it. The others belong to the modules that it imports.
bool isOwn(const Source &Any) {
  return Any.At.File == 0 ||
         llvm::any_of(Any.Launches, [](const Launch &Start) { return Start.At.File == 0; }) ||
         llvm::any_of(Any.Code.Origins,
                      [](const Origin &From) { return From.File == 0 && From.isWritten(); });
}

} // namespace

bool mayHoldCuda(StringRef Bytes) {
  for (const StringRef Word :
       {"__global__", "load_inline", "RawKernel", "RawModule", "SourceModule", "nvrtcCreateProgram",
        "_compile_kernel", "ElementwiseKernel", "ReductionKernel", "%%cuda", "%%cu"})
    // Not the start of a longer name, nor a word in a list of strings.
    for (StringRef Rest = Bytes; !(Rest = Rest.split(Word).second).empty();)
      if (!llvm::isAlnum(Rest.front()) && Rest.front() != '"' && Rest.front() != '\'')
        return true;
  return false;
}

llvm::Expected<Extraction> Extraction::run(const std::string &Path, std::string Bytes,
                                           FileSource Read) {
  auto Linted = Script::create(Path, std::move(Bytes));
  if (!Linted)
    return Linted.takeError();
  Extraction Result{{std::move(*Linted), std::move(Read)}};
  Survey Shared(Result.Files);
  Shared.Assumed = readAssumptions(Result.Files[0]);
  harvestCells(Result.Files[0], Shared.Found);
  explore(Shared);
  sweep(Shared);

  std::map<Place, std::vector<const Source *>> ByCall;
  for (const Source &Next : Shared.Found.Sources)
    if (!Next.IsIncomplete && isOwn(Next))
      ByCall[{Next.At.File, Next.At.Begin}].push_back(&Next);
  Selection Chosen(Shared.Found, Result);
  for (const auto &[Where, All] : ByCall)
    Chosen.addVariants(All);
  Chosen.addLoose();
  for (const auto &[At, Missing] : Shared.Found.Gaps)
    if (At->File == 0 && !ByCall.contains({0, At->Begin}))
      Result.Gaps.push_back(Missing);
  for (const Cell &Next : Result.Files[0].Cells)
    if (const auto Error = Next.Parsed ? Next.Parsed->Error : std::nullopt;
        Error && mayHoldCuda(Next.Body))
      Result.Gaps.push_back({{0, *Error, *Error}, "", "this is not valid Python"});
  std::ranges::stable_sort(Result.Gaps, {}, [](const Gap &Any) { return Any.At.Begin; });
  return Result;
}

} // namespace cudalint::python
