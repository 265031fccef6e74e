// One way in which a kernel is started: its shape and its arguments.
#pragma once

#include "analyzer/exec/State.h"
#include "analyzer/ir/Intrinsic.h"

#include <llvm/ADT/STLExtras.h>

#include <map>
#include <set>

namespace cudalint::exec {

using ir::MemoryKind;

/// What kind of memory a pointer of the host leads to.
struct Allocation {
  MemoryKind Kind = MemoryKind::Unknown;
  std::string Source; ///< "cudaMalloc", "std::vector", or the variable's name.
  ir::SiteId Site;
  std::optional<Value> Bytes;
  std::int64_t Offset = 0; ///< Of the pointer, in a launch's Pointees.

  bool isPageable() const { return Kind == MemoryKind::Heap || Kind == MemoryKind::Variable; }
  /// Whether the runtime gave it, and so aligned it for any access.
  bool isAligned() const { return Kind == MemoryKind::Device || Kind == MemoryKind::Pinned; }
};

/// The size of a grid or a block, with what each dimension rests on.
struct Extent {
  gpu::Dim3 Size;
  std::array<Provenance, 3> From;

  Provenance provenance() const { return From[0] | From[1] | From[2]; }
};

struct SizeGuards {
  bool rejects(const Provenance &From) const {
    return llvm::any_of(From.unknowns(), [&](UnknownId Id) { return Rejected.contains(Id); });
  }

  std::set<UnknownId> Rejected; ///< Their stand-ins would not have come here.
  std::set<UnknownId> Floored;  ///< They were divided, and the rest was dropped.
  /// The smallest large number that each, or something made of it, was held against.
  std::map<UnknownId, std::uint64_t> Limits;
};

struct Launch {
  ir::FunctionId Kernel;    ///< None if it was not found out.
  ir::SiteId Site;          ///< None if the launch is made up.
  std::uint64_t Caller = 0; ///< A hash of the calls that led to the site.
  unsigned Ordinal = 0;     ///< How often the same calls led to it before.
  Extent Grid, Block;
  std::optional<std::uint64_t> SharedBytes; ///< The dynamic ones, if they are certain.
  bool IsConditional = false;               ///< Whether it runs depends on an unknown.
  /// The same for launches that one call of a host function makes together. 0 if it is made up.
  std::uint64_t Occasion = 0;
  ir::SiteId OwnCall; ///< The project's call that leads to a Site in vendored code.
  /// How many launches it stands for, and whether the loops around it are known to give so many.
  double Count = 1;
  bool IsCountKnown = false;
  bool StandsForOthers = false; ///< Some of those differ from it.
  /// Its place in the run from `main`, from 1 on. 0 if it was reached in another way.
  unsigned Position = 0;
  bool IsFromDevice = false;
  bool IsFromOtherFile = false;
  bool IsGraphNode = false; ///< It runs only when its graph is launched.
  bool IsBlockGuessed = false;
  bool IsInstanceGuessed = false; ///< The kernel is a template, and we chose its arguments.
  bool IsBlockStated = false;     ///< By a comment on the kernel.
  /// Those of its sizes that the host has compared with an unknown, such as a limit of the device.
  llvm::SmallVector<std::uint64_t, 1> GuardedSizes;
  /// What the host's guards say about the unknowns on the way here.
  SizeGuards Guards;
  std::optional<Value> Stream;
  std::optional<gpu::Dim3> Cluster;     ///< If an attribute of the launch is sure to give one.
  std::optional<std::uint64_t> OptedIn; ///< The dynamic shared bytes, if the host is sure to have.
  /// One for each parameter. What is null or missing is unknown.
  std::vector<ContentsRef> Arguments;
  /// What the pointers among them lead to, where the host code shows it, by their addresses.
  std::map<std::uint64_t, Allocation> Pointees;
  /// Holds what the host has copied to `__constant__` memory.
  ObjectTable::Snapshot Statics;
};

} // namespace cudalint::exec
