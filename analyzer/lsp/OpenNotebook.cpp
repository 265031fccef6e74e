#include "analyzer/lsp/OpenNotebook.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace cudalint::lsp {
namespace {

using llvm::StringRef;

constexpr int CodeKind = 2;

std::vector<OpenNotebook::Cell> readCells(const Json &List) {
  std::vector<OpenNotebook::Cell> Cells;
  for (const Json &Next : List)
    Cells.push_back({Next.at("document"), Next.at("kind") == CodeKind});
  return Cells;
}

/// Null, which holds no elements, if the client has left it out.
Json optional(const Json &Object, const char *Name) {
  return Object.is_null() ? Json() : Object.value(Name, Json());
}

} // namespace

OpenNotebook::OpenNotebook(const Json &Parameters)
    : Cells(readCells(Parameters.at("notebookDocument").at("cells"))) {
  open(Parameters.at("cellTextDocuments"));
  write();
}

void OpenNotebook::open(const Json &Items) {
  for (const Json &Item : Items)
    Documents[Item.at("uri")] = {Item.at("text"), optional(Item, "version"),
                                 optional(Item, "languageId") == "raw"};
}

void OpenNotebook::splice(const Json &Structure) {
  const Json &Array = Structure.at("array");
  const auto Start = std::min(Array.at("start").get<std::size_t>(), Cells.size());
  const auto Count = std::min(Array.at("deleteCount").get<std::size_t>(), Cells.size() - Start);
  const std::vector<Cell> Added = readCells(optional(Array, "cells"));
  Cells.insert(Cells.erase(Cells.begin() + Start, Cells.begin() + Start + Count), Added.begin(),
               Added.end());
  // A cell that is only moved is neither closed nor opened.
  for (const Json &Closed : optional(Structure, "didClose"))
    Documents.erase(Closed.at("uri").get<std::string>());
  open(optional(Structure, "didOpen"));
}

void OpenNotebook::edit(const Json &Content) {
  const auto Found = Documents.find(Content.at("document").at("uri").get<std::string>());
  if (Found == Documents.end())
    return;
  Document &Edited = Found->second;
  Edited.Version = optional(Content["document"], "version");
  for (const Json &Change : Content.at("changes")) {
    std::size_t Begin = 0, End = Edited.Text.size();
    if (const Json Range = optional(Change, "range"); !Range.is_null()) {
      Begin = Position::read(Range.at("start")).offsetIn(Edited.Text);
      End = std::max(Begin, Position::read(Range.at("end")).offsetIn(Edited.Text));
    }
    Edited.Text.replace(Begin, End - Begin, Change.at("text").get<std::string>());
  }
}

bool OpenNotebook::apply(const Json &Change) {
  const Json Changed = optional(Change, "cells");
  const Json Structure = optional(Changed, "structure"), Edits = optional(Changed, "textContent");
  bool Matters = !Structure.is_null() || !Edits.empty();
  if (!Structure.is_null())
    splice(Structure);
  for (const Cell &Now : readCells(optional(Changed, "data")))
    if (const auto Old = std::ranges::find(Cells, Now.Uri, &Cell::Uri); Old != Cells.end())
      Matters |= std::exchange(Old->IsCode, Now.IsCode) != Now.IsCode;
  for (const Json &Content : Edits)
    edit(Content);
  write();
  return Matters;
}

void OpenNotebook::write() {
  std::vector<std::string> Written;
  unsigned Line = 1;
  for (Cell &Next : Cells) {
    const Document &Held = Documents[Next.Uri];
    const bool IsLinted = Next.IsCode && !Held.IsRaw;
    const StringRef Code = IsLinted ? StringRef(Held.Text) : "";
    const SourceText Lines(Code);
    std::vector<std::string> Strings;
    for (const unsigned Number : llvm::seq_inclusive(1U, Lines.lineCount()))
      Strings.push_back(textOf(Code.slice(Lines.startOf(Number), Lines.startOf(Number + 1)).str()));
    Written.push_back(std::string(R"({"cell_type": ")") + (IsLinted ? "code" : "raw") +
                      "\", \"source\": [\n" + llvm::join(Strings, ",\n") + "]}");
    Next.FirstLine = Line + 1;
    Next.LastLine = Line += Lines.lineCount();
  }
  Text = R"({"cells": [)" + llvm::join(Written, ", ") + "]}";
}

const OpenNotebook::Cell *OpenNotebook::find(const std::string &Uri) const {
  const auto Found = std::ranges::find(Cells, Uri, &Cell::Uri);
  return Found == Cells.end() ? nullptr : &*Found;
}

Json OpenNotebook::versionOf(const std::string &Uri) const {
  const auto Found = Documents.find(Uri);
  return Found == Documents.end() ? Json() : Found->second.Version;
}

std::string OpenNotebook::firstUri() const {
  const auto Found = std::ranges::find(Cells, true, &Cell::IsCode);
  return Found == Cells.end() ? "" : Found->Uri;
}

const OpenNotebook::Cell *OpenNotebook::cellAt(unsigned Line) const {
  const auto Found = std::ranges::lower_bound(Cells, Line, {}, &Cell::LastLine);
  return Found == Cells.end() || Line < Found->FirstLine ? nullptr : &*Found;
}

Position OpenNotebook::positionIn(const Cell &Around, unsigned Line, unsigned Offset) const {
  const StringRef Front = StringRef(Text).take_front(Offset);
  // Without the quote that opens the line. What is left may hold the line's end.
  const std::string Before = decode(Front.substr(Front.rfind('\n') + 2));
  Position Found = Position::at(SourceText(Before), Before.size());
  Found.Line += Line - Around.FirstLine;
  return Found;
}

Span OpenNotebook::locate(const Location &Where) const {
  const Cell *Around = cellAt(Where.Line);
  if (!Around)
    return {firstUri()};
  const Position Start = positionIn(*Around, Where.Line, Where.Offset);
  return {Around->Uri, Start,
          cellAt(Where.EndLine) == Around ? positionIn(*Around, Where.EndLine, Where.EndOffset)
                                          : Start};
}

std::string OpenNotebook::decode(StringRef Written) {
  const Json Lines =
      Json::parse("[\"" + Written.str() + "\"]", nullptr, /*allow_exceptions=*/false);
  return Lines.is_array() ? llvm::join(Lines.get<std::vector<std::string>>(), "") : "";
}

std::string OpenNotebook::reword(StringRef Message, StringRef Shown) const {
  const llvm::Regex Reference("((at |before )line |" + llvm::Regex::escape(Shown) + ":)([0-9]+)");
  std::string Reworded;
  for (llvm::SmallVector<StringRef> Parts; Reference.match(Message, &Parts);) {
    unsigned Line = 0;
    const Cell *Around = Parts[3].getAsInteger(10, Line) ? nullptr : cellAt(Line);
    Reworded.append(Message.begin(), Around ? Parts[0].begin() : Parts[0].end());
    if (Around)
      Reworded += Parts[2].str() + "line " + std::to_string(Line - Around->FirstLine + 1) +
                  " of cell " + std::to_string(Around - Cells.data() + 1);
    Message = Message.substr(Parts[0].end() - Message.begin());
  }
  return Reworded + Message.str();
}

} // namespace cudalint::lsp
