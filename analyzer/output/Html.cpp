#include "analyzer/output/Html.h"

#include "ReportStyle.inc"
#include "analyzer/finding/SourceText.h"
#include "analyzer/output/Estimates.h"
#include "analyzer/output/Roofline.h"
#include "analyzer/output/Svg.h"
#include "analyzer/output/Terminal.h"
#include "analyzer/output/Text.h"

#include <llvm/ADT/StringExtras.h>

#include <cmath>
#include <set>

namespace cudalint {
namespace {

constexpr unsigned ContextLines = 7;
constexpr unsigned MaxLineBytes = 400;
/// The sections after these start closed, so that the page opens at once however long it is.
constexpr unsigned OpenFindings = 30;

std::string escaped(llvm::StringRef Text) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  llvm::printHTMLEscaped(printable(llvm::join(llvm::split(Text, '\t'), "    ")), Out);
  return Result;
}

std::string place(const Location &Where) { return escaped(fileAndLine(Where)); }

/// A kernel with the findings that it reaches, or else the findings of no kernel.
struct Section {
  const KernelReport *Kernel = nullptr;
  std::vector<const Finding *> Findings;

  Severity level() const { return std::ranges::max(Findings, {}, &Finding::Level)->Level; }
  double slowdown() const { return Kernel ? Kernel->Slowdown : 1; }
};

std::vector<Section> rankSections(const Report &Whole) {
  std::vector<Section> Sections(Whole.Kernels.size() + 1);
  std::map<Location, Section *> ByPlace;
  for (const auto [Kernel, Own] : llvm::zip(Whole.Kernels, Sections)) {
    Own.Kernel = &Kernel;
    ByPlace[Kernel.Where] = &Own;
  }
  for (const Finding &F : Whole.Findings) {
    std::set<Section *> Owners;
    for (const RelatedLocation &Related : F.Related)
      if (const auto Owner = ByPlace.find(Related.Where); Owner != ByPlace.end())
        Owners.insert(Owner->second);
    if (Owners.empty())
      Owners.insert(&Sections.back());
    for (Section *Owner : Owners)
      Owner->Findings.push_back(&F);
  }
  llvm::erase_if(Sections, [](const Section &S) { return S.Findings.empty(); });
  std::ranges::stable_sort(Sections, std::greater(), [](const Section &S) {
    return std::pair(S.level() == Severity::Error, S.slowdown());
  });
  return Sections;
}

class Page {
public:
  Page(const Measurements &Measured, llvm::function_ref<std::string(const std::string &)> TextOf,
       llvm::raw_ostream &Out)
      : Measured(Measured), TextOf(TextOf), Out(Out) {}

  void write(const Report &Whole) {
    Out << R"(<!DOCTYPE html><html lang="en"><meta charset="utf-8">)"
        << R"(<meta name="viewport" content="width=device-width, initial-scale=1">)"
        << R"(<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">)"
        << "<title>cuda-lint report</title>\n<style>" << ReportStyle.front().Text
        << "</style>\n<h1>cuda-lint report</h1><p>" << escaped(summarize(Whole)) << "</p>\n";
    writeGaps(Whole);
    writeUnchecked(Whole);
    writeTimes(Whole.Estimates);
    const std::vector<Section> Sections = rankSections(Whole);
    if (!Sections.empty())
      Out << "<h2>Kernels, by severity and estimated slowdown</h2>\n";
    double Worst = 2;
    for (const Section &Next : Sections)
      Worst = std::max(Worst, Next.slowdown());
    for (const Section &Next : Sections)
      writeSection(Next, Worst);
    Out << R"(<svg class="symbols" aria-hidden="true">)";
    for (const auto &[Shapes, Number] : Symbols)
      Out << "<symbol id=\"p" << Number << "\">" << Shapes << "</symbol>\n";
    Out << "</svg></html>\n";
  }

private:
  void writeGaps(const Report &Whole) {
    const std::size_t Count = Whole.Files.size() - Whole.countFiles(Status::Analyzed);
    if (Count == 0)
      return;
    Out << R"(<details class="gaps"><summary>)" << counted(static_cast<double>(Count), "file")
        << " not fully analyzed</summary><ul>";
    for (const FileReport &File : Whole.Files)
      if (File.State != Status::Analyzed)
        Out << "<li><code>" << escaped(File.Path) << "</code> " << nameOf(File.State) << ": "
            << escaped(File.Reason) << '\n';
    Out << "</ul></details>\n";
  }

  void writeUnchecked(const Report &Whole) {
    const std::vector<const Unchecked *> Places = Whole.unchecked();
    if (Places.empty())
      return;
    Out << R"(<details class="gaps"><summary>)" << counted(Places.size(), "place")
        << " not checked</summary><ul>";
    for (const Unchecked *Next : Places)
      Out << "<li><code>" << place(Next->Where) << "</code> " << escaped(Next->describe()) << '\n';
    Out << "</ul></details>\n";
  }

  void writeTimes(const std::vector<Estimate> &All) {
    if (All.empty())
      return;
    Out << R"(<details class="times")" << (All.size() <= OpenFindings ? " open" : "")
        << "><summary><b>Launches, as estimated for the " << escaped(All.front().Gpu.Name)
        << "</b></summary><div><table>";
    for (const auto [Index, Cells] : llvm::enumerate(tabulate(All))) {
      Out << "<tr>";
      for (const std::string &Cell : Cells)
        Out << (Index == 0 ? "<th>" : "<td>") << escaped(Cell);
      if (Index > 0) {
        Out << R"(<tr class="remarks"><td><td colspan=")" << Cells.size() - 1 << "\">"
            << place(All[Index - 1].Where);
        for (const std::string &Line : remarksOn(All[Index - 1]))
          Out << "<br>" << escaped(Line);
      }
      Out << '\n';
    }
    Out << "</table></div>" << drawRoofline(All) << "</details>\n";
  }

  void writeSection(const Section &Part, double Worst) {
    std::set<std::string> Rules;
    for (const Finding *F : Part.Findings)
      Rules.insert(F->Rule);
    Out << R"(<details class="kernel")" << (Shown.size() < OpenFindings ? " open" : "")
        << R"(><summary><span class="slowdown" style="--share:)"
        << std::lround(100 * std::log(Part.slowdown()) / std::log(Worst)) << "%\">"
        << (Part.Kernel ? formatCount(Part.slowdown()) + "×" : "") << "</span><b>"
        << (Part.Kernel ? escaped(Part.Kernel->Name) : "Outside the kernels") << "</b><code>"
        << (Part.Kernel ? place(Part.Kernel->Where) : "") << "</code><span class=\"rules "
        << nameOf(Part.level()) << "\">"
        << counted(static_cast<double>(Part.Findings.size()), "finding") << ": "
        << llvm::join(Rules, ", ") << "</span></summary>\n";
    std::map<std::string, std::multimap<unsigned, const Finding *>> ByFile;
    std::vector<std::string> Links;
    for (const Finding *F : Part.Findings)
      if (Shown.insert(F).second)
        ByFile[F->Where.File].emplace(F->Where.Line, F);
      else
        Links.push_back("<a href=\"#f" + F->Fingerprint + "\">" + place(F->Where) + "</a>");
    for (const auto &[File, Findings] : ByFile)
      writeSource(File, Findings);
    if (!Links.empty())
      Out << "<p>Shared with a kernel above: " << llvm::join(Links, ", ") << "</p>";
    Out << "</details>\n";
  }

  void writeSource(const std::string &File,
                   const std::multimap<unsigned, const Finding *> &Findings) {
    if (!Lines.contains(File))
      Lines.emplace(File, SourceText(Texts[File] = TextOf(File)));
    const SourceText &Source = Lines.at(File);
    std::set<unsigned> Numbers;
    for (const auto &[Line, F] : Findings)
      for (unsigned Near = Line - std::min(Line - 1, ContextLines);
           Near <= std::max(Line, std::min(Line + ContextLines, Source.lineCount())); ++Near)
        Numbers.insert(Near);
    Out << "<h3>" << escaped(File) << "</h3>";
    for (const unsigned Number : Numbers) {
      const auto Here = llvm::make_range(Findings.equal_range(Number));
      const llvm::StringRef Text = Source.line(Number).take_front(MaxLineBytes);
      Out << "<div class=\"line" << (Numbers.contains(Number - 1) ? "" : " first")
          << "\" data-number=\"" << Number << "\">";
      const Location Where = Here.empty() ? Location() : Here.begin()->second->Where;
      const std::size_t Begin = Here.empty() ? Text.size() : Source.before(Where.Offset).size();
      const llvm::StringRef Marked = Text.substr(Begin, Where.EndOffset - Where.Offset);
      Out << escaped(Text.take_front(Begin))
          << (Marked.empty() ? "" : "<mark>" + escaped(Marked) + "</mark>")
          << escaped(Text.substr(Begin + Marked.size())) << "</div>";
      for (const auto &Entry : Here)
        writeFinding(*Entry.second);
    }
  }

  void writeFinding(const Finding &F) {
    Out << "\n<article class=\"" << nameOf(F.Level) << "\" id=\"f" << F.Fingerprint << "\"><h4>"
        << escaped(F.Message) << "</h4><p class=\"tags\">" << nameOf(F.Level) << " · " << F.Rule
        << " · " << nameOf(F.Weight) << " impact · column " << F.Where.Column
        << "</p><div class=\"pictures\">";
    writePicture(F.Drawing, "Now");
    if (!F.Fixes.empty())
      writePicture(F.Fixes.front().Drawing, "After the fix");
    Out << "</div><dl>";
    const auto Row = [&](const char *Name, const std::string &Text) {
      if (!Text.empty())
        Out << "<dt>" << Name << "<dd>" << escaped(Text);
    };
    Row("Measured", Measured.describe(F));
    Row("Evidence", F.Evidence);
    Row("Assumes", llvm::join(F.Assumptions, "; "));
    Row("Way out", F.Advice);
    if (!F.Fixes.empty())
      Row("Fix", F.Fixes.front().describe());
    Out << "</dl></article>\n";
  }

  void writePicture(const Picture &Drawing, const char *When) {
    if (Drawing.Shows == Picture::Kind::None)
      return;
    const std::size_t Number = Symbols.try_emplace(drawSvg(Drawing), Symbols.size()).first->second;
    Out << "<figure><figcaption><b>" << When << ":</b> " << captionOf(Drawing)
        << R"(</figcaption><svg aria-hidden="true" viewBox=")" << SvgViewBox << R"("><use href="#p)"
        << Number << "\"/></svg></figure>";
  }

  const Measurements &Measured;
  llvm::function_ref<std::string(const std::string &)> TextOf;
  llvm::raw_ostream &Out;
  std::map<std::string, std::string> Texts;
  std::map<std::string, SourceText> Lines;
  std::map<std::string, std::size_t> Symbols;
  std::set<const Finding *> Shown;
};

} // namespace

void writeHtml(const Report &Whole, const Measurements &Measured,
               llvm::function_ref<std::string(const std::string &)> TextOf,
               llvm::raw_ostream &Out) {
  Page(Measured, TextOf, Out).write(Whole);
}

} // namespace cudalint
