// A Python file, a notebook, or a source that one of them reads, with the way back to its bytes.
#pragma once

#include "analyzer/finding/SourceText.h"
#include "analyzer/python/Notebook.h"
#include "analyzer/python/Syntax.h"

#include <memory>

namespace cudalint::python {

/// A Python file is one cell.
struct Cell {
  llvm::StringRef Magic, Arguments; ///< Of a first line such as `%%writefile add.cu`.
  llvm::StringRef Body;
  std::optional<Syntax> Parsed; ///< If the body is Python.
};

/// Its nodes refer to its text, so it stays where it is made.
class Script {
public:
  /// \p Path is canonical, and its suffix tells the kind.
  static llvm::Expected<std::unique_ptr<Script>> create(const std::string &Path, std::string Bytes,
                                                        std::uint16_t Number = 0);
  Script(std::string Path, std::string Bytes);
  Script(const Script &) = delete;
  Script &operator=(const Script &) = delete;

  /// The text that offsets count in: the file's, or that of a notebook's cells.
  llvm::StringRef code() const { return Book ? Book->Code : Bytes; }
  unsigned offsetOf(llvm::StringRef Part) const { return Part.begin() - code().begin(); }
  /// The place in the file of a range of the code.
  Location locate(unsigned Begin, unsigned End) const;
  /// The place in the code of an offset in the file.
  unsigned codeOffsetAt(unsigned Offset) const;
  /// "cell 3, line 12", or nothing if it is no notebook.
  std::string describeCellAt(unsigned Offset) const;
  /// What the file must hold for \p Code to stand at \p Offset of the code.
  std::string encode(llvm::StringRef Code, unsigned Offset) const;
  /// Those of Python, and those of C++ in its strings and cells.
  std::vector<llvm::StringRef> comments() const;
  /// The cell that holds \p Offset.
  const Cell *cellAt(unsigned Offset) const;
  /// `Node::walk`, over each cell of Python.
  void walk(llvm::function_ref<bool(const Node &)> Visit) const;

  const std::string Path, Bytes;
  const SourceText Lines;
  std::vector<Cell> Cells;

private:
  const Notebook::Cell *writtenCellAt(unsigned Offset) const;

  std::string Shown;
  std::optional<Notebook> Book;
};

} // namespace cudalint::python
