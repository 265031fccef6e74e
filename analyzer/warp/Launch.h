// One way in which a kernel is started: its shape and its arguments.
#pragma once

#include "analyzer/warp/Allocation.h"
#include "analyzer/warp/State.h"

#include <map>

namespace clang {
class Expr;
class FunctionDecl;
} // namespace clang

namespace cudalint::warp {

/// The size of a grid or a block, with what each dimension rests on.
struct Extent {
  gpu::Dim3 Size;
  std::array<Origin, 3> From;

  Origin origin() const { return From[0] | From[1] | From[2]; }
};

struct Launch {
  const clang::FunctionDecl *Kernel = nullptr; ///< Null if it was not found out.
  const clang::Expr *Site = nullptr;           ///< Null if the launch is made up.
  std::uint64_t Caller = 0;                    ///< A hash of the calls that led to the site.
  unsigned Ordinal = 0;                        ///< How often the same calls led to it before.
  Extent Grid, Block;
  std::optional<std::uint64_t> SharedBytes; ///< The dynamic ones, if they are certain.
  bool IsConditional = false;               ///< Whether it runs depends on an unknown.
  bool IsFromDevice = false;
  bool IsBlockGuessed = false;
  bool IsInstanceGuessed = false; ///< The kernel is a template, and we chose its arguments.
  bool IsBlockStated = false;     ///< By a comment on the kernel.
  /// One for each parameter. What is null or missing is unknown.
  std::vector<ContentsRef> Arguments;
  /// What the pointers among them lead to, where the host code shows it, by their addresses.
  std::map<std::uint64_t, Allocation> Pointees;
  /// Holds what the host has copied to `__constant__` memory.
  std::vector<ContentsRef> Statics;
};

} // namespace cudalint::warp
