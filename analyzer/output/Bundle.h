// Writes the self-contained bundles that cuda-lint-verify runs. docs/verification.md has the
// format.
#pragma once

#include "analyzer/finding/Report.h"

#include <llvm/Support/Error.h>

namespace cudalint {

/// How to build and run a program. Paths are canonical.
struct BundleRecipe {
  std::string Arch;
  std::vector<std::string> Units, IncludeDirs;
  std::vector<std::string> Defines, NvccFlags, Arguments;
};

/// The units of \p Recipe are one program, whose findings get probes.
llvm::Error writeProgramBundle(const std::string &Folder, const BundleRecipe &Recipe,
                               const Report &Whole);

/// Each unit of \p Recipe is a sample, whose prediction is that of its suspect kernel.
llvm::Error writeSampleBundle(const std::string &Folder, const BundleRecipe &Recipe,
                              const Report &Whole);

/// Holds each program twice, as it is and with \p Fixed, with probes around the launches alone.
/// If \p AreSamples, each unit that changed is a program. \p ByFile has the kernels' speed-ups,
/// and \p Rounds tells if a fix changes the rounding of floats.
llvm::Error writeFixBundle(const std::string &Folder, const BundleRecipe &Recipe,
                           const Report &Before, const Report &After, const Overlay &Fixed,
                           const std::map<std::string, std::map<std::string, double>> &ByFile,
                           bool Rounds, bool AreSamples);

} // namespace cudalint
