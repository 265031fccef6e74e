// A Code Quality report for GitLab.

#include "analyzer/output/CodeHosts.h"
#include "analyzer/output/JsonWriting.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {

void writeGitLab(const Report &Whole, PathMapper HostPath, llvm::raw_ostream &Out) {
  Json Issues = Json::array();
  const auto Add = [&](const std::string &Check, const std::string &Text,
                       const std::string &Fingerprint, const char *Level, const std::string &File,
                       unsigned Line) {
    Issues.push_back({{"description", Text},
                      {"check_name", Check},
                      {"fingerprint", Fingerprint},
                      {"severity", Level},
                      {"location", {{"path", HostPath(File)}, {"lines", {{"begin", Line}}}}}});
  };
  for (const Finding &F : Whole.Findings)
    Add(F.Rule, F.Message + "; " + F.Advice, F.Fingerprint,
        F.Level == Severity::Error  ? "critical"
        : F.Level == Severity::Note ? "info"
        : F.Weight == Impact::Low   ? "minor"
                                    : "major",
        F.Where.File, F.Where.Line);
  for (const FileReport &File : Whole.Files)
    if (File.State != Status::Analyzed)
      Add(nameOf(File.State), std::string(nameOf(File.State)) + ": " + File.Reason,
          llvm::utohexstr(llvm::xxh3_64bits(HostPath(File.Path)), /*LowerCase=*/true),
          File.State == Status::Failed ? "major" : "info", File.Path, 1);
  Out << textOf(Issues) << '\n';
}

} // namespace cudalint
