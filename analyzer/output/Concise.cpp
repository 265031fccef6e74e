#include "analyzer/output/Concise.h"

#include "analyzer/output/Terminal.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

void writeLine(const Location &Where, Severity Level, llvm::StringRef Text, llvm::StringRef Tag,
               llvm::raw_ostream &Out) {
  Out << printable(llvm::formatv("{0}:{1}:{2}: {3}: {4} [{5}]", Where.File,
                                 std::max(Where.Line, 1U), std::max(Where.Column, 1U),
                                 nameOf(Level), Text, Tag)
                       .str())
      << '\n';
}

void writeStatus(const FileReport &File, llvm::raw_ostream &Out) {
  const Location Top{.File = File.Path};
  if (File.State == Status::Failed)
    writeLine(Top, Severity::Error, "not analyzed: " + File.Reason, "failed", Out);
  else if (File.State == Status::Partial)
    writeLine(Top, Severity::Note, "only partly analyzed: " + File.Reason, "partial", Out);
  if (!File.MissingHeaders.empty())
    writeLine(Top, Severity::Note,
              "headers not found: " + llvm::join(File.MissingHeaders, ", ") +
                  "; fix: name their folders with -I, or the build's folder with -p",
              "missing-header", Out);
}

void writeUnchecked(const Report &Whole, bool ListsAll, llvm::raw_ostream &Out) {
  std::map<std::string, std::vector<const Unchecked *>> ByFile;
  for (const Unchecked *Place : Whole.unchecked())
    ByFile[Place->Where.File].push_back(Place);
  for (const auto &[File, Places] : ByFile) {
    const llvm::ArrayRef Shown = llvm::ArrayRef(Places).take_front(ListsAll ? Places.size() : 1);
    const std::string Rest = Shown.size() == Places.size()
                                 ? ""
                                 : "; --show-unchecked lists all " + std::to_string(Places.size()) +
                                       " places in this file";
    for (const Unchecked *Place : Shown)
      writeLine(Place->Where, Severity::Note, Place->describe() + Rest, "unchecked", Out);
  }
}

} // namespace

void writeConcise(const Report &Whole, bool ListsUnchecked, llvm::raw_ostream &Out) {
  for (const Finding &F : Whole.Findings)
    writeLine(F.Where, F.Level, F.Message + "; fix: " + F.Advice, F.Rule, Out);
  for (const FileReport &File : Whole.Files)
    writeStatus(File, Out);
  writeUnchecked(Whole, ListsUnchecked, Out);
}

} // namespace cudalint
