#include "analyzer/python/Script.h"

#include "analyzer/frontend/Discovery.h"
#include "analyzer/frontend/Paths.h"
#include "analyzer/frontend/RawWords.h"

#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

namespace cudalint::python {
namespace {

using llvm::StringRef;

Cell readCell(StringRef Code, StringRef Whole, std::uint16_t Number) {
  Cell Made{.Body = Whole};
  // Colab lets comments, such as a cell's title, stand above the magic.
  StringRef Rest = Whole.ltrim();
  while (Rest.starts_with("#"))
    Rest = Rest.substr(Rest.find('\n')).ltrim();
  if (Rest.consume_front("%%")) {
    const StringRef Line = Rest.substr(0, Rest.find('\n'));
    Made.Body = Rest.substr(Line.size() + 1);
    Made.Magic = Line.take_until(llvm::isSpace);
    Made.Arguments = Line.drop_front(Made.Magic.size()).trim();
  }
  if (llvm::is_contained({"", "time", "timeit", "capture", "prun", "python", "python3"},
                         Made.Magic) ||
      Made.Arguments.rtrim("\"'").ends_with(".py"))
    Made.Parsed = parse(Code, Made.Body, Number, /*HasMagics=*/true);
  return Made;
}

} // namespace

Script::Script(std::string Path, std::string Bytes)
    : Path(std::move(Path)), Bytes(std::move(Bytes)), Lines(this->Bytes),
      Shown(displayPath(this->Path)) {}

llvm::Expected<std::unique_ptr<Script>> Script::create(const std::string &Path, std::string Bytes,
                                                       std::uint16_t Number) {
  auto Made = std::make_unique<Script>(Path, std::move(Bytes));
  auto Content = decodeText(Made->Bytes);
  if (!Content)
    return Content.takeError();
  if (!isNotebook(Path)) {
    Made->Cells.push_back({.Body = *Content});
    if (isPython(Path))
      Made->Cells.back().Parsed = parse(Made->Bytes, *Content, Number, /*HasMagics=*/false);
    return Made;
  }
  auto Book = Notebook::read(Made->Bytes);
  if (!Book)
    return Book.takeError();
  for (const Notebook::Cell &Next : Made->Book.emplace(std::move(*Book)).Cells)
    Made->Cells.push_back(readCell(Made->code(), Made->code().slice(Next.Begin, Next.End), Number));
  return Made;
}

Location Script::locate(unsigned Begin, unsigned End) const {
  if (!Book)
    return Lines.locate(Shown, Begin, End);
  const auto &Places = Book->Places;
  if (Begin >= Places.size())
    return Lines.locate(Shown, Bytes.size(), Bytes.size());
  End = std::min<unsigned>(End, Places.size());
  return Lines.locate(Shown, Places[Begin].first,
                      End > Begin ? Places[End - 1].second : Places[Begin].first);
}

unsigned Script::codeOffsetAt(unsigned Offset) const {
  if (!Book)
    return Offset;
  return llvm::partition_point(Book->Places, [&](auto Place) { return Place.first < Offset; }) -
         Book->Places.begin();
}

const Notebook::Cell *Script::writtenCellAt(unsigned Offset) const {
  if (!Book)
    return nullptr;
  const auto Found =
      llvm::find_if(Book->Cells, [&](const Notebook::Cell &Next) { return Offset <= Next.End; });
  return Found == Book->Cells.end() ? nullptr : &*Found;
}

const Cell *Script::cellAt(unsigned Offset) const {
  const auto Found = llvm::find_if(
      Cells, [&](const Cell &Next) { return Offset <= offsetOf(Next.Body) + Next.Body.size(); });
  return Found == Cells.end() ? nullptr : &*Found;
}

void Script::walk(llvm::function_ref<bool(const Node &)> Visit) const {
  for (const Cell &Next : Cells)
    if (Next.Parsed)
      Next.Parsed->Root.walk(Visit);
}

std::string Script::describeCellAt(unsigned Offset) const {
  const Notebook::Cell *Around = writtenCellAt(Offset);
  if (!Around)
    return "";
  return "cell " + std::to_string(Around->Number) + ", line " +
         std::to_string(code().slice(Around->Begin, Offset).count('\n') + 1);
}

std::string Script::encode(StringRef Code, unsigned Offset) const {
  const Notebook::Cell *Around = writtenCellAt(Offset);
  const std::string Break = Around ? "\\n" + Around->Separator : Lines.lineEnd().str();
  std::vector<std::string> Parts;
  for (const StringRef Line : llvm::split(Code, '\n'))
    Parts.emplace_back(
        Around ? StringRef(nlohmann::json(Line.str()).dump()).drop_front().drop_back() : Line);
  return llvm::join(Parts, Break);
}

std::vector<StringRef> Script::comments() const {
  std::vector<StringRef> All;
  for (const Cell &Next : Cells) {
    if (!Next.Parsed) {
      llvm::append_range(All, commentsIn(Next.Body));
      continue;
    }
    llvm::append_range(All, Next.Parsed->Comments);
    Next.Parsed->Root.walk([&](const Node &Part) {
      if (Part.Kind == "string" && !Part.Children.empty())
        llvm::append_range(
            All, commentsIn(code().slice(Part.Children.front().End, Part.Children.back().Begin)));
      return Part.Kind != "string";
    });
  }
  std::ranges::sort(All, {}, &StringRef::data);
  return All;
}

} // namespace cudalint::python
