// Compares what two builds of a program printed.
#pragma once

#include <string>
#include <vector>

namespace cudalint::verify {

/// The lines that differ in more than a time or a rate, each as "'old' became 'new'".
struct LineChanges {
  std::vector<std::string> Changed;
  std::vector<std::string> Rounded;  ///< In the last digits of floats, where that may be.
  std::vector<std::string> Unsteady; ///< In what the runs of the old build do not agree on either.
};

/// \p Old has one run of the old build or more. Floats may be rounded otherwise if those show that
/// they are, or if \p MayRound.
LineChanges compareOutputs(const std::vector<std::string> &Old, const std::string &New,
                           bool MayRound);

} // namespace cudalint::verify
