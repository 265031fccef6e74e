// Observes the instructions that go to global and shared memory, and what each costs.

#include "analyzer/nvcc/AccessMerger.h"
#include "analyzer/observe/Observers.h"

#include <array>
#include <cmath>
#include <map>

namespace cudalint::observe {

using exec::Lanes;
using ir::mix;
using nvcc::Request;

namespace {

llvm::StringRef instructionOf(const exec::Request &Made) {
  const bool IsStore = Made.Op == gpu::Operation::Store;
  if (Made.IsForCost)
    return IsStore ? "wmma.store" : "wmma.load";
  return Made.IsAsync ? "cp.async" : !Made.IsCollective ? "" : IsStore ? "stmatrix" : "ldmatrix";
}

/// Lanes that go to different allocations cannot share a sector, however the data is laid out.
gpu::Cost sectorsOf(const Request &R, const gpu::Access &Access) {
  gpu::Cost Price = gpu::sectors(Access);
  if (Price.Actual <= Price.Ideal)
    return Price;
  unsigned Allocations = 0;
  exec::forEachKey(
      R.Active, R.Pointer.Bits, [](std::uint64_t At) { return exec::Address(At).base().bits(); },
      [&](unsigned /*Lane*/, LaneMask /*Same*/) { ++Allocations; });
  Price.Ideal = std::max(Price.Ideal, Allocations);
  return Price;
}

/// L1 joins a store with the one before it while both touch only a few lines, and no other warp's
/// comes between. Bare stores are joined whole in records of five floats, and not at all in those
/// of eight. Where long work before them has spread the warps out, the limits are seven and ten.
double joinedShare(double Lines, double WorkBefore) {
  constexpr double LongWork = 200;
  const double Spread = std::min(WorkBefore / LongWork, 1.0);
  return std::clamp((8 + 2 * Spread - Lines) / 3, 0.0, 1.0);
}

/// The warps of a block that add floats to one word of shared memory undo each other's attempts. On
/// an H200, each further warp makes a lane take this much longer, from 2 warps to 32.
constexpr double RivalShare = 0.4;

class Traffic : public Observer {
public:
  using Observer::Observer;

  void beginWarp(const Warp &W) override {
    while (Mergers.size() <= W.Index)
      Mergers.emplace_back([this](const Request &R, double Part) { record(R, Part); });
  }
  void onFence(const Warp &W) override { Mergers[W.Index].flush(); }
  void onRegion(const Warp &W, bool IsEntered) override {
    if (IsEntered)
      Mergers[W.Index].enterRegion();
    else
      Mergers[W.Index].leaveRegion();
  }
  void onAccess(const Warp &W, const AccessEvent &Event) override;
  void onInstruction(const Warp &W, ir::SiteId Site, llvm::StringRef Name) override {
    Result.Instructions.emplace(W.T.frame().OwnCall ? W.T.frame().OwnCall : Site, Name);
  }
  void finish() override;

private:
  struct Instruction {
    unsigned Fact = 0;
    double Requests = 0, Actual = 0, Ideal = 0;
    Provenance From;
    bool IsDoubtful = false;
    unsigned ExampleCost = 0;
    Lanes Example;
    std::optional<Lanes> Source;
    LaneMask ExampleLanes = 0;
    unsigned Bytes = 0;
  };

  unsigned factFor(const Request &R);
  void record(const Request &R, double Part);
  void recordCost(AccessFact &Fact, const Request &R, const gpu::Access &Access, gpu::Cost Price,
                  double Weight);

  bool followsInRecord(const Request &R);
  void chargeRivals();

  FairSample Sample;
  std::array<exec::Form, gpu::MaxBlockThreads / gpu::WarpSize> LastStores; ///< Of each warp.
  std::deque<nvcc::AccessMerger> Mergers;                                  ///< One for each warp.
  llvm::DenseMap<std::uint64_t, unsigned> FactByKey;
  llvm::MapVector<std::uint64_t, Instruction> Instructions;
  /// For the fact of each atomic on floats in shared memory, the word that each warp begins with.
  std::map<unsigned, std::map<unsigned, std::uint64_t>> FirstWords;
};

void Traffic::onAccess(const Warp &W, const AccessEvent &Event) {
  const Space Where = Event.First.space();
  if ((Where != Space::Global && Where != Space::Shared) || !Sample.admits(W, Event.Site))
    return;
  if (Where == Space::Shared && Event.Made.Op != gpu::Operation::Store)
    Result.SharedRead.insert(Event.variable());
  const exec::PathCondition &Path = W.T.Now.Path;
  Request Next{Event.Site,  Event.Made.Op, Event.Made.Bytes, Event.Pointer,
               Event.Lanes, W.T.Copy,      W.weight()};
  Next.IsMaskKnown = Path.Mask.isKnown();
  Next.IsDoubtful = isDoubtful(W, Event);
  Next.IsInLibrary = static_cast<bool>(W.T.frame().Charged);
  Next.IsInConstexpr = W.T.frame().IsInConstexpr;
  Next.IsRestrict = Event.Target->IsRestrict;
  Next.IsVolatile = Event.Made.IsVolatile;
  Next.IsAsync = Event.Made.IsAsync;
  Next.IsUncached = Event.Made.IsUncached;
  Next.Serialized = Event.Made.Serialized;
  Next.IsUnderData = Path.Mask.has(Provenance::Data);
  Next.LaneShare = Path.LaneShare;
  Next.WorkBefore = W.T.RolledDepth == 0 ? W.T.Cost : 0;
  Next.Warp = W.Index;
  Next.IsReal = Event.Made.IsReal;
  Next.Instruction = instructionOf(Event.Made);
  Next.OwnCall = W.T.frame().OwnCall;
  // Lanes that only fill with zeros are all given one address, and read nothing there.
  if (const exec::Value *Source = Event.Made.Source;
      Source && !Source->Bits.isUniformIn(Event.Lanes)) {
    Next.Source = Source->Bits;
    Next.Pointer.From |= Source->From;
  }
  if (Event.Lanes != W.AllItsLanes)
    Next.Pointer.From.add(Path.Mask.flags() & Provenance::Assumed);
  Mergers[W.Index].submit(std::move(Next));
}

unsigned Traffic::factFor(const Request &R) {
  const Space Where = R.first().space();
  const std::uint64_t Key = mix(mix(R.Site.key(), R.OwnCall.Index),
                                static_cast<unsigned>(Where) * 8 + static_cast<unsigned>(R.Op));
  const auto [Slot, IsNew] = FactByKey.try_emplace(Key >> 1, Result.Accesses.size());
  if (IsNew) {
    AccessFact &Fact = Result.Accesses.emplace_back();
    Fact.Site = R.Site;
    Fact.Text = Notes.Code.Sites[R.Site].Text + Notes.Code.Sites[R.OwnCall].Text * 31;
    Fact.OwnCall = R.OwnCall;
    Fact.Instruction = R.Instruction;
    Fact.IsUncached = R.IsUncached;
    Fact.Where = Where;
    Fact.Op = R.Op;
    Fact.IsInLibrary = R.IsInLibrary;
    Fact.IsInConstexpr = R.IsInConstexpr;
  }
  return Slot->second;
}

void Traffic::record(const Request &R, double Part) {
  const gpu::Access Access = accessOf(R.Op, R.Bytes, R.Active, R.Pointer.Bits);
  const unsigned Index = factFor(R);
  AccessFact &Fact = Result.Accesses[Index];
  Fact.IsMaskKnown &= R.IsMaskKnown;
  const bool IsShared = Fact.Where == Space::Shared;
  const gpu::Cost Price =
      !IsShared ? sectorsOf(R, Access)
      : R.Source
          ? gpu::copyWavefronts(Access, accessOf(R.Op, R.Bytes, R.Active, *R.Source), !R.IsUncached)
          : gpu::wavefronts(Access);
  const double Weight = R.Weight;

  Instruction &I = Instructions[mix(mix(R.Copy, Index), R.Bytes * 2 + (R.IsDoubtful ? 1 : 0)) >> 1];
  if (IsShared && Fact.Samples.size() < tuning::MaxLayoutSamples && Price.Actual > I.ExampleCost)
    Fact.Samples.push_back(Access);
  if (Price.Actual > I.ExampleCost) {
    I.ExampleCost = Price.Actual;
    I.Example = R.Pointer.Bits;
    I.ExampleLanes = R.Active;
    I.Source = R.Source;
  }
  I.Fact = Index;
  I.Bytes = R.Bytes;
  I.IsDoubtful = R.IsDoubtful;
  I.From |= R.Pointer.From;
  I.Requests += Weight;
  I.Actual += Price.Actual * Weight;
  I.Ideal += Price.Ideal * Weight;

  if (IsShared && R.IsReal && !R.Pointer.From.has(Provenance::Scattered))
    FirstWords[Index].try_emplace(R.Warp, R.first().bits());
  if (!R.IsDoubtful)
    recordCost(Fact, R, Access, Price, Weight * Part);
}

/// Whether the store \p R goes right behind the warp's last one, as to the next field of a struct.
bool Traffic::followsInRecord(const Request &R) {
  const exec::Form Last = std::exchange(LastStores[R.Warp], R.Pointer.Shape);
  return Last.Root == R.Pointer.Shape.Root && R.Pointer.Shape.Offset > Last.Offset &&
         R.Pointer.Shape.Offset - Last.Offset <= R.Bytes;
}

void Traffic::recordCost(AccessFact &Fact, const Request &R, const gpu::Access &Access,
                         gpu::Cost Price, double Weight) {
  const double Actual = Price.Actual;
  const double Ideal = Price.Ideal;
  gpu::Work Cost, Least;
  if (Fact.Where == Space::Shared && R.IsUncached) {
    Cost.L2Sectors = (Actual - Ideal) * gpu::UncachedPassSectors;
  } else if (Fact.Where == Space::Shared) {
    Cost.CachePasses = Actual;
    Least.CachePasses = Ideal;
  } else {
    const double IdealLines = std::ceil(Ideal * gpu::SectorBytes / gpu::LineBytes);
    Cost.CachePasses = gpu::cachePasses(Access);
    Least.CachePasses = IdealLines;
    Fact.Excess[flowOf(R.first(), R.Op)] += (Actual - Ideal) * Weight;
    // L1 does not hold stores back, so each goes to L2 on its own.
    if (R.Op == gpu::Operation::Store) {
      Cost += {.StoreSectors = Actual, .StoreLines = static_cast<double>(gpu::lines(Access))};
      Least += {.StoreSectors = Ideal, .StoreLines = IdealLines};
    }
  }
  gpu::Work Waste = Cost - Least;
  if (Fact.Where == Space::Global && R.Op == gpu::Operation::Store) {
    // The first store to a record has wasted what the others then save.
    const gpu::Work Joined =
        gpu::Work{.StoreSectors = Cost.StoreSectors, .StoreLines = Cost.StoreLines} *
        -(followsInRecord(R) ? joinedShare(Cost.StoreLines, R.WorkBefore) : 0);
    Cost += Joined;
    Waste += Joined;
  }
  if (R.Op == gpu::Operation::Atomic) {
    const gpu::Access All = accessOf(R.Op, R.Bytes, R.Active | R.Serialized, R.Pointer.Bits);
    const double Sharers = gpu::mostSharers(All);
    Fact.Warps |= 1U << R.Warp;
    Fact.IsReal = R.IsReal;
    Fact.IsUnderData |= R.IsUnderData;
    Fact.Sharers += Sharers * Weight;
    if (Fact.Where == Space::Global) {
      Cost.AtomicSectors = std::lerp(
          Actual, std::min<double>(Actual * Sharers, gpu::laneCount(All.Active)), R.LaneShare);
      Waste.AtomicSectors = Actual - Ideal;
    } else if (R.Serialized != 0) {
      // A float is added by a loop, in which one of the lanes on a word succeeds at a time.
      Cost.CachePasses =
          gpu::wavefronts(All).Actual * (R.IsReal ? Notes.World.Given.Gpu.SharedAtomicCycles : 1);
    }
  }
  Cost.Instructions = 1;
  Fact.Requests += Weight;
  Fact.FullRequests += Weight * R.LaneShare;
  Fact.Cost += Cost * Weight;
  Fact.Waste += Waste * Weight;
}

void Traffic::chargeRivals() {
  // Of a long kernel, only some warps of a block are run.
  const double Unseen = static_cast<double>(gpu::warpsIn(Result.Start.Block.Size)) /
                        static_cast<double>(std::max<std::size_t>(Mergers.size(), 1));
  for (const auto &[Index, Words] : FirstWords)
    if (const auto Warps = llvm::count(llvm::make_second_range(Words), Words.begin()->second);
        Warps > 1)
      Result.Accesses[Index].Cost.CachePasses *=
          1 + RivalShare * (static_cast<double>(Warps) * Unseen - 1);
}

void Traffic::finish() {
  chargeRivals();
  for (const AccessFact &Fact : Result.Accesses)
    Result.Load.PerWarp += Fact.Cost;
  for (const auto &[Key, I] : Instructions) {
    AccessFact &Fact = Result.Accesses[I.Fact];
    const double Actual = I.Actual / I.Requests;
    const double Ideal = I.Ideal / I.Requests;
    const bool IsWasteful = Fact.Where == Space::Shared ? gpu::wastesWavefronts(Actual, Ideal)
                                                        : gpu::wastesSectors(Actual, Ideal);
    if (Fact.Ideal > 0 &&
        std::tuple(!I.IsDoubtful, IsWasteful, Actual / Ideal) <=
            std::tuple(!Fact.IsDoubtful, Fact.IsWasteful, Fact.Actual / Fact.Ideal))
      continue;
    Fact.Actual = Actual;
    Fact.Ideal = Ideal;
    Fact.From = I.From;
    Fact.IsWasteful = IsWasteful;
    Fact.IsDoubtful = I.IsDoubtful;
    Fact.Example = accessOf(Fact.Op, I.Bytes, I.ExampleLanes, I.Example);
    if (I.Source)
      Fact.Source = accessOf(gpu::Operation::Load, I.Bytes, I.ExampleLanes, *I.Source);
    if (const exec::Object *Array =
            Notes.World.objectAt(Address(I.Example[gpu::firstLane(I.ExampleLanes)]))) {
      Fact.Array = Array->Name;
      Fact.Variable = Array->Variable;
    }
  }
}

} // namespace

std::unique_ptr<Observer> observeTraffic(Notebook &Notes) {
  return std::make_unique<Traffic>(Notes);
}

} // namespace cudalint::observe
