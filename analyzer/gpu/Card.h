// The cards that times are estimated for.
#pragma once

#include "analyzer/gpu/Architecture.h"

namespace cudalint::gpu {

/// bench/calibrate.cu measures each number. Rates are those that a kernel reaches, and are of one
/// multiprocessor in one cycle unless their names have a unit. Latencies are in cycles.
struct Card {
  std::string Name;
  Architecture Arch;
  bool IsMeasured = false;
  double Multiprocessors = 0, Gigahertz = 0, MemoryGiB = 0, L2MiB = 0;

  double FloatLanes = 0, IntegerLanes = 0, DoubleLanes = 0, SpecialLanes = 0;
  double TensorFlops = 0;    ///< On 16-bit floats. 0 without tensor cores.
  double ConstantCycles = 0; ///< For each address of a request.
  double FloatLatency = 0, DoubleLatency = 0, SpecialLatency = 0, BarrierLatency = 0;
  double SharedLatency = 0, L1Latency = 0, L2Latency = 0, MemoryLatency = 0;

  double MemoryGBs = 0, L2GBs = 0;
  double PortBytes = 0; ///< That one multiprocessor can get from L2.
  double LineStoreNs = 0, SectorStoreNs = 0;
  double AtomicNs = 0;           ///< For a sector, or a lane that has its word to itself.
  double HotAtomicNs = 0;        ///< The same if all go to one line.
  double HotIntegerAtomicNs = 0; ///< For integers; the others are for floats.
  double SharedAtomicCycles = 0; ///< For each lane that adds a float to one word.

  double BlockStartNs = 0; ///< The card starts one block in this time.
  double BlockLatency = 0; ///< From a block's last store until the next runs in its place.
  double LaunchNs = 0;
};

/// The measured ones first.
const std::vector<Card> &cards();

/// One of \p Arch, or else of the nearest architecture before it.
const Card &usualCard(const Architecture &Arch);

/// Reads what bench/calibrate.cu prints. Throws std::runtime_error with what is wrong.
Card parseCard(std::string_view Text);
/// The reverse.
std::string textOf(const Card &Gpu);

} // namespace cudalint::gpu
