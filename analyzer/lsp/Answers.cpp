#include "analyzer/lsp/Answers.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/output/Estimates.h"
#include "analyzer/output/Uri.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lsp {
namespace {

constexpr int ErrorLevel = 1, InformationLevel = 3;

std::pair<unsigned, unsigned> pairOf(const Json &Position) {
  return {Position.at("line"), Position.at("character")};
}

bool spansLine(const Json &Range, unsigned First, unsigned Last) {
  return pairOf(Range.at("start")).first < Last && First <= pairOf(Range.at("end")).first + 1;
}

std::string unitOf(const Cost &Price) { return Price.Metric.substr(0, Price.Metric.find('-')); }

std::string describe(const AccessReport &A) {
  return A.Space + " " + A.Operation + " of " + counted(A.Bytes, "byte") + ": " +
         formatCount(A.Price.Actual) + " " + unitOf(A.Price) + " per request, at best " +
         formatCount(A.Price.Ideal) + (A.Basis == "data" ? ", if the data is in no order" : "");
}

std::string describe(const Estimate &Launch) {
  std::string Text = "on the " + Launch.Gpu.Name + ": " + Launch.summary();
  for (const std::string &Line : remarksOn(Launch))
    Text += "\n" + Line;
  return Text;
}

} // namespace

Json diagnosticAtTop(int Severity, const std::string &Message) {
  const Json Top = {{"line", 0}, {"character", 0}};
  return {{"range", {{"start", Top}, {"end", Top}}},
          {"severity", Severity},
          {"source", "cuda-lint"},
          {"message", Message}};
}

Answers::Answers(const Report &Whole, const std::string &Path, const Overlay &Texts,
                 const std::map<std::string, std::string> &Uris)
    : Whole(Whole), Shown(displayPath(Path)), Texts(Texts), Uris(Uris) {}

const SourceText &Answers::linesOf(const std::string &File) {
  if (!Lines.contains(File))
    Lines.emplace(
        File,
        SourceText(
            Read[File] =
                llvm::expectedToOptional(readSource(canonicalPath(File), Texts)).value_or("")));
  return Lines.at(File);
}

std::string Answers::uriFor(const std::string &File) const {
  const auto Open = Uris.find(canonicalPath(File));
  return Open != Uris.end() ? Open->second : uriOf(canonicalPath(File));
}

Json Answers::positionAt(const std::string &File, unsigned Offset) {
  const SourceText &Source = linesOf(File);
  unsigned Units = 0;
  for (const unsigned char Byte : Source.before(Offset))
    Units += (Byte & 0xC0) == 0x80 ? 0 : Byte >= 0xF0 ? 2 : 1;
  return {{"line", Source.lineAt(Offset) - 1}, {"character", Units}};
}

Json Answers::rangeOf(const Location &Where) {
  return {{"start", positionAt(Where.File, Where.Offset)},
          {"end", positionAt(Where.File, Where.EndOffset)}};
}

bool Answers::contains(const Location &Where, const Json &Position) {
  return Where.File == Shown && pairOf(positionAt(Shown, Where.Offset)) <= pairOf(Position) &&
         pairOf(Position) < pairOf(positionAt(Shown, Where.EndOffset));
}

Json Answers::diagnosticOf(const Finding &F) {
  return {{"range", rangeOf(F.Where)},
          {"severity", InformationLevel - static_cast<int>(F.Level)},
          {"code", F.Rule},
          {"source", "cuda-lint"},
          {"message", F.Message},
          {"relatedInformation", listOf(F.Related, [&](const RelatedLocation &Place) {
             return Json{
                 {"location", {{"uri", uriFor(Place.Where.File)}, {"range", rangeOf(Place.Where)}}},
                 {"message", Place.Message}};
           })}};
}

Json Answers::diagnostics() {
  Json List = Json::array();
  for (const Finding &F : Whole.Findings)
    if (F.Where.File == Shown)
      List.push_back(diagnosticOf(F));
  bool HasGap = false;
  for (const KernelReport &Kernel : Whole.Kernels)
    if (Kernel.State != Status::Analyzed && Kernel.Where.File == Shown) {
      List.push_back(diagnosticAtTop(InformationLevel, "not fully analyzed: " + Kernel.Reason));
      List.back()["range"] = rangeOf(Kernel.Where);
      HasGap = true;
    }
  for (const FileReport &File : Whole.Files)
    if (File.State != Status::Analyzed && !HasGap)
      List.push_back(diagnosticAtTop(File.State == Status::Failed ? ErrorLevel : InformationLevel,
                                     "not fully analyzed: " + File.Reason));
  for (const std::string &Warning : Whole.Warnings)
    List.push_back(diagnosticAtTop(InformationLevel, Warning));
  return List;
}

std::vector<const AccessReport *> Answers::accesses() const {
  std::map<Location, const AccessReport *> Worst;
  for (const KernelReport &Kernel : Whole.Kernels)
    for (const LaunchReport &Launch : Kernel.Launches)
      for (const AccessReport &A : Launch.Accesses)
        if (A.Where.File == Shown &&
            (!Worst.contains(A.Where) || A.Price.ratio() > Worst[A.Where]->Price.ratio()))
          Worst[A.Where] = &A;
  const auto All = llvm::make_second_range(Worst);
  return {All.begin(), All.end()};
}

Json Answers::hover(const Json &Position) {
  std::vector<std::string> Parts;
  for (const Finding &F : Whole.Findings)
    if (contains(F.Where, Position))
      Parts.push_back(describeFully(F) + "\nimpact: " + nameOf(F.Weight) + " [" + F.Rule + "]");
  for (const Estimate &Launch : Whole.Estimates)
    if (contains(Launch.Definition, Position))
      Parts.push_back(describe(Launch));
  if (Parts.empty())
    for (const AccessReport *A : accesses())
      if (contains(A->Where, Position))
        Parts = {describe(*A)};
  if (Parts.empty())
    return nullptr;
  return {{"contents", {{"kind", "plaintext"}, {"value", llvm::join(Parts, "\n\n")}}}};
}

Json Answers::inlayHints(const Json &Range) {
  Json List = Json::array();
  for (const AccessReport *A : accesses())
    if (spansLine(Range, A->Where.EndLine, A->Where.EndLine))
      List.push_back({{"position", positionAt(Shown, A->Where.EndOffset)},
                      {"label", (A->Basis == "data" ? "≤" : "") + formatCount(A->Price.Actual) +
                                    "/" + formatCount(A->Price.Ideal) + " " + unitOf(A->Price)},
                      {"tooltip", describe(*A)},
                      {"paddingLeft", true}});
  for (const Estimate &Launch : Whole.Estimates)
    if (const Location &Name = Launch.Definition;
        Name.File == Shown && spansLine(Range, Name.Line, Name.Line))
      List.push_back({{"position", positionAt(Shown, Name.EndOffset)},
                      {"label", Launch.summary()},
                      {"tooltip", describe(Launch)},
                      {"paddingLeft", true}});
  return List;
}

Json Answers::suppression(const Finding &F) {
  const SourceText &Source = linesOf(Shown);
  const llvm::StringRef Line = Source.line(F.Where.Line);
  const llvm::StringRef Above = Source.line(F.Where.Line - 1);
  // In two parts, or clang-tidy would take it for a comment of its own.
  const std::string Opening = "NO"
                              "LINTNEXTLINE(";
  Json Where = {{"line", F.Where.Line - 1}, {"character", 0}};
  // A line that continues a macro must go on doing so.
  const bool IsContinued = Above.ends_with("\\");
  std::string Text = (Line.take_while(llvm::isSpace) + (IsContinued ? "/* " : "// ") + Opening +
                      "cuda-" + F.Rule + (IsContinued ? ") */ \\" : ")") + Source.lineEnd())
                         .str();
  if (const std::size_t At = Above.find(Opening); At != llvm::StringRef::npos) {
    Where = positionAt(Shown, Above.begin() - Read[Shown].data() + At + Opening.size());
    Text = "cuda-" + F.Rule + ", ";
  }
  const Json Insertion = {{"range", {{"start", Where}, {"end", Where}}}, {"newText", Text}};
  return {{"title", "Suppress " + F.Rule + " here"},
          {"kind", "quickfix"},
          {"diagnostics", Json::array({diagnosticOf(F)})},
          {"edit", {{"changes", {{uriFor(Shown), Json::array({Insertion})}}}}}};
}

Json Answers::codeActions(const Json &Range) {
  std::vector<Json> Fixes;
  std::vector<Json> Suppressions;
  const auto AddOnce = [](std::vector<Json> &Actions, Json Action) {
    if (llvm::none_of(Actions, [&](const Json &Old) { return Old["edit"] == Action["edit"]; }))
      Actions.push_back(std::move(Action));
  };
  for (const Finding &F : Whole.Findings) {
    if (F.Where.File != Shown || !spansLine(Range, F.Where.Line, F.Where.EndLine))
      continue;
    for (const Fix &Change : F.Fixes) {
      Json Changes;
      for (const Edit &Part : Change.Edits)
        Changes[uriFor(Part.Where.File)].push_back(
            {{"range", rangeOf(Part.Where)}, {"newText", Part.Text}});
      std::string Title = Change.describe();
      Title.front() = llvm::toUpper(Title.front());
      AddOnce(Fixes, {{"title", Title},
                      {"kind", "quickfix"},
                      {"isPreferred", Change.isSafe()},
                      {"diagnostics", Json::array({diagnosticOf(F)})},
                      {"edit", {{"changes", Changes}}}});
    }
    if (!F.IsAboutComment)
      AddOnce(Suppressions, suppression(F));
  }
  llvm::append_range(Fixes, Suppressions);
  return Fixes;
}

} // namespace cudalint::lsp
