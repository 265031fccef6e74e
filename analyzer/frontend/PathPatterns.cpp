#include "analyzer/frontend/PathPatterns.h"

#include "analyzer/finding/SourceText.h"

#include <llvm/ADT/StringExtras.h>

#include <fnmatch.h>

namespace cudalint {
namespace {

/// Follows all the ways in which `**` can match at once, so that no pattern takes long.
bool matches(llvm::ArrayRef<std::string> Parts, llvm::ArrayRef<std::string> Names) {
  std::vector<bool> Reaches(Names.size() + 1);
  Reaches[0] = true;
  for (const std::string &Part : Parts) {
    std::vector<bool> Next(Names.size() + 1);
    for (std::size_t End = 0; End <= Names.size(); ++End)
      Next[End] = Part == "**" ? Reaches[End] || (End > 0 && Next[End - 1])
                               : End > 0 && Reaches[End - 1] &&
                                     fnmatch(Part.c_str(), Names[End - 1].c_str(), 0) == 0;
    Reaches = std::move(Next);
  }
  return Reaches.back();
}

std::vector<std::string> partsOf(llvm::StringRef Path) {
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::SplitString(Path, Parts, "/");
  return {Parts.begin(), Parts.end()};
}

} // namespace

void PathPatterns::add(llvm::StringRef Lines) {
  const SourceText Text(Lines);
  for (llvm::StringRef Line : Text.lines()) {
    while (Line.ends_with(" ") && !Line.ends_with("\\ "))
      Line = Line.drop_back();
    if (Line.starts_with("#"))
      continue;
    Pattern Read;
    Read.IsNegated = Line.consume_front("!");
    Read.WantsFolder = Line.consume_back("/");
    Read.Parts = partsOf(Line);
    if (Read.Parts.empty())
      continue;
    if (!Line.contains('/'))
      Read.Parts.insert(Read.Parts.begin(), "**");
    // `folder/**` is what lies in the folder, and not the folder.
    if (Read.Parts.back() == "**")
      Read.Parts.emplace_back("*");
    Patterns.push_back(std::move(Read));
  }
}

std::optional<bool> PathPatterns::verdictOn(llvm::StringRef Path, bool IsFolder) const {
  const std::vector<std::string> Names = partsOf(Path);
  for (const Pattern &Next : llvm::reverse(Patterns))
    if ((IsFolder || !Next.WantsFolder) && matches(Next.Parts, Names))
      return !Next.IsNegated;
  return std::nullopt;
}

bool PathPatterns::covers(llvm::StringRef Path) const {
  for (std::size_t End = Path.find('/', 1); End != llvm::StringRef::npos;
       End = Path.find('/', End + 1))
    if (verdictOn(Path.take_front(End), /*IsFolder=*/true).value_or(false))
      return true;
  return verdictOn(Path, /*IsFolder=*/false).value_or(false);
}

} // namespace cudalint
