// Where the code of one file starts: its kernels, and the host functions that lead to them.
#pragma once

#include "analyzer/gpu/Warp.h"
#include "analyzer/ir/Module.h"

#include <optional>

namespace cudalint::ir {

/// Something that the analysis did not cover, and why.
struct Gap {
  SiteId Site;
  std::string Reason;
};

/// What a user states above a kernel: `// cuda-lint: assume blockDim=32x8 stride=1`.
struct Hints {
  std::optional<gpu::Dim3> Block;
  std::vector<std::pair<unsigned, double>> Arguments; ///< By the position of the parameter.
};

/// What a kernel's declaration says about its block.
struct BlockClues {
  unsigned LaunchBound = 0;
  /// The length of the rows of its shared arrays of one dimension, and of those of two.
  std::vector<unsigned> Rows, TileRows;
};

/// One instance of a kernel.
struct Instance {
  FunctionId Id;
  BlockClues Clues;
};

struct Kernel {
  /// One, unless the file never uses the template and we chose its arguments in several ways.
  std::vector<Instance> Instances;
  bool IsGuessed = false;
  Hints Stated;
  std::optional<Gap> Fault;

  FunctionId id() const { return Instances.front().Id; }
};

struct LaunchSite {
  SiteId Site;
  FunctionId Within;
  FunctionId Callee; ///< If the site is a call that leads to a launch.
};

/// The code of one file that leads to launches, in the order of the source.
struct HostCode {
  std::vector<LaunchSite> Launches;
  /// The host functions that lead to a launch or a use of the runtime and that nothing here calls,
  /// `main` first.
  std::vector<FunctionId> Entries;
  /// Those that lead to a launch and that only a library, a pointer or a virtual call can reach.
  std::vector<FunctionId> Callbacks;
  /// The calls of functions that lead to a launch.
  std::vector<LaunchSite> LauncherCalls;
};

struct Inventory : HostCode {
  std::vector<Kernel> Kernels; ///< In the order of the source.
  /// Of the other files that launch them.
  std::vector<HostCode> Launchers;
  /// Those in the program's other files, which its `main` may lead to.
  std::vector<SiteId> ForeignLaunches;
};

} // namespace cudalint::ir
