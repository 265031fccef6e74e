#include "analyzer/gpu/Time.h"

#include "analyzer/gpu/Access.h"

#include <algorithm>
#include <cmath>

namespace cudalint::gpu {
namespace {

constexpr std::array OnChip{&Work::Instructions,      &Work::Floats,      &Work::Integers,
                            &Work::Doubles,           &Work::Specials,    &Work::TensorFlops,
                            &Work::CachePasses,       &Work::ChainCycles, &Work::ChainMisses,
                            &Work::ConstantAddresses, &Work::Flops,       &Work::DoubleFlops};
constexpr std::array OffChip{&Work::L2Sectors,     &Work::StoreSectors,  &Work::StoreLines,
                             &Work::MemorySectors, &Work::AtomicSectors, &Work::HotAtomics};

constexpr double Schedulers = 4;

template <typename Fn> void forEachCount(Fn Visit) {
  std::ranges::for_each(OnChip, Visit);
  std::ranges::for_each(OffChip, Visit);
}

/// Units overlap, but not perfectly: barriers and dependent loads make them take turns.
double overlapped(double Arithmetic, double Shared, double Memory) {
  return std::cbrt(std::pow(Arithmetic, 3) + std::pow(Shared, 3) + std::pow(Memory, 3));
}

/// The nanoseconds of one wave of \p Blocks. Adds what each unit takes to \p Sum, \p Count times.
double timeWave(const Card &Gpu, const Workload &Load, double Blocks, double Count, Timing &Sum) {
  const Work &Each = Load.PerWarp;
  const double BlockWarps = warpsIn({Load.Block.Threads});
  const double Warps = Blocks * BlockWarps;
  const double Busiest = std::ceil(Blocks / Gpu.Multiprocessors) * BlockWarps;
  // Each scheduler has its own part of the pipes.
  const double Piped = std::ceil(Busiest / Schedulers) * Schedulers / Gpu.Gigahertz;
  const auto Take = [&](Bound Which, double Nanoseconds) {
    Sum.Alone[static_cast<unsigned>(Which)] += Count * Nanoseconds / 1000;
    return Nanoseconds;
  };
  const double Arithmetic =
      std::max({Take(Bound::Issue, Piped * Each.Instructions / Schedulers),
                Take(Bound::Float, Piped * Each.Floats * WarpSize / Gpu.FloatLanes),
                Take(Bound::Integer, Piped * Each.Integers * WarpSize / Gpu.IntegerLanes),
                Take(Bound::Double, Piped * Each.Doubles * WarpSize / Gpu.DoubleLanes),
                Take(Bound::Special, Piped * Each.Specials * WarpSize / Gpu.SpecialLanes),
                Take(Bound::Tensor,
                     Piped * Each.TensorFlops / std::max(Gpu.TensorFlops, 2 * Gpu.FloatLanes)),
                Take(Bound::Constant,
                     Busiest * Each.ConstantAddresses * Gpu.ConstantCycles / Gpu.Gigahertz)});
  const double Shared = Take(Bound::Shared, Busiest * Each.CachePasses / Gpu.Gigahertz);
  const double Stores =
      std::max(Each.StoreSectors * Gpu.SectorStoreNs, Each.StoreLines * Gpu.LineStoreNs);
  const double Port =
      Busiest * (Each.L2Sectors + Each.StoreSectors) * SectorBytes / Gpu.PortBytes / Gpu.Gigahertz;
  const double Memory = std::max(
      {Take(Bound::L2, std::max(Port, Warps * (Each.L2Sectors * SectorBytes / Gpu.L2GBs + Stores))),
       Take(Bound::Memory, Warps * Each.MemorySectors * SectorBytes / Gpu.MemoryGBs),
       Take(Bound::Atomics, Warps * std::max(Each.AtomicSectors * Gpu.AtomicNs,
                                             Each.HotAtomics * Gpu.HotAtomicNs))});
  const double Miss = std::lerp(Gpu.L2Latency, Gpu.MemoryLatency, Load.ColdShare);
  // A warp issues in order, one instruction in a cycle.
  const double Chain =
      Each.ChainCycles + Each.Instructions + Each.ChainMisses * Miss + Gpu.BlockLatency;
  // While a block waits, only the others can keep the units busy.
  const double Idle =
      Load.IsInStep ? Each.ChainMisses * Miss * BlockWarps / Busiest / Gpu.Gigahertz : 0;
  // A warp's requests queue up behind those of the others, which lengthens its chain.
  return Count * (Idle + std::hypot(overlapped(Arithmetic, Shared, Memory),
                                    Take(Bound::Latency, Chain / Gpu.Gigahertz) - Idle));
}

} // namespace

Work &Work::operator+=(const Work &Other) {
  forEachCount([&](double Work::*Count) { this->*Count += Other.*Count; });
  return *this;
}

Work &Work::operator-=(const Work &Other) {
  forEachCount(
      [&](double Work::*Count) { this->*Count = std::max(this->*Count - Other.*Count, 0.0); });
  return *this;
}

Work &Work::operator*=(double Factor) {
  forEachCount([&](double Work::*Count) { this->*Count *= Factor; });
  return *this;
}

Work Work::onChip() const {
  Work Part;
  for (const auto Count : OnChip)
    Part.*Count = this->*Count;
  return Part;
}

Workload Workload::regrouped(unsigned Threads) const {
  const auto Lanes = [](unsigned Count) { return static_cast<double>(Count) / warpsIn({Count}); };
  Workload Changed = *this;
  Changed.Block.Threads = Threads;
  Changed.Blocks = std::ceil(Blocks * Block.Threads / Threads);
  Changed.IdleBlocks = IdleBlocks * Block.Threads / Threads;
  for (const auto Count : OffChip)
    Changed.PerWarp.*Count *= Lanes(Threads) / Lanes(Block.Threads);
  return Changed;
}

Workload Workload::spread(double Factor) const {
  Workload Changed = *this;
  Changed.Blocks = std::max(std::round(Blocks * Factor), 1.0);
  Changed.PerWarp *= Blocks / Changed.Blocks;
  return Changed;
}

Workload Workload::without(const Work &Waste) const {
  Workload Changed = *this;
  Changed.PerWarp -= Waste;
  return Changed;
}

const char *nameOf(Bound Which) {
  return std::array{"issue",
                    "fp32",
                    "integer",
                    "fp64",
                    "special-functions",
                    "tensor-cores",
                    "constant-memory",
                    "shared-memory",
                    "l2",
                    "device-memory",
                    "atomics",
                    "latency",
                    "block-rate",
                    "launch"}[static_cast<unsigned>(Which)];
}

Bound Timing::limiter() const {
  return static_cast<Bound>(std::ranges::max_element(Alone) - Alone.begin());
}

double waveOf(const Card &Gpu, const Demand &Block) {
  return std::max(occupancy(Gpu.Arch, Block).Blocks, 1U) * Gpu.Multiprocessors;
}

Timing predict(const Card &Gpu, const Workload &Load) {
  Timing Result{.Resident = occupancy(Gpu.Arch, Load.Block)};
  const double Wave = waveOf(Gpu, Load.Block);
  Result.Waves = Load.Blocks / Wave;
  double Running = timeWave(Gpu, Load, Wave, std::floor(Result.Waves), Result);
  if (const double Tail = std::fmod(Load.Blocks, Wave); Tail > 0)
    Running += timeWave(Gpu, Load, Tail, 1, Result);
  const double Idling = Load.IdleBlocks / Wave * Gpu.BlockLatency / Gpu.Gigahertz;
  Result.Alone[static_cast<unsigned>(Bound::Latency)] += Idling / 1000;
  Running += Idling;
  const double Starting = (Load.Blocks + Load.IdleBlocks) * Gpu.BlockStartNs;
  Result.Alone[static_cast<unsigned>(Bound::BlockRate)] = Starting / 1000;
  Result.Alone[static_cast<unsigned>(Bound::Launch)] = Gpu.LaunchNs / 1000;
  Result.Microseconds = (Gpu.LaunchNs + std::max(Running, Starting)) / 1000;
  return Result;
}

double slowdown(const Card &Gpu, const Workload &Load, const Workload &Mended) {
  return std::max(predict(Gpu, Load).Microseconds / predict(Gpu, Mended).Microseconds, 1.0);
}

std::pair<double, double> slowdownRange(double Estimate) {
  constexpr double Negligible = 0.1;
  constexpr double Factor = 1.4;
  // A small slowdown is uncertain by a factor on its excess over 1.
  constexpr double ExcessFactor = 3;
  const double Excess = Estimate - 1;
  if (Excess < Negligible)
    return {1 - Negligible, 1 + Negligible};
  return {std::max(Estimate / Factor, 1 + Excess / ExcessFactor),
          std::min(Estimate * Factor, 1 + Excess * ExcessFactor)};
}

} // namespace cudalint::gpu
