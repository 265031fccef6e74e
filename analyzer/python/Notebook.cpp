#include "analyzer/python/Notebook.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace cudalint::python {
namespace {

using nlohmann::json;

/// The library gives no places, but it gives the strings in the order in which the text has them.
class StringFinder {
public:
  explicit StringFinder(llvm::StringRef Bytes) : Rest(Bytes) {}

  /// What stands between the quotes of the next one.
  llvm::StringRef next() {
    Rest = Rest.split('"').second;
    std::size_t Size = 0;
    while (Size < Rest.size() && Rest[Size] != '"')
      Size += Rest[Size] == '\\' ? 2 : 1;
    const llvm::StringRef Found = Rest.take_front(Size);
    Rest = Rest.substr(Size + 1);
    return Found;
  }

private:
  llvm::StringRef Rest;
};

struct WrittenCell {
  std::string Type;
  std::vector<std::pair<std::string, llvm::StringRef>> Lines; ///< Decoded, and as written.
};

void addLine(Notebook &Book, llvm::StringRef Line, llvm::StringRef Written, unsigned At) {
  Book.Code += Line;
  while (!Line.empty()) {
    unsigned Width = 1, Count = 1;
    if (Written.starts_with("\\u")) {
      Count = std::max(1, std::countl_one(static_cast<unsigned char>(Line.front())));
      Width = Count == 4 ? 12 : 6;
    } else if (Written.starts_with("\\")) {
      Width = 2;
    }
    Book.Places.insert(Book.Places.end(), Count, {At, At + Width});
    At += Width;
    Written = Written.substr(Width);
    Line = Line.substr(Count);
  }
}

llvm::Expected<std::vector<WrittenCell>> findCells(llvm::StringRef Bytes) {
  // Outputs and metadata nest without bound, and are not kept.
  constexpr int CellDepth = 2, FieldDepth = 3;
  std::vector<WrittenCell> Cells;
  StringFinder Strings(Bytes);
  std::string Section, Field;
  bool HasCells = false;
  const auto See = [&](int Depth, json::parse_event_t Event, const json &Read) {
    const llvm::StringRef Written = Read.is_string() ? Strings.next() : "";
    if (Event == json::parse_event_t::key && (Depth == 1 || Depth == FieldDepth))
      (Depth == 1 ? Section : Field) = Read;
    HasCells |= Section == "cells";
    if (Section != "cells")
      return true;
    if (Event == json::parse_event_t::object_start && Depth == CellDepth)
      Cells.emplace_back();
    if (Event != json::parse_event_t::value || !Read.is_string() || Cells.empty())
      return true;
    if (Field == "cell_type")
      Cells.back().Type = Read;
    else if (Field == "source")
      Cells.back().Lines.emplace_back(Read, Written);
    return true;
  };
  try {
    std::ignore = json::parse(Bytes.begin(), Bytes.end(), See);
  } catch (const json::exception &Error) {
    return llvm::createStringError("it is not valid JSON: " +
                                   llvm::StringRef(Error.what()).split("] ").second);
  }
  if (!HasCells)
    return llvm::createStringError("it has no \"cells\"; save it as a notebook of format 4");
  return Cells;
}

} // namespace

llvm::Expected<Notebook> Notebook::read(llvm::StringRef Bytes) {
  auto Written = findCells(Bytes);
  if (!Written)
    return Written.takeError();
  Notebook Book;
  for (const auto [Index, Next] : llvm::enumerate(*Written)) {
    if (Next.Type != "code" || Next.Lines.empty())
      continue;
    Cell Made{static_cast<unsigned>(Index + 1), static_cast<unsigned>(Book.Code.size())};
    for (const auto &[Line, Raw] : Next.Lines)
      addLine(Book, Line, Raw, Raw.begin() - Bytes.begin());
    Made.End = Book.Code.size();
    if (Next.Lines.size() > 1)
      Made.Separator.assign(Next.Lines[0].second.end(), Next.Lines[1].second.begin());
    Book.Cells.push_back(std::move(Made));
    const unsigned End = Next.Lines.back().second.end() - Bytes.begin();
    Book.Code += '\n';
    Book.Places.emplace_back(End, End);
  }
  return Book;
}

} // namespace cudalint::python
