#include "analyzer/driver/Transport.h"

#include <nlohmann/json.hpp>

// NOLINTBEGIN(readability-identifier-naming): the library looks these names up.
template <typename T> struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(nlohmann::json &Json, const std::optional<T> &Maybe) {
    if (Maybe)
      Json = *Maybe;
  }
  static void from_json(const nlohmann::json &Json, std::optional<T> &Maybe) {
    if (!Json.is_null())
      Maybe = Json.get<T>();
  }
};

template <> struct nlohmann::adl_serializer<cudalint::gpu::Card> {
  static void to_json(nlohmann::json &Json, const cudalint::gpu::Card &Gpu) { Json = textOf(Gpu); }
  static void from_json(const nlohmann::json &Json, cudalint::gpu::Card &Gpu) {
    Gpu = cudalint::gpu::parseCard(Json.get<std::string>());
  }
};
// NOLINTEND(readability-identifier-naming)

namespace cudalint {

// NOLINTBEGIN(misc-use-internal-linkage): found by argument-dependent lookup.
namespace gpu {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, Registers, StackBytes, SpillStoreBytes,
                                   SpillLoadBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Dim3, X, Y, Z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Work, Instructions, Floats, Integers, Doubles, Specials, Flops,
                                   DoubleFlops, TensorFlops, ConstantAddresses, CachePasses,
                                   L2Sectors, StoreSectors, StoreLines, MemorySectors,
                                   AtomicSectors, HotAtomics, ChainCycles, ChainMisses)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Demand, Threads, SharedBytes, Registers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Workload, PerWarp, Block, Blocks, IdleBlocks, ColdShare,
                                   IsInStep)
} // namespace gpu
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Location, File, Line, Column, EndLine, EndColumn, Offset,
                                   EndOffset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Edit, Where, Text, FileHash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture::Racer, Thread, Access, Line, Writes, IsAsync)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Picture, Shows, Bytes, Lanes, Racers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Claim, Mapping, Rounds, MendsFault, Restructures)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fix, Title, Doubts, Edits, Kernels, Drawing, Speedups, Claims)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Wrap, File, Begin, End, Before, After)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Probe, Kind, Obstacle, Wraps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchSiteReport, Where, Kernels, Timer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Cost, Metric, Actual, Ideal)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RelatedLocation, Message, Where)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Caller, Where, SourceLine, Anchor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Finding, Rule, Level, Weight, Message, Evidence, Advice, Subject,
                                   Where, SourceLine, MacroSites, Kernels, Price, Slowdown,
                                   Assumptions, Related, Anchor, Fingerprint, OwnCall, Drawing,
                                   Fixes, Check, IsAboutComment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AccessReport, Where, Space, Operation, Array, Bytes, Price,
                                   Basis, Instruction)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InstructionReport, Where, Name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LaunchReport, Instance, Description, Accesses, Instructions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelReport, Name, Where, State, Reason, IsLaunched, Slowdown,
                                   Compiled, Launches)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Unchecked, Where, Kernel, Rules, Reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FileReport, Path, State, Reason, MissingHeaders, Included,
                                   IncludeDirs, Skipped, HasToolkit, HasUntriedFixes, IsPassedOver,
                                   Omissions, Ir, Wanted, Unused)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Gain, Rule, Subject, Level, Where, Speedup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Estimate, Kernel, Instance, Where, Definition, Position, Gpu,
                                   Count, Grid, Block, Load, IsSized, AreRegistersReal, Unknowns,
                                   Assumptions, Gains, Speedup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Report, Findings, Kernels, Files, LaunchSites, Estimates,
                                   Warnings)
// NOLINTEND(misc-use-internal-linkage)

// CBOR rather than JSON text, since source lines and paths need not be valid UTF-8.
std::string encodeResult(const Report &Result) {
  std::string Bytes;
  nlohmann::json::to_cbor(Result, Bytes);
  return Bytes;
}

std::optional<Report> decodeResult(const std::string &Bytes) {
  try {
    return nlohmann::json::from_cbor(Bytes).get<Report>();
  } catch (const nlohmann::json::exception &) {
    return std::nullopt;
  }
}

} // namespace cudalint
