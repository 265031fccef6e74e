#include "analyzer/output/Text.h"

#include "analyzer/ir/Printer.h"
#include "analyzer/ir/Serialization.h"
#include "analyzer/output/Terminal.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Unicode.h>

#include <set>

namespace cudalint {
namespace {

using llvm::raw_ostream;
using Color = raw_ostream::Colors;

constexpr unsigned MaxListedKernels = 5;
constexpr unsigned MaxListedItems = 8;
/// Generated code can have lines of any length.
constexpr unsigned MaxSourceBytes = 400;
constexpr double WorthFixing = 1.1;

void paint(raw_ostream &Out, Color Shade, const llvm::Twine &Text) {
  Out.changeColor(Shade, /*Bold=*/true) << printable(Text.str());
  Out.resetColor();
}

template <typename Range> std::string listSome(const Range &Items) {
  const std::vector<std::string> All(Items.begin(), Items.end());
  const std::string Text = llvm::join(llvm::ArrayRef(All).take_front(MaxListedItems), ", ");
  return All.size() > MaxListedItems
             ? Text + " and " + std::to_string(All.size() - MaxListedItems) + " more"
             : Text;
}

/// The cells that the first \p Points code points of \p Line take up.
unsigned widthOf(llvm::StringRef Line, unsigned Points) {
  const llvm::StringRef Start =
      Line.take_while([&](char C) { return (C & 0xC0) == 0x80 || Points-- > 0; });
  return std::max(llvm::sys::unicode::columnWidthUTF8(printable(Start)), 0);
}

void writeSource(const Finding &F, raw_ostream &Out, const std::string &Margin) {
  const llvm::StringRef Line = llvm::StringRef(F.SourceLine).rtrim();
  if (Line.size() > MaxSourceBytes)
    return;
  const unsigned Begin = widthOf(Line, F.Where.Column - 1);
  const unsigned End =
      widthOf(Line, F.Where.EndLine == F.Where.Line ? F.Where.EndColumn - 1 : Line.size());
  Out << llvm::right_justify(std::to_string(F.Where.Line), Margin.size() - 1) << " | "
      << printable(Line) << '\n';
  (Out << Margin << "| ").indent(Begin);
  paint(Out, Color::GREEN, "^" + std::string(std::max(End, Begin + 1) - Begin - 1, '~'));
  Out << '\n';
}

const Finding &worstOf(llvm::ArrayRef<const Finding *> Alike) {
  return **std::ranges::min_element(
      Alike, [](const Finding *A, const Finding *B) { return isWorse(*A, *B); });
}

void writeEntry(llvm::ArrayRef<const Finding *> Alike, raw_ostream &Out) {
  const Finding &F = worstOf(Alike);
  paint(Out, Color::SAVEDCOLOR, fileAndLine(F.Where) + ":" + llvm::Twine(F.Where.Column) + ": ");
  paint(Out, std::array{Color::CYAN, Color::MAGENTA, Color::RED}[static_cast<unsigned>(F.Level)],
        llvm::Twine(nameOf(F.Level)) + ": ");
  paint(Out, Color::SAVEDCOLOR, F.Message);
  Out << " [" << F.Rule << "]\n";
  const std::string Margin(std::max<std::size_t>(std::to_string(F.Where.Line).size(), 5) + 1, ' ');
  writeSource(F, Out, Margin);

  const auto Remark = [&](const llvm::Twine &Text) {
    Out << Margin << "= " << printable(Text.str()) << '\n';
  };
  Remark(F.Evidence);
  if (!F.Assumptions.empty())
    Remark("assumes: " + llvm::join(F.Assumptions, "; "));
  Remark("fix: " + F.Advice);
  std::string Weight = std::string("impact: ") + nameOf(F.Weight);
  if (Alike.size() > 1) {
    std::set<unsigned> Lines;
    std::set<std::string> Arrays;
    for (const Finding *Other : Alike) {
      Lines.insert(Other->Where.Line);
      Arrays.insert("'" + Other->Subject + "'");
    }
    Weight += "; the worst of " + std::to_string(Alike.size()) + " accesses to " +
              listSome(Arrays) + ", at " + (Lines.size() == 1 ? "line " : "lines ") +
              listSome(llvm::map_range(Lines, [](unsigned Line) { return std::to_string(Line); }));
  }
  Remark(Weight);
  Out << '\n';
}

/// The findings of one array in one kernel, with those of the other arrays there whose lanes go the
/// same way.
auto groupByCause(const Report &Whole) {
  using Key = std::tuple<std::string, std::string, Severity, std::string, std::vector<std::string>>;
  using Groups = llvm::MapVector<Key, std::vector<const Finding *>, std::map<Key, unsigned>>;
  const auto KeyOf = [](const Finding &F, const std::string &Cause) {
    return Key{F.Where.File, F.Rule, F.Level, F.Subject.empty() ? F.Fingerprint : Cause, F.Kernels};
  };
  Groups ByArray, ByPattern;
  for (const Finding &F : Whole.Findings)
    ByArray[KeyOf(F, F.Subject)].push_back(&F);
  for (const std::vector<const Finding *> &Alike : llvm::make_second_range(ByArray)) {
    const Finding &F = worstOf(Alike);
    llvm::append_range(ByPattern[KeyOf(F, F.Evidence + F.Advice + (F.IsMinor ? "low" : ""))],
                       Alike);
  }
  return ByPattern;
}

void writeFindings(const Report &Whole, raw_ostream &Out) {
  std::map<std::string, std::map<std::string, unsigned>> Minor; ///< By file and rule.
  for (const auto &[Cause, Alike] : groupByCause(Whole))
    if (std::ranges::all_of(Alike, &Finding::IsMinor))
      Minor[Alike.front()->Where.File][Alike.front()->Rule] += Alike.size();
    else
      writeEntry(Alike, Out);
  for (const auto &[File, Rules] : Minor) {
    unsigned Total = 0;
    std::vector<std::string> Parts;
    for (const auto &[Rule, Count] : Rules) {
      Total += Count;
      Parts.push_back(Rules.size() > 1 ? std::to_string(Count) + " " + Rule : Rule);
    }
    paint(Out, Color::SAVEDCOLOR, File + ": ");
    Out << counted(Total, "finding") << " of low impact (" << llvm::join(Parts, ", ") << ")\n";
  }
  if (!Minor.empty())
    Out << "--min-impact low lists them.\n\n";
}

void writeUnchecked(const Report &Whole, bool ListsAll, raw_ostream &Out) {
  const std::vector<const Unchecked *> Places = Whole.unchecked();
  if (Places.empty())
    return;
  std::set<std::string> Files;
  for (const Unchecked *Place : Places) {
    Files.insert(Place->Where.File);
    if (ListsAll) {
      paint(Out, Color::SAVEDCOLOR, fileAndLine(Place->Where) + ": ");
      Out << printable(Place->describe()) << '\n';
    }
  }
  Out << "Not checked: " << counted(Places.size(), "place") << " in "
      << counted(Files.size(), "file")
      << (ListsAll ? "." : "; --show-unchecked says where and why.") << "\n\n";
}

void writeRanking(const Report &Whole, raw_ostream &Out) {
  const auto Worst = Whole.worstFindings();
  std::vector<const KernelReport *> Ranked;
  for (const KernelReport &Kernel : Whole.Kernels)
    if (Kernel.Slowdown >= WorthFixing && Worst.contains(Kernel.Where))
      Ranked.push_back(&Kernel);
  if (Ranked.empty())
    return;
  std::ranges::stable_sort(Ranked, std::greater(), &KernelReport::Slowdown);
  paint(Out, Color::SAVEDCOLOR, "Kernels most worth fixing, by estimated slowdown:");
  for (const KernelReport *Kernel : llvm::ArrayRef(Ranked).take_front(MaxListedKernels)) {
    const Finding &F = *Worst.at(Kernel->Where);
    Out << '\n'
        << llvm::right_justify(formatCount(Kernel->Slowdown), 6) << "×  "
        << printable(Kernel->Name + ": " + F.Rule + " at " + fileAndLine(F.Where));
  }
  Out << "\n\n";
}

/// "3 kernels in 2 files; 1 file partly analyzed".
std::string describeCoverage(const Report &Whole) {
  const auto Count = [](std::size_t Number, const char *Noun) {
    return counted(static_cast<double>(Number), Noun);
  };
  std::string Text =
      Count(Whole.Kernels.size(), "kernel") + " in " + Count(Whole.Files.size(), "file");
  if (const unsigned Partial = Whole.countFiles(Status::Partial); Partial != 0)
    Text += "; " + Count(Partial, "file") + " only partly analyzed";
  if (const unsigned Failed = Whole.countFiles(Status::Failed); Failed != 0)
    Text += "; " + Count(Failed, "file") + " failed";
  if (Whole.Excluded != 0)
    Text += "; " + Count(Whole.Excluded, "file") + " excluded";
  if (Whole.Suppressed != 0)
    Text += "; " + Count(Whole.Suppressed, "finding") + " suppressed";
  if (Whole.Baselined != 0)
    Text += "; " + Count(Whole.Baselined, "finding") + " in the baseline";
  return Text;
}

} // namespace

std::string fileAndLine(const Location &Where) {
  return Where.File + ":" + std::to_string(Where.Line);
}

void writeGaps(const Report &Whole, raw_ostream &Out) {
  std::set<std::string> Missing;
  for (const FileReport &File : Whole.Files) {
    Missing.insert(File.MissingHeaders.begin(), File.MissingHeaders.end());
    if (File.State == Status::Analyzed)
      continue;
    paint(Out, Color::SAVEDCOLOR, File.Path + ": ");
    paint(Out, File.State == Status::Failed ? Color::RED : Color::YELLOW,
          llvm::Twine(nameOf(File.State)) + ": ");
    Out << printable(File.Reason) << '\n';
  }
  if (!Missing.empty())
    Out << "Headers not found: " << printable(listSome(Missing))
        << ". Name their folders with -I, or the build's folder with -p.\n";
  const bool HadToolkit = std::ranges::all_of(Whole.Files, &FileReport::HasToolkit);
  if (!HadToolkit)
    Out << "Built-in declarations stood in for the CUDA Toolkit. Name one with --cuda-path.\n";
  if (Whole.countFiles(Status::Analyzed) != Whole.Files.size() || !Missing.empty() || !HadToolkit)
    Out << '\n';
}

std::string summarize(const Report &Whole) {
  std::vector<std::string> Counts;
  for (const Severity Level : {Severity::Error, Severity::Warning, Severity::Note})
    if (Whole.count(Level) != 0)
      Counts.push_back(counted(Whole.count(Level), nameOf(Level)));
  const bool IsComplete =
      Whole.countFiles(Status::Analyzed) == Whole.Files.size() && Whole.unchecked().empty();
  const std::string None = IsComplete ? "No findings" : "No findings in what was analyzed";
  return (Counts.empty() ? None : llvm::join(Counts, ", ")) + " (" + describeCoverage(Whole) + ").";
}

void writeText(const Report &Whole, bool ListsUnchecked, raw_ostream &Out) {
  writeFindings(Whole, Out);
  writeGaps(Whole, Out);
  writeUnchecked(Whole, ListsUnchecked, Out);
  writeRanking(Whole, Out);
  paint(Out, Color::SAVEDCOLOR, summarize(Whole));
  Out << '\n';
}

void writeInspection(const Report &Whole, bool ListsUnchecked, raw_ostream &Out) {
  for (const KernelReport &Kernel : Whole.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches) {
      paint(Out, Color::SAVEDCOLOR, fileAndLine(Kernel.Where) + ": " + Launch.Instance);
      Out << " (" << printable(Launch.Description) << ")\n";
      const auto Brief = [&](const Location &Where) {
        return (Where.File == Kernel.Where.File ? std::to_string(Where.Line) : fileAndLine(Where)) +
               ":" + std::to_string(Where.Column);
      };
      for (const AccessReport &A : Launch.Accesses) {
        Out << printable(llvm::formatv(
                             "  {0,-9} {1} {2,-8} {3,-16} {4,2} B  {5,4} {6,-11} ideal {7,-4} {8}",
                             Brief(A.Where), A.Space, A.Operation, A.Array, A.Bytes,
                             formatCount(A.Price.Actual),
                             llvm::StringRef(A.Price.Metric).split('-').first.str() + ",",
                             formatCount(A.Price.Ideal), A.Basis)
                             .str())
            << (A.Instruction.empty() || A.Instruction == A.Operation ? ""
                                                                      : ", by " + A.Instruction)
            << '\n';
      }
      for (const InstructionReport &I : Launch.Instructions)
        Out << printable(llvm::formatv("  {0,-9} {1}", Brief(I.Where), I.Name).str()) << '\n';
      Out << '\n';
    }
  writeGaps(Whole, Out);
  writeUnchecked(Whole, ListsUnchecked, Out);
  Out << "Costs are per request (" << describeCoverage(Whole) << ").\n";
}

void writeIr(const Report &Whole, raw_ostream &Out) {
  for (const FileReport &File : Whole.Files)
    if (const auto Module = ir::deserialize(File.Ir)) {
      std::string Text;
      llvm::raw_string_ostream Plain(Text);
      ir::print(*Module, Plain << "; " << File.Path << "\n\n");
      for (const llvm::StringRef Line : llvm::split(llvm::StringRef(Text).drop_back(), '\n'))
        Out << printable(Line) << '\n';
    }
  writeGaps(Whole, Out);
}

} // namespace cudalint
