#include "analyzer/lsp/Answers.h"

#include "analyzer/frontend/Paths.h"
#include "analyzer/lsp/Silencing.h"
#include "analyzer/output/Estimates.h"
#include "analyzer/output/Uri.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint::lsp {
namespace {

constexpr int ErrorLevel = 1, InformationLevel = 3;

bool spansLine(LineRange Asked, unsigned First, unsigned Last) {
  return Asked.first <= Last && First <= Asked.second;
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

Answers::Answers(const Report &Whole, const std::string &Path, const Overlay &Texts,
                 const OpenFiles &Client)
    : Whole(Whole), Path(Path), Shown(displayPath(Path)), Texts(Texts), Client(Client),
      Book(notebookOf(Path)) {}

const SourceText &Answers::linesOf(const std::string &File) {
  if (!Lines.contains(File))
    Lines.emplace(
        File,
        SourceText(
            Read[File] =
                llvm::expectedToOptional(readSource(canonicalPath(File), Texts)).value_or("")));
  return Lines.at(File);
}

const OpenNotebook *Answers::notebookOf(const std::string &File) const {
  const auto Open = Client.Notebooks.find(canonicalPath(File));
  return Open == Client.Notebooks.end() ? nullptr : &Open->second;
}

Span Answers::spanOf(const Location &Where) {
  if (const OpenNotebook *Holder = notebookOf(Where.File))
    return Holder->locate(Where);
  const std::string File = canonicalPath(Where.File);
  const auto Open = Client.Uris.find(File);
  const SourceText &Source = linesOf(Where.File);
  return {Open != Client.Uris.end() ? Open->second : uriOf(File),
          Position::at(Source, Where.Offset), Position::at(Source, Where.EndOffset)};
}

LineRange Answers::linesIn(const std::string &Uri, const Json &Range) const {
  const OpenNotebook::Cell *Around = Book ? Book->find(Uri) : nullptr;
  const auto LineOf = [&](const char *End) {
    const unsigned Line = Position::read(Range.at(End)).Line;
    return Around ? Around->FirstLine + std::min(Line, Around->LastLine - Around->FirstLine)
                  : Line + 1;
  };
  return {LineOf("start"), LineOf("end")};
}

std::string Answers::reword(const std::string &Message) const {
  return Book ? Book->reword(Message, Shown) : Message;
}

Json Answers::diagnosticOf(const Finding &F) {
  return {{"range", spanOf(F.Where).range()},
          {"severity", InformationLevel - static_cast<int>(F.Level)},
          {"code", F.Rule},
          {"source", "cuda-lint"},
          {"message", reword(F.Message)},
          {"relatedInformation", listOf(F.Related, [&](const RelatedLocation &Related) {
             const Span Place = spanOf(Related.Where);
             return Json{{"location", {{"uri", Place.Uri}, {"range", Place.range()}}},
                         {"message", reword(Related.Message)}};
           })}};
}

std::map<std::string, Json> Answers::diagnostics() {
  std::map<std::string, Json> Lists;
  // Its strings only look like CUDA, so that they cannot be compiled is no news.
  const bool IsPassedOver = llvm::any_of(Whole.Files, std::mem_fn(&FileReport::IsPassedOver));
  const auto Remark = [&](const Span &Place, int Severity, const std::string &Message) {
    if (!IsPassedOver && !Place.Uri.empty())
      Lists[Place.Uri].push_back({{"range", Place.range()},
                                  {"severity", Severity},
                                  {"source", "cuda-lint"},
                                  {"message", reword(Message)}});
  };
  for (const Finding &F : Whole.Findings)
    if (F.Where.File == Shown)
      Lists[spanOf(F.Where).Uri].push_back(diagnosticOf(F));
  bool HasGap = false;
  for (const KernelReport &Kernel : Whole.Kernels)
    if (Kernel.State != Status::Analyzed && Kernel.Where.File == Shown) {
      Remark(spanOf(Kernel.Where), InformationLevel, "not fully analyzed: " + Kernel.Reason);
      HasGap = true;
    }
  const Span Top{Book ? Book->firstUri() : Client.Uris.at(Path)};
  for (const FileReport &File : Whole.Files)
    if (File.State != Status::Analyzed && !HasGap)
      Remark(Top, File.State == Status::Failed ? ErrorLevel : InformationLevel,
             "not fully analyzed: " + File.Reason);
  for (const std::string &Warning : Whole.Warnings)
    Remark(Top, InformationLevel, Warning);
  return Lists;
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

Json Answers::hover(const std::string &Uri, Position At) {
  const auto IsAsked = [&](const Location &Where) {
    if (Where.File != Shown)
      return false;
    const Span Place = spanOf(Where);
    return (!Book || Place.Uri == Uri) && Place.Start <= At && At < Place.End;
  };
  std::vector<std::string> Parts;
  for (const Finding &F : Whole.Findings)
    if (IsAsked(F.Where))
      Parts.push_back(describeFully(F) + "\nimpact: " + nameOf(F.Weight) + " [" + F.Rule + "]");
  for (const Estimate &Launch : Whole.Estimates)
    if (IsAsked(Launch.Definition))
      Parts.push_back(describe(Launch));
  if (Parts.empty())
    for (const AccessReport *A : accesses())
      if (IsAsked(A->Where))
        Parts = {describe(*A)};
  if (Parts.empty())
    return nullptr;
  return {{"contents", {{"kind", "plaintext"}, {"value", reword(llvm::join(Parts, "\n\n"))}}}};
}

Json Answers::hintAfter(const Location &Where, const std::string &Label,
                        const std::string &Tooltip) {
  return {{"position", spanOf(Where).End.write()},
          {"label", Label},
          {"tooltip", reword(Tooltip)},
          {"paddingLeft", true}};
}

Json Answers::inlayHints(LineRange Asked) {
  Json List = Json::array();
  for (const AccessReport *A : accesses())
    if (spansLine(Asked, A->Where.EndLine, A->Where.EndLine))
      List.push_back(hintAfter(A->Where,
                               (A->Basis == "data" ? "≤" : "") + formatCount(A->Price.Actual) +
                                   "/" + formatCount(A->Price.Ideal) + " " + unitOf(A->Price),
                               describe(*A)));
  for (const Estimate &Launch : Whole.Estimates)
    if (const Location &Name = Launch.Definition;
        Name.File == Shown && spansLine(Asked, Name.Line, Name.Line))
      List.push_back(hintAfter(Name, Launch.summary(), describe(Launch)));
  return List;
}

Json Answers::actionFor(const Finding &F, const std::string &Title, llvm::ArrayRef<Edit> Edits) {
  Json Changes;
  for (const Edit &Part : Edits) {
    const Span Place = spanOf(Part.Where);
    Changes[Place.Uri].push_back(
        {{"range", Place.range()},
         {"newText", notebookOf(Part.Where.File) ? OpenNotebook::decode(Part.Text) : Part.Text}});
  }
  return {{"title", reword(Title)},
          {"kind", "quickfix"},
          {"diagnostics", Json::array({diagnosticOf(F)})},
          {"edit", {{"changes", Changes}}}};
}

Json Answers::codeActions(LineRange Asked) {
  std::optional<std::unique_ptr<python::Script>> File;
  std::vector<Json> Fixes;
  std::vector<Json> Suppressions;
  const auto AddOnce = [](std::vector<Json> &Actions, Json Action) {
    if (llvm::none_of(Actions, [&](const Json &Old) { return Old["edit"] == Action["edit"]; }))
      Actions.push_back(std::move(Action));
  };
  for (const Finding &F : Whole.Findings) {
    if (F.Where.File != Shown || !spansLine(Asked, F.Where.Line, F.Where.EndLine))
      continue;
    for (const Fix &Change : F.Fixes) {
      std::string Title = Change.describe();
      Title.front() = llvm::toUpper(Title.front());
      Json Action = actionFor(F, Title, Change.Edits);
      Action["isPreferred"] = Change.isSafe();
      AddOnce(Fixes, std::move(Action));
    }
    if (!File)
      File = llvm::expectedToOptional(python::Script::create(Path, Texts.at(Path)));
    if (const auto Comment = File && !F.IsAboutComment ? silence(F, **File) : std::nullopt)
      AddOnce(Suppressions, actionFor(F, "Suppress " + F.Rule + " here", *Comment));
  }
  llvm::append_range(Fixes, Suppressions);
  return Fixes;
}

} // namespace cudalint::lsp
