// What the runtime answers when the host asks about the GPU.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/host/Host.h"
#include "analyzer/gpu/Occupancy.h"

namespace cudalint::exec {
namespace {

struct Property {
  llvm::StringRef Field;  ///< In cudaDeviceProp.
  unsigned Attribute = 0; ///< Its number in cudaDeviceAttr.
  double Number = 0;
  enum Scope : std::uint8_t {
    Universal, ///< The same on every GPU.
    Typical,   ///< Of the card, and a fair stand-in if none is chosen.
    OfCard,
  } Holds = OfCard;
};

std::vector<Property> propertiesOf(const gpu::Card &Gpu) {
  const gpu::Architecture &Arch = Gpu.Arch;
  const unsigned Major = Arch.Number / 10;
  const double SharedBytes = Arch.SharedKiB << 10;
  return {
      {"warpSize", 10, WarpSize, Property::Universal},
      {"maxThreadsPerBlock", 1, gpu::MaxBlockThreads, Property::Universal},
      {"maxThreadsDim", 2, gpu::MaxBlockThreads, Property::Universal},
      {"sharedMemPerBlock", 8, gpu::MaxStaticSharedBytes, Property::Universal},
      {"maxGridSize", 0, gpu::MaxGrid.X, Property::Universal},
      {"maxThreadsPerMultiProcessor", 39, 1.0 * Arch.Warps * WarpSize, Property::Typical},
      {"multiProcessorCount", 16, Gpu.Multiprocessors, Property::Typical},
      {"major", 75, 1.0 * Major},
      {"minor", 76, 1.0 * (Arch.Number % 10)},
      {"computeMode", 20, 0},
      {"cooperativeLaunch", 95, 1},
      {"clockRate", 13, Gpu.Gigahertz * 1e6},
      {"regsPerBlock", 12, gpu::RegisterFile},
      {"l2CacheSize", 38, Gpu.L2MiB * (1 << 20)},
      {"totalGlobalMem", 0, Gpu.MemoryGiB * (1 << 30)},
      {"maxBlocksPerMultiProcessor", 106, 1.0 * Arch.Blocks},
      {"sharedMemPerMultiprocessor", 81, SharedBytes},
      {"sharedMemPerBlockOptin", 97, SharedBytes - (Major >= 8 ? 1024 : 0)},
  };
}

bool knowsCard(const Thread &T) { return T.World.Given.IsGpuChosen && T.World.Given.Arguments; }

void answer(Thread &T, const Value &Pointer, Scalar Type, const Property &Figure) {
  if (Figure.Holds == Property::OfCard && !knowsCard(T))
    return;
  const auto Bits = static_cast<std::uint64_t>(Figure.Number);
  Value Number = Value::runtime(Bits, mix(Figure.Attribute, Bits));
  if (Figure.Holds != Property::Universal && knowsCard(T))
    Number.From.add(Provenance::Inexact);
  else if (Figure.Holds != Property::Universal)
    Number.weaken(Number.Shape.Root);
  write(T, Pointer, Type, Number);
}

/// As if registers set no limit.
void answerQuery(Thread &T, const Call &C) {
  const gpu::Card &Gpu = T.World.Given.Gpu;
  const auto Give = [&](unsigned Index, double Number) {
    answer(T, scalarArgument(T, C, Index), ir::IntType, {.Number = Number});
  };
  const auto Query = C.intrinsic().detail<ir::DeviceQuery>();
  if (Query == ir::DeviceQuery::Count || Query == ir::DeviceQuery::Current)
    return Give(0, Query == ir::DeviceQuery::Count ? 1 : 0);
  if (C.Arguments.size() < 4)
    return;
  const Value Shared = scalarArgument(T, C, 3);
  const bool Chooses = Query == ir::DeviceQuery::BestBlock;
  const Value Given =
      C.Arguments.size() > 4 || !Chooses ? scalarArgument(T, C, Chooses ? 4 : 2) : Value();
  if (!(Shared.From | Given.From).isKnown() || Given.Bits[0] > gpu::MaxBlockThreads)
    return;
  const unsigned Threads = Given.Bits[0] != 0 ? Given.Bits[0] : gpu::MaxBlockThreads;
  const unsigned Blocks = gpu::occupancy(Gpu.Arch, {Threads, Shared.Bits[0]}).Blocks;
  Give(0, Chooses ? Blocks * Gpu.Multiprocessors : Blocks);
  if (Chooses)
    Give(1, Threads);
}

} // namespace

void describeDevice(Thread &T, const Call &C) {
  if (C.intrinsic().Does == ir::Effect::AskDevice)
    return answerQuery(T, C);
  const bool IsOne = C.intrinsic().Does == ir::Effect::DeviceAttribute && C.Arguments.size() > 1;
  const Value Which = IsOne ? scalarArgument(T, C, 1) : Value();
  for (const Property &Figure :
       propertiesOf(knowsCard(T) ? T.World.Given.Gpu : gpu::usualCard({}))) {
    if (Which.From.isCertain() && Figure.Attribute != 0 && Which.Bits[0] == Figure.Attribute &&
        (Figure.Holds == Property::Universal || knowsCard(T)))
      answer(T, scalarArgument(T, C, 0), ir::IntType, Figure);
    for (const ir::Leaf &Field : C.Shape.Fields)
      if (Field.Field == Figure.Field)
        answer(T, advance(C.Arguments[0], Field.Offset), Field.Type, Figure);
  }
}

} // namespace cudalint::exec
