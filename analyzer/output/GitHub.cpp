// Annotations for GitHub Actions.

#include "analyzer/output/CodeHosts.h"
#include "analyzer/output/Terminal.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

std::string escaped(llvm::StringRef Text, llvm::StringRef Special) {
  std::string Result;
  for (const llvm::StringRef Line : llvm::split(Text, '\n')) {
    Result += Line.begin() == Text.begin() ? "" : "%0A";
    for (const char C : printable(Line))
      Result += Special.contains(C) ? "%" + llvm::toHex(llvm::StringRef(&C, 1)) : std::string(1, C);
  }
  return Result;
}

std::string property(llvm::StringRef Text) { return escaped(Text, "%:,"); }
std::string message(llvm::StringRef Text) { return escaped(Text, "%"); }

} // namespace

void writeGitHub(const Report &Whole, PathMapper HostPath, llvm::raw_ostream &Out) {
  const auto WriteGaps = [&](Status State, const char *Level) {
    for (const FileReport &File : Whole.Files)
      if (File.State == State)
        Out << "::" << Level << " file=" << property(HostPath(File.Path))
            << ",title=" << property(std::string("cuda-lint: ") + nameOf(State))
            << "::" << message(File.Reason) << '\n';
  };
  WriteGaps(Status::Failed, "error");
  for (const Finding *F : Whole.worstFirst()) {
    const Location &Where = F->Where;
    Out << "::" << (F->Level == Severity::Note ? "notice" : nameOf(F->Level))
        << " file=" << property(HostPath(Where.File)) << ",line=" << Where.Line
        << ",endLine=" << Where.EndLine;
    // Columns are refused on an annotation of several lines.
    if (Where.Line == Where.EndLine)
      Out << ",col=" << Where.Column << ",endColumn=" << Where.EndColumn;
    Out << ",title=" << property("cuda-lint: " + F->Rule) << "::" << message(describeFully(*F))
        << '\n';
  }
  WriteGaps(Status::Partial, "notice");
}

} // namespace cudalint
