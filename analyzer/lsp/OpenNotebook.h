// A notebook as a client holds it, with a document for each cell. It is linted as an `.ipynb` that
// is written from them, and the places in that are led back to the cells.
#pragma once

#include "analyzer/lsp/Positions.h"

#include <map>

namespace cudalint::lsp {

class OpenNotebook {
public:
  struct Cell {
    std::string Uri;
    bool IsCode = false;
    unsigned FirstLine = 0, LastLine = 0; ///< In the file.
  };

  /// From the parameters of `notebookDocument/didOpen`.
  explicit OpenNotebook(const Json &Parameters);

  /// Gives whether it changes more than metadata, as the running of a cell does not.
  bool apply(const Json &Change);

  /// The file, in which each line of a cell is one line.
  const std::string &text() const { return Text; }
  const Cell *find(const std::string &Uri) const;
  Json versionOf(const std::string &Uri) const;
  /// That of the first cell of code, or an empty one.
  std::string firstUri() const;

  /// The range in its cell of \p Where, which is a place in the file.
  Span locate(const Location &Where) const;
  /// What a cell gets of \p Written, which is the text of an edit of the file.
  static std::string decode(llvm::StringRef Written);
  /// With cells and their lines for the lines of the file, which \p Message calls \p Shown.
  std::string reword(llvm::StringRef Message, llvm::StringRef Shown) const;

private:
  struct Document {
    std::string Text;
    Json Version;
    bool IsRaw = false;
  };

  void open(const Json &Items);
  void splice(const Json &Structure);
  void edit(const Json &Content);
  void write();
  const Cell *cellAt(unsigned Line) const;
  Position positionIn(const Cell &Around, unsigned Line, unsigned Offset) const;

  std::vector<Cell> Cells;
  std::map<std::string, Document> Documents;
  std::string Text;
};

} // namespace cudalint::lsp
