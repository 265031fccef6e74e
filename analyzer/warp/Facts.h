// What running a kernel showed about its accesses, branches and arrays. Rules read these.
#pragma once

#include "analyzer/gpu/Access.h"
#include "analyzer/gpu/Time.h"
#include "analyzer/warp/Address.h"
#include "analyzer/warp/Hazard.h"
#include "analyzer/warp/Launch.h"
#include "analyzer/warp/Unknowns.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <string>

namespace clang {
class Stmt;
class ValueDecl;
} // namespace clang

namespace cudalint::warp {

/// The loads, or the stores, of one expression in one memory space.
struct AccessFact {
  const clang::Expr *Site = nullptr;
  Space Where = Space::Global;
  gpu::Operation Op = gpu::Operation::Load;
  std::string Array;
  const clang::ValueDecl *Declaration = nullptr; ///< Of a shared array.

  /// Of the worst instruction that the expression compiles to: the mean sectors or wavefronts per
  /// request, what its addresses and its mask rest on, and a typical request.
  double Actual = 0, Ideal = 0;
  Origin From;
  gpu::Access Example;
  bool IsWasteful = false;
  /// If not, the lanes that were run include all that might get here.
  bool IsMaskKnown = true;
  /// Whether only a path that the stand-ins speak against leads here.
  bool IsDoubtful = false;

  double Requests = 0;      ///< Per warp.
  gpu::Work Waste;          ///< What a warp would be spared if this were ideal.
  bool IsInLibrary = false; ///< The site is then the project's call.
  bool IsInConstexpr = false;
  /// A few differing requests, for trying out another layout.
  std::vector<gpu::Access> Samples;
};

enum class BranchKind : std::uint8_t { If, Switch, Loop };

/// Counts are per warp, and costs are in instructions.
struct BranchFact {
  const clang::Stmt *Site = nullptr;
  BranchKind Kind = BranchKind::If;
  bool IsInConstexpr = false;
  Origin From;
  double Executions = 0;
  /// The executions in which the lanes part. For a loop: in which their trip counts differ widely.
  double Splits = 0;
  /// Those of the splits in which no arm is one run of neighbours in each row of the block.
  double Interleaved = 0;
  /// Bit N is set if the first arm had N lanes in some interleaved split.
  std::uint32_t Densities = 0;
  double Cost = 0;       ///< Of all arms, summed over the splits.
  double LesserCost = 0; ///< The same without the longest arm.
  double IdleCost = 0;   ///< The share of Cost that idle lanes could have done.
  double TestCost = 0;   ///< Of the condition, summed over all executions.
                         /// The lanes of each arm, or their trip counts, in the first split.
  llvm::SmallVector<LaneMask, 2> Arms;
  std::array<unsigned, WarpSize> Trips{};
  LaneMask Entered = 0;
};

/// How a local array, or a struct that holds one, was reached in ways that registers cannot serve.
struct ArrayFact {
  const clang::ValueDecl *Declaration = nullptr;
  std::uint64_t Bytes = 0;
  unsigned ElementBytes = 0;
  /// Distinct instructions with a run-time index, outside rolled loops and inside.
  unsigned Reads = 0, Writes = 0, LoopReads = 0, LoopWrites = 0;
  bool IsIndexedByData = false;        ///< In a rolled loop, by more than its counter.
  bool IsWritten = false;              ///< After its initialization.
  bool IsTable = false;                ///< It holds only compile-time constants.
  const clang::Expr *Index = nullptr;  ///< The first access with a run-time index.
  const clang::Expr *Escape = nullptr; ///< A call that is not inlined and takes its address.
  gpu::Work Traffic; ///< Of its accesses with a run-time index, if it is in local memory.
};

/// The reads of one expression from `__constant__` memory.
struct ConstantFact {
  const clang::ValueDecl *Declaration = nullptr;
  Origin From;
  double Requests = 0, Addresses = 0; ///< Per warp.
  gpu::Access Example;
};

/// How often a warp ran an expression of some function.
struct Tally {
  const clang::FunctionDecl *Function = nullptr;
  double Count = 0;
};

/// The loads of one expression that fetch again what a store through another pointer may have hit.
struct ReloadFact {
  Address Array{0};
  const clang::Expr *Store = nullptr;
  double Count = 0, CachePasses = 0; ///< Per warp.
};

/// One launch, run under one choice of stand-ins. Facts are in the order of first execution.
struct Trial {
  Launch Start;
  Scenario Case = Scenario::Round;
  std::vector<AccessFact> Accesses;
  llvm::MapVector<const clang::Stmt *, BranchFact> Branches;
  llvm::MapVector<const clang::ValueDecl *, ArrayFact> Arrays;
  llvm::MapVector<const clang::Expr *, ConstantFact> ConstantReads;
  llvm::MapVector<const clang::Expr *, ReloadFact> Reloads;
  llvm::MapVector<const clang::Expr *, Tally> DoubleOperations;
  /// The 32-bit values of indices that are then widened, with what they rest on.
  llvm::MapVector<const clang::Expr *, Origin> Widenings;
  llvm::SetVector<const clang::ValueDecl *> SharedRead; ///< The shared variables that it reads.
  std::vector<Hazard> Hazards;                          ///< One of a kind for each site.
  double MostTurns = 1; ///< Of any rolled loop, over all its executions by one warp.
  gpu::Work Total;      ///< Per warp.
  std::string Gap;      ///< Why the kernel was not fully understood, or nothing.
  std::vector<Launch> Children;

  /// The fact about the same source text, which may be in another instance of a template.
  const AccessFact *find(const AccessFact &Like) const;
  const BranchFact *find(const BranchFact &Like) const;
  const Hazard *find(const Hazard &Like) const;
};

/// The trials of one launch. The first is the one to report, and the others put it to the test.
struct LaunchStudy {
  std::vector<Trial> Trials;

  const Trial &main() const { return Trials.front(); }
};

} // namespace cudalint::warp
