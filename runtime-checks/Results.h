// Writes what the harness found, as a table or as JSON.
#pragma once

#include "runtime-checks/Machine.h"
#include "runtime-checks/Session.h"

#include <iosfwd>

namespace cudalint::verify {

struct Results {
  Gpu Card; ///< Has no name if nothing was run.
  BundleKind Kind = BundleKind::Program;
  std::vector<ProgramResult> Programs;

  /// 2 if a program failed; else 1 if a sample or a warning was refuted, or fixes changed the
  /// output; else 0.
  int exitCode() const;
};

void writeTable(const Results &All, std::ostream &Out);
void writeJson(const Results &All, std::ostream &Out);

/// Control characters other than line ends and tabs become '?', so that they cannot steer a
/// terminal.
std::string printable(std::string Text);

} // namespace cudalint::verify
