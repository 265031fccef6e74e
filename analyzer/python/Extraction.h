// Finds the CUDA in a Python file or a notebook, without running it.
#pragma once

#include "analyzer/python/Program.h"
#include "analyzer/python/Project.h"

namespace cudalint::python {

struct Extraction {
  /// Fails if \p Bytes are no text, or no notebook. \p Read gives the files that it imports or
  /// reads.
  static llvm::Expected<Extraction> run(const std::string &Path, std::string Bytes,
                                        FileSource Read);

  Project Files;
  std::vector<Program> Programs;
  std::vector<Gap> Gaps;
};

/// A search for a few words, which spares all other files the parser.
bool mayHoldCuda(llvm::StringRef Bytes);

} // namespace cudalint::python
