// One translation unit of CUDA, as it is put together from a script.
#pragma once

#include "analyzer/python/Harvest.h"

namespace cudalint::python {

struct Program {
  /// The code, and then its launches.
  Text whole() const { return Text(Code) += Launches; }
  /// \p Message with the unknowns as Python has them.
  std::string respell(std::string Message) const;

  Text Code;
  Text Launches; ///< Those of Python, as functions of C++.
  std::vector<std::string> Flags;
  std::vector<Gap> Gaps;
  /// What stands in for the parts of it that are not known. Its findings are only notes then.
  std::vector<std::string> Assumptions;
  /// The same for the findings of faults alone.
  std::set<std::string> FaultAssumptions;
  /// The numbers that are not known, which is a loss only where the compiler needs a constant.
  std::vector<Gap> Numbers;
  std::map<std::string, std::string> Spellings; ///< Of its unknowns, by their names in C++.
  bool Varies = false;                          ///< The script can build it in other ways too.
  bool IsLoose = false;                         ///< Nothing was seen to compile it.
};

/// Adds what the library would, and fills the holes.
Program assemble(const Source &Given, const Harvest &Found);

/// The name in C++ of what Python spells so.
std::string identifierFor(llvm::StringRef Spelling);

} // namespace cudalint::python
