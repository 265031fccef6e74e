// Reads the code cells of a Jupyter notebook, and where each of their bytes stands in its JSON.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace cudalint::python {

struct Notebook {
  struct Cell {
    unsigned Number; ///< Among all cells, from 1.
    unsigned Begin, End;
    /// What stands between two of its lines, if they are the strings of a list.
    std::string Separator;
  };

  static llvm::Expected<Notebook> read(llvm::StringRef Bytes);

  std::string Code; ///< The cells, each with a line end after it.
  std::vector<Cell> Cells;
  std::vector<std::pair<unsigned, unsigned>> Places; ///< In the file, of each byte of Code.
};

} // namespace cudalint::python
