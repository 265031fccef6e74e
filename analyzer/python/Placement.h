// Moves what was found in a program to the files that its text came from.
#pragma once

#include "analyzer/finding/Report.h"
#include "analyzer/python/Extraction.h"

namespace cudalint::python {

/// The program has been analyzed as \p Analyzed, under the name of the linted script.
class Placement {
public:
  Placement(const Project &Files, const Program &Code, const Text &Analyzed);

  /// A place in a header stays as it is.
  Location place(const Location &Where) const;
  /// Whether it is in what stands for a library's doing, such as a launch.
  bool isGenerated(const Location &Where) const;
  /// All but the edits of its fixes.
  void place(Report &Result) const;

private:
  void place(Finding &F) const;
  void respell(std::string &Message) const { Message = Code.respell(std::move(Message)); }

  const Project &Files;
  const Program &Code;
  const Text &Analyzed;
  std::string Shown;
};

} // namespace cudalint::python
