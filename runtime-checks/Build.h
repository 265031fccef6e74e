// Compiles a copy of a bundle's program with nvcc.
#pragma once

#include "runtime-checks/Bundle.h"
#include "runtime-checks/Process.h"

#include <cstdint>

namespace cudalint::verify {

enum class Probing : std::uint8_t {
  None,
  Launches, ///< The kernels are as the user wrote them, so their times and frames are true.
  All,
};

struct Compiler {
  std::filesystem::path Nvcc;
  std::string Arch;
};

struct Build {
  std::filesystem::path Folder; ///< Must be safe for nvcc, and is made here.
  Probing Mode = Probing::None;
  const Program *Source = nullptr;
  Outcome Compilation;

  std::filesystem::path executable() const { return Folder / "program"; }
  std::filesystem::path probeLog() const { return Folder / "probes.log"; }
};

/// Fills in each Compilation, with one nvcc for each core.
void compileAll(const Bundle &From, const Compiler &Tool, std::vector<Build> &Builds);

} // namespace cudalint::verify
