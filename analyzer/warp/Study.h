// Studies every kernel of one file: picks its launches, and runs the trials that each one needs.
#pragma once

#include "analyzer/warp/Facts.h"
#include "analyzer/warp/HostLog.h"
#include "analyzer/warp/Program.h"

namespace cudalint::warp {

struct KernelStudy {
  const clang::FunctionDecl *Kernel = nullptr;
  std::vector<LaunchStudy> Launches;
  std::string Gap; ///< Why it was not fully understood, or nothing.
};

/// A launch that the source shows, of a kernel in this file or another.
struct LaunchFact {
  Launch Start;
  /// Whether the block is the same under other stand-ins. A known block always is.
  bool IsBlockSteady = true;
};

struct Study {
  std::vector<KernelStudy> Kernels;
  std::vector<LaunchFact> Launches;
  std::vector<HostFact> Host;
  /// The project's definitions, with templates and their instances.
  std::vector<const clang::FunctionDecl *> Functions;
  /// What could not be analysed, other than a part of a kernel in Kernels.
  std::vector<std::string> Gaps;
};

Study studyFile(Program &Code);

} // namespace cudalint::warp
