#include "analyzer/warp/Recorder.h"

#include <clang/AST/Attr.h>

#include <algorithm>
#include <bit>
#include <tuple>

namespace cudalint::warp {
namespace {

constexpr unsigned MaxSamples = 6;
/// A loop diverges when its lanes use less than this share of the turns that the warp runs.
constexpr double EvenTrips = 0.7;

/// A leader or a prefix of each row, as in `threadIdx.x < 4`, is a run too.
bool isOneRunPerRow(LaneMask Lanes, LaneMask Among, unsigned FirstRank, unsigned RowLength) {
  bool HasEnded = false;
  bool HasBegun = false;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
    if (RowLength > 1 && (FirstRank + Lane) % RowLength == 0)
      HasBegun = HasEnded = false;
    if (gpu::hasLane(Lanes, Lane) && HasEnded)
      return false;
    HasBegun |= gpu::hasLane(Lanes, Lane);
    HasEnded |= HasBegun && gpu::hasLane(Among & ~Lanes, Lane);
  }
  return true;
}

gpu::Access accessOf(gpu::Operation Op, unsigned Bytes, LaneMask Active, const Lanes &Pointer) {
  gpu::Access Access{Op, Bytes, Active};
  for (const unsigned Lane : lanesOf(Active))
    Access.Addresses[Lane] = Pointer[Lane];
  return Access;
}

} // namespace

void Recorder::beginWarp(unsigned Warp, double Share) {
  WarpIndex = Warp;
  WarpShare = Share;
  forgetLoads();
}

unsigned Recorder::factFor(const Request &R) {
  const Space Where = R.first().space();
  const std::uint64_t Key =
      mix(keyOf(R.Site), static_cast<unsigned>(Where) * 8 + static_cast<unsigned>(R.Op));
  const auto [Slot, IsNew] = FactByKey.try_emplace(Key >> 1, Result.Accesses.size());
  if (IsNew) {
    AccessFact &Fact = Result.Accesses.emplace_back();
    Fact.Site = R.Site;
    Fact.Where = Where;
    Fact.Op = R.Op;
    Fact.IsInLibrary = R.IsInLibrary;
    Fact.IsInConstexpr = R.IsInConstexpr;
  }
  return Slot->second;
}

void Recorder::record(const Request &R, double Part) {
  const gpu::Access Access = accessOf(R.Op, R.Bytes, R.Active, R.Pointer.Bits);
  const unsigned Index = factFor(R);
  AccessFact &Fact = Result.Accesses[Index];
  Fact.IsMaskKnown &= R.IsMaskKnown;
  const bool IsShared = Fact.Where == Space::Shared;
  const gpu::Cost Price = IsShared ? gpu::wavefronts(Access) : gpu::sectors(Access);
  const double Weight = R.Weight * WarpShare;

  Instruction &I = Instructions[mix(mix(R.Copy, Index), R.Bytes * 2 + (R.IsDoubtful ? 1 : 0)) >> 1];
  if (IsShared && Fact.Samples.size() < MaxSamples && Price.Actual > I.ExampleCost)
    Fact.Samples.push_back(Access);
  if (Price.Actual > I.ExampleCost) {
    I.ExampleCost = Price.Actual;
    I.Example = R.Pointer.Bits;
    I.ExampleLanes = R.Active;
  }
  I.Fact = Index;
  I.Bytes = R.Bytes;
  I.IsDoubtful = R.IsDoubtful;
  I.From |= R.Pointer.From;
  I.Requests += Weight;
  I.Actual += Price.Actual * Weight;
  I.Ideal += Price.Ideal * Weight;

  if (R.IsDoubtful)
    return;
  Fact.Requests += Weight * Part;
  if (!IsShared) {
    recordTraffic(Index, Access, Price, Weight * Part);
    return;
  }
  Result.Total.CachePasses += Price.Actual * Weight * Part;
  Fact.Waste.CachePasses += (Price.Actual - Price.Ideal) * Weight * Part;
}

void Recorder::recordTraffic(unsigned Fact, const gpu::Access &Access, gpu::Cost Price,
                             double Weight) {
  const unsigned Kind = Access.Op == gpu::Operation::Load ? 0 : 1;
  unsigned Fresh = 0;
  unsigned FreshBytes = 0;
  for (const unsigned Lane : lanesOf(Access.Active)) {
    const std::uint64_t Sector = Access.Addresses[Lane] / gpu::SectorBytes * 2 + Kind;
    const std::uint32_t Bytes = gpu::firstLanes(Access.Bytes)
                                << Access.Addresses[Lane] % gpu::SectorBytes;
    std::uint32_t &Used = UsedBytes[Sector];
    Fresh += Used == 0 ? 1 : 0;
    FreshBytes += std::popcount(Bytes & ~Used);
    Used |= Bytes;
  }
  const double Excess = (Price.Actual - Price.Ideal) * Weight;
  Traffic &Array =
      Arrays[Address(Access.Addresses[gpu::firstLane(Access.Active)]).base().bits() + Kind];
  Array.Touched += Fresh * Weight;
  Array.Needed += FreshBytes * Weight / gpu::SectorBytes;
  Array.Excess += Excess;
  Array.ExcessByFact[Fact] += Excess;

  constexpr unsigned SectorsPerLine = gpu::LineBytes / gpu::SectorBytes;
  const unsigned Lines = gpu::cachePasses(Access);
  const unsigned IdealLines = std::min(Lines, (Price.Ideal + SectorsPerLine - 1) / SectorsPerLine);
  gpu::Work &Waste = Result.Accesses[Fact].Waste;
  Result.Total.CachePasses += Lines * Weight;
  Waste.CachePasses += (Lines - IdealLines) * Weight;
  // L1 does not hold stores back, so each goes to L2 on its own.
  if (Kind != 0) {
    Result.Total.L2Sectors += Price.Ideal * Weight + Excess * gpu::PartialStoreSectors;
    Waste.L2Sectors += Excess * gpu::PartialStoreSectors;
  }
}

/// A sector that a neighbouring access uses up is fetched only once, so the waste is the array's.
void Recorder::shareOutTraffic(const Traffic &Array, bool IsLoad) {
  // The sampled turns of a long loop may all stay in the sectors of its first.
  const double Touched = std::max(Array.Touched, Array.Needed);
  const double Unused = std::min(Touched - Array.Needed, Array.Excess);
  // A sector that is only partly written has to be read as well.
  const double Refetched = IsLoad ? 0 : std::min(Touched, 2 * Unused);
  Result.Total += {0, 0, IsLoad ? Touched : 0, Touched + Refetched};
  if (Array.Excess <= 0)
    return;
  for (const auto &[Fact, Excess] : Array.ExcessByFact) {
    gpu::Work Waste{0, 0, IsLoad ? Unused : 0, Unused + Refetched};
    Waste *= Excess / Array.Excess;
    Result.Accesses[Fact].Waste += Waste;
  }
}

void Recorder::finish() {
  for (const auto &[Key, Array] : Arrays)
    shareOutTraffic(Array, Key % 2 == 0);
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
    if (const Object *Array = Code.objectAt(Address(I.Example[gpu::firstLane(I.ExampleLanes)]))) {
      Fact.Array = Array->Name;
      Fact.Declaration = Array->Declaration;
    }
  }
}

BranchFact &Recorder::branchFact(const clang::Stmt *Site, BranchKind Kind, double Weight) {
  BranchFact &Fact = Result.Branches[Site];
  Fact.Site = Site;
  Fact.Kind = Kind;
  Fact.Executions += Weight;
  return Fact;
}

BranchFact &Recorder::recordBranch(const clang::Stmt *Site, BranchKind Kind, const Origin &From,
                                   llvm::ArrayRef<Arm> Arms, double Weight) {
  Weight *= WarpShare;
  BranchFact &Fact = branchFact(Site, Kind, Weight);
  llvm::SmallVector<Arm, 4> Taken;
  llvm::copy_if(Arms, std::back_inserter(Taken), [](const Arm &A) { return A.Lanes != 0; });
  if (Taken.size() < 2)
    return Fact;

  LaneMask Entered = 0;
  for (const Arm &A : Taken)
    Entered |= A.Lanes;
  double Cost = 0;
  double Longest = 0;
  unsigned Runs = 0;
  for (const Arm &A : Taken) {
    Cost += A.Cost;
    Longest = std::max(Longest, A.Cost);
    Fact.IdleCost += Weight * A.Cost * gpu::laneCount(Entered & ~A.Lanes) / gpu::laneCount(Entered);
    Runs +=
        isOneRunPerRow(A.Lanes, Entered, WarpIndex * WarpSize, Result.Start.Block.Size.X) ? 1 : 0;
  }
  Fact.From |= From;
  Fact.Splits += Weight;
  // One run in the middle of the warp leaves the other arm two.
  if (Runs + 1 < Taken.size()) {
    Fact.Interleaved += Weight;
    Fact.Densities |= gpu::laneBit(gpu::laneCount(Taken[0].Lanes));
  }
  Fact.Cost += Weight * Cost;
  Fact.LesserCost += Weight * (Cost - Longest);
  if (Fact.Arms.empty())
    for (const Arm &A : Taken)
      Fact.Arms.push_back(A.Lanes);
  return Fact;
}

BranchFact &Recorder::recordLoop(const clang::Stmt *Site, const Origin &From, LaneMask Entered,
                                 const std::array<unsigned, WarpSize> &Trips, double CostPerTurn,
                                 double Weight) {
  Weight *= WarpShare;
  BranchFact &Fact = branchFact(Site, BranchKind::Loop, Weight);
  double Most = 0;
  double Mean = 0;
  for (const unsigned Lane : lanesOf(Entered)) {
    Most = std::max<double>(Most, Trips[Lane]);
    Mean += static_cast<double>(Trips[Lane]) / gpu::laneCount(Entered);
  }
  Result.MostTurns = std::max(Result.MostTurns, Most * Weight / WarpShare);
  // A strided loop's tail differs by one turn.
  if (Mean >= EvenTrips * Most || Most - Mean <= 1)
    return Fact;
  if (Fact.Splits == 0) {
    Fact.Trips = Trips;
    Fact.Entered = Entered;
  }
  Fact.From |= From;
  Fact.Splits += Weight;
  Fact.Cost += Weight * CostPerTurn * Most;
  Fact.IdleCost += Weight * CostPerTurn * (Most - Mean);
  return Fact;
}

void Recorder::recordLocal(ArrayFact &Fact, const Value &Pointer, LaneMask Active, bool IsStore,
                           double Weight) const {
  // Local memory interleaves the lanes' words, so lanes with one index are coalesced.
  gpu::Access Access{gpu::Operation::Load, gpu::BankBytes, Active};
  for (const unsigned Lane : lanesOf(Active)) {
    const std::uint64_t Offset =
        Address(Pointer.Bits[Lane]).offset() % std::max<std::uint64_t>(Fact.Bytes, 1);
    Access.Addresses[Lane] = (Offset / gpu::BankBytes * WarpSize + Lane) * gpu::BankBytes;
  }
  const gpu::Cost Price = gpu::sectors(Access);
  gpu::Work Traffic{1, static_cast<double>(gpu::cachePasses(Access)),
                    Price.Ideal +
                        (Price.Actual - Price.Ideal) * (IsStore ? gpu::PartialStoreSectors : 1)};
  Fact.Traffic += Traffic *= Weight * WarpShare;
}

void Recorder::recordConstant(const Request &R, const Object &Target) {
  const auto *Mark =
      Target.Declaration ? Target.Declaration->getAttr<clang::CUDAConstantAttr>() : nullptr;
  if (!Mark || Mark->isImplicit() || R.IsDoubtful)
    return;
  const gpu::Access Access = accessOf(R.Op, R.Bytes, R.Active, R.Pointer.Bits);
  llvm::SmallDenseSet<std::uint64_t, 2 * WarpSize> Words;
  for (const unsigned Lane : lanesOf(R.Active))
    Words.insert(Access.Addresses[Lane] / gpu::BankBytes);
  ConstantFact &Fact = Result.ConstantReads[R.Site];
  if (Words.size() * Fact.Requests >= Fact.Addresses)
    Fact.Example = Access;
  Fact.Declaration = Target.Declaration;
  Fact.From |= R.Pointer.From;
  Fact.Requests += R.Weight * WarpShare;
  Fact.Addresses += R.Weight * WarpShare * Words.size();
}

void Recorder::watchAliases(const Request &R, const Object &Target) {
  const bool IsLoad = R.Op == gpu::Operation::Load || R.Op == gpu::Operation::MatrixLoad;
  if (R.first().space() == Space::Shared && R.Op != gpu::Operation::Store)
    Result.SharedRead.insert(Target.Declaration);
  if (R.first().space() != Space::Global || R.IsRestrict || R.IsVolatile || R.IsDoubtful ||
      Target.Declaration)
    return;
  if (!IsLoad) {
    ++Stores;
    LastStore = R.Site;
    return;
  }
  const auto [Entry, IsNew] =
      Loaded.try_emplace(mix(R.Pointer.Shape.hash(), R.first().bits()) >> 1, Stores);
  if (std::exchange(Entry->second, Stores) == Stores || R.IsInLibrary)
    return;
  ReloadFact &Fact = Result.Reloads[R.Site];
  Fact.Array = R.first().base();
  Fact.Store = LastStore;
  Fact.Count += R.Weight * WarpShare;
  Fact.CachePasses +=
      R.Weight * WarpShare * gpu::cachePasses(accessOf(R.Op, R.Bytes, R.Active, R.Pointer.Bits));
}

ArrayFact &Recorder::arrayFact(const clang::ValueDecl *Declaration) {
  ArrayFact &Fact = Result.Arrays[Declaration];
  if (!Fact.Declaration) {
    Fact.Declaration = Declaration;
    Fact.Bytes = Code.sizeOf(Declaration->getType());
  }
  return Fact;
}

} // namespace cudalint::warp
