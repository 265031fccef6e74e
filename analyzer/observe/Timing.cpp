#include "analyzer/observe/Timing.h"

namespace cudalint::observe {

namespace {

/// The registers of a kernel without variables, and the most that a thread can have.
constexpr unsigned LeastRegisters = 16, MostRegisters = 255;

} // namespace

void Timing::beginBlock() {
  Caches.beginBlock();
  Slowest.emplace_back();
  IsNeighbour = false;
}

void Timing::beginNeighbour(unsigned Axis) {
  Caches.beginNeighbour(Axis);
  IsNeighbour = true;
}

exec::Meter *Timing::meterFor(const Warp &W) {
  Warps.erase(W.Index);
  Schedule &Made = Warps.try_emplace(W.Index, Notes.World.Given.Gpu, W).first->second;
  return IsNeighbour ? nullptr : &Made;
}

void Timing::endWarp(const Warp &W) {
  if (IsNeighbour)
    return;
  const Schedule &Timed = Warps.at(W.Index);
  const gpu::Work Chain{.ChainCycles = Timed.Done.ChainCycles,
                        .ChainMisses = Timed.Done.ChainMisses};
  const auto Length = [&](const gpu::Work &Of) {
    return Of.ChainCycles + Of.ChainMisses * Notes.World.Given.Gpu.MemoryLatency;
  };
  if (Length(Chain) > Length(Slowest.back()))
    Slowest.back() = Chain;
  Result.Load.PerWarp += (Timed.Done - Chain) * W.Owner.Chosen.Share;
  Result.Operations += W.T.Cost * W.Owner.Chosen.Share;
  Variables = std::max(Variables, Timed.Registers);
}

void Timing::onAccess(const Warp &W, const AccessEvent &Event) {
  const Space Where = Event.First.space();
  if (Where == Space::Shared)
    Shared.insert(Event.variable());
  Schedule &Timed = Warps.at(W.Index);
  if (Where != Space::Global && Where != Space::Shared)
    return;
  const bool Misses = Where == Space::Global && Caches.touch(W, Event, W.weight());
  if (IsNeighbour)
    return;
  Timed.request(Event, Misses || (Event.Made.IsVolatile && Where == Space::Global));
  if (Event.Pointer.From.has(Provenance::Scattered) && Where == Space::Global)
    Result.IsScattered = true;
}

/// Nothing tells where a bulk copy reads, so it is taken to find its bytes in L2.
void Timing::onSpan(const Warp &W, const exec::SpanEvent &Event) {
  if (IsNeighbour || !Event.Async || Event.Async->On)
    return;
  Result.Load.PerWarp.L2Sectors += W.weight() * static_cast<double>(Event.Bytes) *
                                   gpu::laneCount(Event.Lanes) / gpu::SectorBytes;
}

void Timing::onBarrier(const Warp &W, ir::SiteId /*Site*/) {
  Warps.at(W.Index).meet();
  Result.Load.IsInStep = true;
}

void Timing::onCut(const Warp &W, const exec::CutEvent &Event) { Caches.skip(W, Event); }

void Timing::onLoop(const Warp &W, const exec::LoopEvent &Event) {
  if (!IsNeighbour && (!Event.From.isKnown() || Event.IsOpen))
    Result.GuessedLoops[W.T.charged(Event.Site)] |= Event.From;
}

unsigned Timing::estimatedRegisters() const {
  constexpr unsigned Step = 8;
  const unsigned Lanes = (gpu::warpsIn(Result.Start.Block.Size) + 3) / 4 * 4 * gpu::WarpSize;
  return std::min(
      {LeastRegisters + Variables, MostRegisters, gpu::RegisterFile / Lanes / Step * Step});
}

void Timing::finish(gpu::Dim3 Grid, unsigned Registers) {
  const gpu::Card &Gpu = Notes.World.Given.Gpu;
  gpu::Workload &Load = Result.Load;
  Load.Blocks = static_cast<double>(Grid.volume());
  Load.Block = {static_cast<unsigned>(Result.Start.Block.Size.volume()),
                Result.Start.SharedBytes.value_or(0)};
  for (const ir::VariableId Id : Shared)
    if (const ir::Variable &Array = Notes.Code.Variables[Id]; Array.Home == ir::Storage::Shared)
      Load.Block.SharedBytes += Array.Bytes;
  for (const ConstantFact &Fact : llvm::make_second_range(Result.ConstantReads))
    Load.PerWarp.ConstantAddresses += Fact.Addresses - Fact.Requests;
  const auto InMemory =
      llvm::make_filter_range(llvm::make_second_range(Result.Arrays), [&](const ArrayFact &Fact) {
        return Fact.leavesRegisters(Notes.Code);
      });
  for (const ArrayFact &Fact : InMemory)
    Variables -= std::min<std::uint64_t>(Variables, Fact.Bytes / gpu::BankBytes);
  Load.Block.Registers = Registers != 0 ? Registers : estimatedRegisters();
  for (ArrayFact &Fact : InMemory) {
    Fact.addMisses(Gpu, Load);
    Load.PerWarp += Fact.cost();
  }

  // One wave lasts as long as its slowest block.
  const bool IsOneWave = Load.Blocks <= gpu::waveOf(Gpu, Load.Block);
  for (const gpu::Work &Chain : Slowest)
    if (!IsOneWave)
      Load.PerWarp += Chain * (1.0 / static_cast<double>(Slowest.size()));
    else if (Chain.ChainCycles > Load.PerWarp.ChainCycles)
      std::tie(Load.PerWarp.ChainCycles, Load.PerWarp.ChainMisses) =
          std::tie(Chain.ChainCycles, Chain.ChainMisses);
  Caches.finish(Gpu, Grid, Load, Result);

  // A sector that a neighbouring access uses up is fetched only once, so the waste is the array's.
  llvm::DenseMap<std::uint64_t, double> Excess;
  for (const AccessFact &Fact : Result.Accesses)
    for (const auto &[Flow, Sectors] : Fact.Excess)
      Excess[Flow] += Sectors;
  for (AccessFact &Fact : Result.Accesses)
    for (const auto &[Flow, Sectors] : Fact.Excess)
      if (Sectors > 0)
        Fact.Waste += Result.Flows.lookup(Flow).Waste * (Sectors / Excess[Flow]);
  // The lanes that data keeps away waste nothing.
  for (AccessFact &Fact : Result.Accesses)
    if (Fact.FullRequests < Fact.Requests) {
      const gpu::Work Absent = Fact.Waste * (1 - Fact.FullRequests / Fact.Requests);
      Load.PerWarp -= Absent;
      Fact.Cost -= Absent;
      Fact.Waste -= Absent;
    }
}

} // namespace cudalint::observe
