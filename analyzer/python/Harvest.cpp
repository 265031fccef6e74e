#include "analyzer/python/Harvest.h"

#include "analyzer/frontend/Discovery.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint::python {

Source &Harvest::add(Source Made) {
  for (Source &Old : Sources)
    if (Old.At.File == Made.At.File && Old.At.Begin == Made.At.Begin &&
        Old.Code.Bytes == Made.Code.Bytes &&
        (Made.Flags.empty() ||
         std::ranges::equal(Old.Flags, Made.Flags, {}, &Text::Bytes, &Text::Bytes)))
      return Old;
  return Sources.emplace_back(std::move(Made));
}

Source *Harvest::addFile(const std::string &Name, const Text &Content, const Origin &At) {
  Headers[Name] = Content;
  if (!Name.ends_with(".cu"))
    return nullptr;
  return &add({.At = At, .Code = Content, .FileName = Name});
}

void Harvest::addCommand(llvm::ArrayRef<Text> Words) {
  for (Source &Next : Sources)
    if (!Next.FileName.empty() && Next.Flags.empty() && llvm::any_of(Words, [&](const Text &Word) {
          return llvm::sys::path::filename(Word.Bytes) == Next.FileName;
        }))
      Next.Flags = Words;
}

void Harvest::addLoose(const Text &String) {
  const llvm::StringRef Word = "__global__";
  for (std::size_t At = 0; (At = String.view().find(Word, At)) != llvm::StringRef::npos; ++At) {
    Text &Kept = Loose[{String.Origins[At].File, String.Origins[At].Begin}];
    // A template is longer than what is made of it, but has nothing filled in.
    const auto Rank = [](const Text &Any) {
      return std::pair(!llvm::all_of(Any.Origins, std::mem_fn(&Origin::isWritten)), Any.size());
    };
    if (Rank(String) > Rank(Kept))
      Kept = String;
  }
}

std::vector<Text> splitWords(const Text &Command) {
  llvm::SmallVector<llvm::StringRef> Parts;
  llvm::SplitString(Command.view(), Parts);
  std::vector<Text> Words;
  for (const llvm::StringRef Part : Parts)
    Words.push_back(Command.slice(Part.trim("\"'")));
  return Words;
}

bool isSourceName(llvm::StringRef Name) {
  return Name.ends_with(".cu") || Name.ends_with(".inc") || isHeader(Name) || isHostSource(Name);
}

} // namespace cudalint::python
