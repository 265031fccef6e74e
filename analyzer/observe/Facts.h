// What running a kernel showed about its accesses, branches and arrays. Rules read these.
#pragma once

#include "analyzer/exec/Address.h"
#include "analyzer/exec/Unknowns.h"
#include "analyzer/gpu/Time.h"
#include "analyzer/ir/Inventory.h"
#include "analyzer/observe/Hazard.h"
#include "analyzer/observe/Topics.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>

#include <string>

namespace cudalint::observe {

using exec::Address;
using exec::Provenance;
using exec::Space;
using gpu::LaneMask;

/// Names the loads, the stores or the atomics of the array in global memory that \p At lies in.
inline std::uint64_t flowOf(Address At, gpu::Operation Op) {
  return At.base().bits() + (Op == gpu::Operation::MatrixLoad ? 0 : static_cast<unsigned>(Op));
}

/// The loads, or the stores, of one expression in one memory space.
struct AccessFact {
  ir::SiteId Site;
  std::uint64_t Text = 0; ///< See ir::Site.
  Space Where = Space::Global;
  gpu::Operation Op = gpu::Operation::Load;
  std::string Array;
  ir::VariableId Variable; ///< Of a shared array.

  /// Of the worst instruction that the expression compiles to: the mean sectors or wavefronts per
  /// request, what its addresses and its mask rest on, and a typical request.
  double Actual = 0, Ideal = 0;
  Provenance From;
  gpu::Access Example;
  bool IsWasteful = false;
  /// If not, the lanes that were run include all that might get here.
  bool IsMaskKnown = true;
  /// Whether only a path that the stand-ins speak against leads here.
  bool IsDoubtful = false;

  double Requests = 0; ///< Per warp.
  /// The same, each by the share of its lanes that conditions on data are supposed to let through.
  double FullRequests = 0;
  /// What its requests cost a warp, and what that would be spared if they were ideal. Only a trial
  /// that is timed adds the traffic behind L1 to the waste, by its Excess of sectors in each flow.
  gpu::Work Cost, Waste;
  llvm::SmallMapVector<std::uint64_t, double, 1> Excess;
  double Sharers = 0;       ///< Of an atomic: the most lanes on one word, summed over the requests.
  std::uint32_t Warps = 0;  ///< Those of a block that make the atomic, a bit for each.
  bool IsReal = false;      ///< The atomic works on floats.
  bool IsUnderData = false; ///< A condition on data leads here.
  bool IsInLibrary = false; ///< The site is then the project's call.
  bool IsInConstexpr = false;
  ir::SiteId OwnCall;          ///< See exec::Frame. Each has a fact of its own.
  llvm::StringRef Instruction; ///< Such as "cp.async", if it is more than a load or a store.
  /// Of the store of an asynchronous copy: where its example comes from, and whether past L1.
  std::optional<gpu::Access> Source;
  bool IsUncached = false;
  /// A few differing requests, for trying out another layout.
  std::vector<gpu::Access> Samples;
};

enum class BranchKind : std::uint8_t { If, Switch, Loop };

/// Counts are per warp, and costs are in instructions.
struct BranchFact {
  ir::SiteId Site;
  std::uint64_t Text = 0; ///< See ir::Site.
  BranchKind Kind = BranchKind::If;
  bool IsInConstexpr = false;
  ir::SiteId OwnCall; ///< Of the first split. See exec::Frame.
  Provenance From;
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
  std::array<unsigned, gpu::WarpSize> Trips{};
  LaneMask Entered = 0;
};

/// How a local array, or a struct that holds one, was reached in ways that registers cannot serve.
struct ArrayFact {
  ir::VariableId Variable;
  std::uint64_t Bytes = 0;
  unsigned ElementBytes = 0;
  /// Distinct instructions with a run-time index, outside rolled loops and inside.
  unsigned Reads = 0, Writes = 0, LoopReads = 0, LoopWrites = 0;
  bool IsIndexedByData = false; ///< In a rolled loop, by more than its counter.
  bool IsWritten = false;       ///< After its initialization.
  bool IsTable = false;         ///< It holds only compile-time constants.
  ir::SiteId Index;             ///< The first access with a run-time index.
  ir::SiteId Escape;            ///< A call that is not inlined and takes its address.
  gpu::Work Traffic; ///< Of its accesses with a run-time index, if it is in local memory.
  /// What those would add if the caches kept nothing, in sectors: from L2, and from and to device
  /// memory.
  double Reloaded = 0, Refetched = 0, Evicted = 0;
  double FilledBytes = 0; ///< The sum of a thread's stores with a run-time index.

  /// Whether ptxas would put it into local memory.
  bool leavesRegisters(const ir::Module &Code) const;
  /// Adds to Traffic what the caches miss, with a copy for each resident thread of \p Load.
  void addMisses(const gpu::Card &Gpu, const gpu::Workload &Load);
  /// What it costs a warp there.
  gpu::Work cost() const;
};

/// The reads of one expression from `__constant__` memory.
struct ConstantFact {
  ir::VariableId Variable;
  Provenance From;
  double Requests = 0, Addresses = 0; ///< Per warp.
  gpu::Access Example;
};

/// How often a warp ran an expression of some function.
struct Tally {
  ir::FunctionId Function;
  double Count = 0;
};

/// The loads of one expression that fetch again what a store through another pointer may have hit.
struct ReloadFact {
  Address Array{0};
  ir::SiteId Store;
  double Count = 0, CachePasses = 0; ///< Per warp.
};

/// What an array costs a warp behind L1, and the part of that which dense accesses would spare.
struct FlowFact {
  gpu::Work Traffic, Waste;
};

struct NarrowIndex {
  Provenance From;
  ir::FunctionId Function;
};

/// Something that was not checked.
struct Omission {
  ir::SiteId Site;
  std::string Reason;
  Topics Concerns = topic::All;
};

/// Keeps the first omission for each site, in order.
class OmissionList {
public:
  auto all() const { return llvm::make_second_range(BySite); }
  void add(const Omission &Next) { BySite.try_emplace(Next.Site, Next); }
  void add(const OmissionList &Others) {
    for (const Omission &Next : Others.all())
      add(Next);
  }

private:
  llvm::MapVector<ir::SiteId, Omission> BySite;
};

struct SkippedArm {
  enum Cause : std::uint8_t { InOtherBlock, InOtherIteration, OnStandIn };
  ir::SiteId Site;
  Cause Why = InOtherBlock;
};

/// Where the facts about each source text stand in their list.
class PositionsByText {
public:
  void add(std::uint64_t Text, std::size_t Position) { Positions[Text].push_back(Position); }
  llvm::ArrayRef<std::size_t> of(std::uint64_t Text) const {
    const auto Entry = Positions.find(Text);
    return Entry == Positions.end() ? llvm::ArrayRef<std::size_t>() : Entry->second;
  }

private:
  llvm::DenseMap<std::uint64_t, llvm::SmallVector<std::size_t, 2>> Positions;
};

/// One launch, run under one choice of stand-ins. Facts are in the order of first execution.
struct Trial {
  exec::Launch Start;
  exec::Scenario Case = exec::Scenario::Round;
  std::vector<AccessFact> Accesses;
  llvm::MapVector<ir::SiteId, BranchFact> Branches;
  llvm::MapVector<ir::VariableId, ArrayFact> Arrays;
  llvm::MapVector<ir::SiteId, ConstantFact> ConstantReads;
  llvm::MapVector<ir::SiteId, ReloadFact> Reloads;
  llvm::MapVector<ir::SiteId, Tally> DoubleOperations;
  /// See exec::Machine::mentioned. In vendored code, the site is the project's own call.
  std::set<std::pair<ir::SiteId, std::string>> Instructions;
  /// The 32-bit values of indices that are then widened.
  llvm::MapVector<ir::SiteId, NarrowIndex> Widenings;
  /// The 32-bit subscripts that rest on the block's place and on an unknown size.
  llvm::MapVector<ir::SiteId, NarrowIndex> Subscripts;
  /// The unknown sizes that it takes the rest of, by the divisor: a vector's length.
  std::map<std::uint64_t, Provenance> Remainders;
  llvm::SetVector<ir::VariableId> SharedRead; ///< The shared variables that it reads.
  std::vector<Hazard> Hazards;                ///< One of a kind for each site.
  /// The shared arrays in which stand-ins made the parts of several threads run into each other.
  std::set<ir::VariableId> Overlapping;
  /// Shared memory was touched behind a loop that was cut short, or by a warp that was.
  bool WantsDeepRun = false;
  bool IsDeep = false; ///< It is that run, with its unknowns at the ShortSizes of the first.
  /// Values of unknowns at which the loops with barriers would end after a few iterations.
  std::map<exec::UnknownId, std::uint64_t> ShortSizes;
  std::uint64_t Steps = 0; ///< That it took to run.
  double MostTurns = 1;    ///< Of any rolled loop, over all its executions by one warp.
  // Only of a trial that is timed.
  gpu::Workload Load;
  double Operations = 0; ///< Per warp, in the units of the costs in a BranchFact.
  llvm::MapVector<std::uint64_t, FlowFact> Flows;    ///< By flowOf().
  llvm::MapVector<std::uint64_t, double> HotAtomics; ///< The same. See gpu::Work.
  /// The loops whose trip counts rest on an unknown or on data, or were not found.
  llvm::MapVector<ir::SiteId, Provenance> GuessedLoops;
  bool IsScattered = false; ///< Some of its addresses in global memory come from data.

  std::optional<ir::Gap> Gap; ///< Why the kernel was not fully understood.
  std::vector<exec::Launch> Children;
  OmissionList Omissions;
  /// The arms with accesses, by the text of their sites.
  llvm::DenseSet<std::uint64_t> TakenArms;
  std::map<std::uint64_t, SkippedArm> SkippedArms;
  PositionsByText AccessesByText, BranchesByText, HazardsByText;

  void omit(const Omission &Next) { Omissions.add(Next); }
  /// Ends the trial, and indexes its facts for find().
  void finish();

  /// The fact about the same source text, which may be in another instance of a template.
  const AccessFact *find(const AccessFact &Like) const;
  const BranchFact *find(const BranchFact &Like) const;
  const Hazard *find(const Hazard &Like) const;
};

} // namespace cudalint::observe
