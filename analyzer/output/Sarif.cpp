// SARIF 2.1.0, with what GitHub's code scanning needs.

#include "analyzer/output/CodeHosts.h"
#include "analyzer/output/JsonWriting.h"
#include "analyzer/output/Uri.h"

namespace cudalint {
namespace {

/// Brackets would start a link, and braces a placeholder.
Json message(llvm::StringRef Text) {
  std::string Escaped;
  for (const char C : Text) {
    if (C == '[' || C == ']' || C == '\\')
      Escaped += '\\';
    Escaped.append(C == '{' || C == '}' ? 2 : 1, C);
  }
  return {{"text", Escaped}};
}

Json regionOf(const Location &Where) {
  return {{"startLine", Where.Line},
          {"startColumn", Where.Column},
          {"endLine", Where.EndLine},
          {"endColumn", Where.EndColumn}};
}

Json ruleJson(const RuleInfo &Rule) {
  return {{"id", Rule.Name},
          {"shortDescription", {{"text", Rule.Summary}}},
          {"fullDescription", {{"text", Rule.Summary}}},
          {"help", {{"text", Rule.Page}, {"markdown", Rule.Page}}},
          {"defaultConfiguration", {{"level", nameOf(Rule.Usual)}, {"enabled", !Rule.IsOptIn}}},
          {"properties", {{"tags", {"cuda"}}}}};
}

class Writer {
public:
  Writer(llvm::ArrayRef<RuleInfo> Rules, PathMapper HostPath) : Rules(Rules), HostPath(HostPath) {}

  Json result(const Finding &F) const {
    Json Related = Json::array();
    for (const RelatedLocation &Place : F.Related) {
      Json Entry = location(Place.Where);
      Entry.update({{"id", Related.size() + 1}, {"message", message(Place.Message)}});
      Related.push_back(std::move(Entry));
    }
    return {{"ruleId", F.Rule},
            {"ruleIndex", std::ranges::find(Rules, F.Rule, &RuleInfo::Name) - Rules.begin()},
            {"level", nameOf(F.Level)},
            {"message", message(describeFully(F))},
            {"locations", Json::array({location(F.Where)})},
            {"relatedLocations", Related},
            // GitHub's upload adds primaryLocationLineHash, and warns of one that it did not make.
            {"partialFingerprints", {{"cudaLint/v1", F.Fingerprint}}},
            {"fixes", listOf(F.Fixes, [&](const Fix &Change) { return fix(Change); })},
            {"properties", {{"impact", nameOf(F.Weight)}, {"slowdown", F.Slowdown}}}};
  }

  Json notification(const FileReport &File) const {
    return {{"level", File.State == Status::Failed ? "error" : "warning"},
            {"message", message(std::string(nameOf(File.State)) + ": " + File.Reason)},
            {"locations",
             Json::array({{{"physicalLocation", {{"artifactLocation", artifact(File.Path)}}}}})}};
  }

  Json notification(const Unchecked &Place) const {
    return {{"level", "note"},
            {"message", message(Place.describe())},
            {"locations", Json::array({location(Place.Where)})}};
  }

private:
  Json artifact(const std::string &File) const { return {{"uri", uriOf(HostPath(File))}}; }

  Json location(const Location &Where) const {
    return {{"physicalLocation",
             {{"artifactLocation", artifact(Where.File)}, {"region", regionOf(Where)}}}};
  }

  Json fix(const Fix &Change) const {
    std::map<std::string, Json> ByFile;
    for (const Edit &Part : Change.Edits)
      ByFile[Part.Where.File].push_back(
          {{"deletedRegion", regionOf(Part.Where)}, {"insertedContent", {{"text", Part.Text}}}});
    return {{"description", message(Change.describe())},
            {"artifactChanges", listOf(ByFile, [&](const auto &Entry) {
               return Json{{"artifactLocation", artifact(Entry.first)},
                           {"replacements", Entry.second}};
             })}};
  }

  llvm::ArrayRef<RuleInfo> Rules;
  PathMapper HostPath;
};

} // namespace

void writeSarif(const Report &Whole, llvm::ArrayRef<RuleInfo> Rules, PathMapper HostPath,
                llvm::raw_ostream &Out) {
  const Writer Parts(Rules, HostPath);
  Json Gaps = Json::array();
  for (const FileReport &File : Whole.Files)
    if (File.State != Status::Analyzed)
      Gaps.push_back(Parts.notification(File));
  for (const Unchecked *Place : Whole.unchecked())
    Gaps.push_back(Parts.notification(*Place));
  const Json Run = {
      {"tool",
       {{"driver",
         {{"name", "cuda-lint"},
          {"semanticVersion", CUDA_LINT_VERSION},
          {"rules", listOf(Rules, ruleJson)}}}}},
      {"columnKind", "unicodeCodePoints"},
      {"invocations", Json::array({{{"executionSuccessful", Whole.countFiles(Status::Failed) == 0},
                                    {"toolExecutionNotifications", Gaps}}})},
      {"results", listOf(Whole.Findings, [&](const Finding &F) { return Parts.result(F); })}};
  Out << textOf({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                 {"version", "2.1.0"},
                 {"runs", Json::array({Run})}})
      << '\n';
}

} // namespace cudalint
