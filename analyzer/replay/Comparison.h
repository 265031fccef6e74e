// The differential run: one launch before and after a fix, and all the words that either stores.
#pragma once

#include "analyzer/exec/Launch.h"
#include "analyzer/finding/Fix.h"
#include "analyzer/ir/Module.h"

namespace cudalint::replay {

struct Version {
  ir::Source &Source;
  const exec::Launch &Start; ///< It must be complete. An argument that is missing is made up.
};

struct Verdict {
  /// From the best on.
  enum Kind : std::uint8_t { Same, Rounded, Open, Differs };
  Kind Is = Same;
  std::string Reason; ///< Why it is open.
};

/// Runs the whole grids if they are small, and else their first and last blocks. Where even one
/// block takes too long, or the fix claims to hold for any, the sizes are made small and odd.
Verdict compare(const Version &Old, const Version &New, const Claim &Claims);

} // namespace cudalint::replay
