#include "analyzer/python/Cells.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint::python {
namespace {

using llvm::StringRef;

Text textOf(const Script &Linted, StringRef Part) {
  return Text::plain(Linted.code(), 0, Linted.offsetOf(Part), Linted.offsetOf(Part) + Part.size());
}

void harvestMagic(const Script &Linted, const Cell &Next, Harvest &Found) {
  const std::vector<Text> Words = splitWords(textOf(Linted, Next.Arguments));
  const Origin At = textOf(Linted, Next.Magic).spanOf(0, Next.Magic.size());
  Text Body = textOf(Linted, Next.Body);
  const auto Name =
      llvm::find_if(Words, [](const Text &Word) { return isSourceName(Word.view()); });
  if (Name != Words.end()) {
    const std::string File = llvm::sys::path::filename(Name->view()).str();
    if (llvm::any_of(Words,
                     [](const Text &W) { return W.Bytes == "-a" || W.Bytes == "--append"; })) {
      Body = Text(Found.Headers[File]) += Body;
      for (Source &Old : Found.Sources)
        Old.IsIncomplete |= Old.FileName == File;
    }
    Found.addFile(File, Body, At);
  } else if (Next.Magic == "cuda" || Next.Magic == "cu") {
    // Its own options mean nothing to nvcc, but for the one that holds those of nvcc.
    std::vector<Text> Flags;
    llvm::copy_if(Words, std::back_inserter(Flags), [](const Text &Word) {
      return Word.size() > 2 || !Word.view().starts_with("-");
    });
    Found.add({.At = At, .Code = Body, .Flags = std::move(Flags)});
  }
  Found.addLoose(Body);
}

} // namespace

void harvestCells(const Script &Linted, Harvest &Found) {
  for (const Cell &Next : Linted.Cells) {
    if (!Next.Parsed && !Next.Magic.empty())
      harvestMagic(Linted, Next, Found);
    for (const StringRef Line : llvm::split(Next.Body, '\n'))
      if (const StringRef Command = Line.ltrim();
          Command.contains("nvcc") &&
          (Command.starts_with("!") || llvm::is_contained({"bash", "sh", "shell"}, Next.Magic)))
        Found.addCommand(splitWords(textOf(Linted, Command)));
  }
}

} // namespace cudalint::python
