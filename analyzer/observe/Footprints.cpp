#include "analyzer/observe/Footprints.h"

#include "analyzer/gpu/Caches.h"

#include <bit>
#include <cmath>

namespace cudalint::observe {

using gpu::Operation;
using gpu::SectorBytes;

namespace {

constexpr unsigned SectorsPerLine = gpu::LineBytes / SectorBytes;
constexpr unsigned SectorsPerBurst = gpu::BurstBytes / SectorBytes;
/// After so many lines of its own, a warp is taken to wait for one again.
constexpr double LongestHit = 512;

/// The sectors of one request, each with its bytes and the most lanes on one of its words.
struct Piece {
  std::uint64_t Sector;
  std::uint32_t Bytes;
  unsigned Sharers;
};

llvm::SmallVector<Piece, gpu::WarpSize> piecesOf(const AccessEvent &Event) {
  const bool IsAtomic = Event.Made.Op == Operation::Atomic;
  llvm::SmallVector<std::uint64_t, gpu::WarpSize> Addresses;
  for (const unsigned Lane : gpu::lanesOf(Event.Lanes | (IsAtomic ? Event.Made.Serialized : 0)))
    Addresses.push_back(Event.Pointer.Bits[Lane]);
  if (!std::ranges::is_sorted(Addresses))
    std::ranges::sort(Addresses);
  llvm::SmallVector<Piece, gpu::WarpSize> Pieces;
  unsigned Run = 0;
  for (const auto [Index, At] : llvm::enumerate(Addresses)) {
    if (Pieces.empty() || Pieces.back().Sector != At / SectorBytes)
      Pieces.push_back({At / SectorBytes, 0, 0});
    Run = Index > 0 && Addresses[Index - 1] == At ? Run + 1 : 1;
    Pieces.back().Bytes |= gpu::firstLanes(Event.Made.Bytes) << At % SectorBytes;
    Pieces.back().Sharers = std::max(Pieces.back().Sharers, Run);
  }
  return Pieces;
}

/// The sector that comes in one burst with \p Sector.
std::uint64_t partnerOf(std::uint64_t Sector) {
  static_assert(SectorsPerBurst == 2);
  return Sector ^ 1;
}

double ratio(double Part, double Whole) { return Whole > 0 ? std::min(Part / Whole, 1.0) : 1; }

} // namespace

void Footprints::beginBlock() {
  InBlock.clear();
  Streams.clear();
  NeighbourAxis.reset();
}

void Footprints::beginNeighbour(unsigned Axis) {
  InNeighbour.clear();
  NeighbourAxis = Axis;
}

bool Footprints::touch(const Warp &W, const AccessEvent &Event, double Weight) {
  const std::uint64_t Key = flowOf(Event.First, Event.Made.Op);
  const std::uint64_t Kind = Key - Event.First.base().bits();
  Flow &Array = Flows[Key];
  const auto KeyOf = [&](std::uint64_t Sector) { return Sector * 4 + Kind; };
  const auto AddNew = [&](Volume &Sum, const SectorMap &Seen, const Piece &Part, std::uint32_t Old,
                          double Bursts) {
    Sum.Bytes += Weight * std::popcount(Part.Bytes & ~Old) / SectorBytes;
    Sum.Sectors += Old == 0 ? Weight : 0;
    Sum.Bursts += Old == 0 && !Seen.contains(KeyOf(partnerOf(Part.Sector))) ? Bursts * Weight : 0;
  };
  const auto Pieces = piecesOf(Event);
  if (NeighbourAxis) {
    for (const Piece &Part : Pieces) {
      Sector &Own = InNeighbour[KeyOf(Part.Sector)];
      const std::uint32_t OfBlock = InBlock.lookup(KeyOf(Part.Sector)).Bytes;
      if (Own.Bytes == 0)
        AddNew(Array.Apart[*NeighbourAxis], InBlock, Part, OfBlock,
               InNeighbour.contains(KeyOf(partnerOf(Part.Sector))) ? 0 : SectorsPerBurst);
      else
        Array.Apart[*NeighbourAxis].Bytes +=
            Weight * std::popcount(Part.Bytes & ~Own.Bytes & ~OfBlock) / SectorBytes;
      AddNew(Array.Beside[*NeighbourAxis], InNeighbour, Part, Own.Bytes, SectorsPerBurst);
      Own.Bytes |= Part.Bytes;
    }
    return false;
  }

  if (const exec::Allocation *Memory = W.Owner.Bound.Pointees.lookup(Event.First.base().bits());
      Memory && Memory->Bytes && Memory->Bytes->From.isKnown())
    Array.Allocated = std::ceil(static_cast<double>(Memory->Bytes->Bits[0]) / SectorBytes);
  Array.IsScattered |= Event.Pointer.From.has(Provenance::Data);
  Array.IsReal = Event.Made.IsReal;
  Stream &Place = Streams[W.Index];
  Place.History.emplace_back(W.T.Clock, Place.Position);
  bool Misses = false;
  std::uint64_t Line = 0;
  double Sharers = 0;
  for (const Piece &Part : Pieces) {
    Sector &Seen = InBlock[KeyOf(Part.Sector)];
    AddNew(Array.New, InBlock, Part, Seen.Bytes, SectorsPerBurst);
    const bool IsOwn = Seen.Bytes != 0 && Seen.Warp == W.Index;
    if (std::exchange(Line, Part.Sector / SectorsPerLine) != Part.Sector / SectorsPerLine) {
      ++Place.Position;
      Place.Distinct += IsOwn ? 0 : W.T.Weight;
      Sharers = 0;
    }
    const double Most = std::max({Sharers, 1.0, double{W.T.Now.Path.LaneShare} * Part.Sharers});
    Array.Turns += Weight * (Most - std::exchange(Sharers, Most));
    const double Distance = std::clamp(Place.Position - Seen.Position, 1.0, Place.Distinct + 1);
    if (IsOwn)
      Array.Reuses[std::min<std::size_t>(std::lround(std::log2(Distance)),
                                         Array.Reuses.size() - 1)] += Weight;
    else
      Array.Own += Weight;
    Misses |= !IsOwn || Distance > LongestHit;
    Seen = {Seen.Bytes | Part.Bytes, W.Index, Place.Position};
  }
  return Misses;
}

void Footprints::skip(const Warp &W, const exec::CutEvent &Event) {
  Stream &Place = Streams[W.Index];
  const auto First = std::ranges::lower_bound(Place.History, Event.Start, {},
                                              [](const auto &Entry) { return Entry.first; });
  if (!NeighbourAxis && First != Place.History.end())
    Place.Position += (Place.Position - First->second) * (Event.Stretch - 1);
}

bool Footprints::differsAlong(unsigned Axis) const {
  return llvm::any_of(llvm::make_second_range(Flows),
                      [&](const Flow &Array) { return Array.Apart[Axis].Bytes > 0; });
}

double Footprints::extent(const Flow &Array, double Volume::*Grain, gpu::Dim3 Grid, double Blocks) {
  double Times = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const double Side = std::clamp<double>(Blocks, 1, Grid[Axis]);
    Times *= 1 + (Side - 1) * ratio(Array.Apart[Axis].*Grain, Array.Beside[Axis].*Grain);
    Blocks /= Side;
  }
  return Times;
}

double Footprints::footprint(const Flow &Array, double Volume::*Grain, gpu::Dim3 Grid,
                             double Blocks, double BlockWarps) {
  // The sampled iterations of a long loop may all stay in the sectors of its first.
  const double Each = std::max(Array.New.*Grain, Array.New.Bytes) * BlockWarps;
  // Nothing tells whether the data that leads to an address differs from block to block.
  return std::min(Each * (Array.IsScattered ? Blocks : extent(Array, Grain, Grid, Blocks)),
                  Array.Allocated.value_or(HUGE_VAL));
}

void Footprints::finish(const gpu::Card &Gpu, gpu::Dim3 Grid, gpu::Workload &Load,
                        Trial &Result) const {
  const double BlockWarps = gpu::warpsIn({Load.Block.Threads});
  const auto Blocks = static_cast<double>(Grid.volume());
  const gpu::CacheRoom Room(Gpu, Load);
  const double Wave = Room.Wave;
  const auto Footprint = [&](const Flow &Array, double Volume::*Grain, double Count) {
    return footprint(Array, Grain, Grid, Count, BlockWarps);
  };

  // Warps that share their lines take less room than each would alone.
  double Own = 0, InBlocks = 0, InWave = 0, InGrid = 0;
  for (const Flow &Array : llvm::make_second_range(Flows)) {
    Own += std::max(Array.Own, Array.New.Bytes);
    InBlocks += std::max(Array.New.Sectors, Array.New.Bytes);
    InWave += Footprint(Array, &Volume::Sectors, Wave);
    InGrid += Footprint(Array, &Volume::Sectors, Blocks);
  }
  const double L1Line = gpu::LineBytes * Room.Resident * BlockWarps * ratio(InBlocks, Own);
  const double L2Line = gpu::LineBytes * Wave * BlockWarps * ratio(InWave, Own * Wave * BlockWarps);

  double Cold = 0, Waited = 0;
  for (const auto &[Key, Array] : Flows) {
    const auto Op = static_cast<Operation>(Key % 4);
    double PastL1 = 0, PastL2 = 0;
    for (const auto [Logarithm, Sectors] : llvm::enumerate(Array.Reuses)) {
      const double Lines = std::ldexp(1, static_cast<int>(Logarithm));
      PastL1 += Sectors * Room.pastL1(Lines * L1Line);
      PastL2 += Sectors * Room.pastL2(Lines * L2Line);
    }
    // What a later wave shares with this one is gone by then, unless it fits.
    const auto PerWarp = [&](double Volume::*Grain) {
      const double Once = Footprint(Array, Grain, Blocks);
      return std::lerp(Once, Footprint(Array, Grain, Wave) * Blocks / Wave,
                       Room.pastL2(std::min(InWave, InGrid) * SectorBytes) *
                           Room.pastL2(2 * Once * SectorBytes)) /
             Blocks / BlockWarps;
    };
    const double Needed = PerWarp(&Volume::Bytes);
    const double Touched = std::max(PerWarp(&Volume::Sectors), Needed);
    const double Reached = std::max(Array.New.Sectors, Array.New.Bytes);
    const double Refetched = PastL2 * ratio(Touched, Reached);
    gpu::Work Traffic, Ideal;
    if (Op == Operation::Load) {
      Traffic = {.L2Sectors = Reached + PastL1,
                 .MemorySectors = std::max(PerWarp(&Volume::Bursts), Touched) + Refetched};
      Ideal = {.L2Sectors = Array.New.Bytes, .MemorySectors = Needed};
      Cold += Traffic.MemorySectors;
      Waited += Footprint(Array, &Volume::Bursts, Wave) / Wave / BlockWarps + PastL1;
    } else {
      // A sector that is only partly written has to be read as well, and so has that of an atomic.
      const double Read =
          Op == Operation::Atomic ? Touched : std::min(Touched, 2 * (Touched - Needed));
      Traffic.MemorySectors = Touched + Read + Refetched;
      Ideal.MemorySectors = Needed * (Op == Operation::Atomic ? 2 : 1);
    }
    if (Op == Operation::Atomic)
      Result.HotAtomics[Key] =
          Array.Turns * (Array.IsReal ? 1 : Gpu.HotIntegerAtomicNs / Gpu.HotAtomicNs) /
          std::max(Footprint(Array, &Volume::Sectors, Wave) / SectorsPerLine, 1.0);
    Load.PerWarp += Traffic;
    Load.PerWarp.HotAtomics = std::max(Load.PerWarp.HotAtomics, Result.HotAtomics.lookup(Key));
    Result.Flows[Key] = {Traffic, Traffic - Ideal};
  }
  Load.ColdShare = ratio(Cold, Waited);
}

} // namespace cudalint::observe
