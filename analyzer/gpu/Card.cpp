#include "analyzer/gpu/Card.h"

#include "MeasuredCards.inc"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace cudalint::gpu {
namespace {

constexpr auto Fields = std::to_array<std::pair<const char *, double Card::*>>({
    {"multiprocessors", &Card::Multiprocessors},
    {"gigahertz", &Card::Gigahertz},
    {"memory_gib", &Card::MemoryGiB},
    {"l2_mib", &Card::L2MiB},
    {"float_lanes", &Card::FloatLanes},
    {"integer_lanes", &Card::IntegerLanes},
    {"double_lanes", &Card::DoubleLanes},
    {"special_lanes", &Card::SpecialLanes},
    {"tensor_flops", &Card::TensorFlops},
    {"constant_cycles", &Card::ConstantCycles},
    {"float_latency", &Card::FloatLatency},
    {"double_latency", &Card::DoubleLatency},
    {"special_latency", &Card::SpecialLatency},
    {"barrier_latency", &Card::BarrierLatency},
    {"shared_latency", &Card::SharedLatency},
    {"l1_latency", &Card::L1Latency},
    {"l2_latency", &Card::L2Latency},
    {"memory_latency", &Card::MemoryLatency},
    {"memory_gbs", &Card::MemoryGBs},
    {"l2_gbs", &Card::L2GBs},
    {"port_bytes", &Card::PortBytes},
    {"line_store_ns", &Card::LineStoreNs},
    {"sector_store_ns", &Card::SectorStoreNs},
    {"atomic_ns", &Card::AtomicNs},
    {"hot_atomic_ns", &Card::HotAtomicNs},
    {"hot_integer_atomic_ns", &Card::HotIntegerAtomicNs},
    {"shared_atomic_cycles", &Card::SharedAtomicCycles},
    {"block_start_ns", &Card::BlockStartNs},
    {"block_latency", &Card::BlockLatency},
    {"launch_ns", &Card::LaunchNs},
});

struct DataSheet {
  const char *Name, *Arch;
  double Multiprocessors, Gigahertz, MemoryGiB, L2MiB, MemoryGBs;
  double FloatLanes, DoubleLanes, TensorFlops; ///< Dense, and summed in floats.
};

constexpr auto Sheets = std::to_array<DataSheet>({
    {"v100", "70", 80, 1.53, 16, 6, 900, 64, 32, 1024},
    {"t4", "75", 40, 1.59, 16, 4, 320, 64, 2, 1024},
    {"a100", "80", 108, 1.41, 80, 40, 2039, 64, 32, 2048},
    {"rtx3090", "86", 82, 1.695, 24, 6, 936, 128, 2, 512},
    {"a10", "86", 72, 1.695, 24, 6, 600, 128, 2, 1024},
    {"rtx4090", "89", 128, 2.52, 24, 72, 1008, 128, 2, 512},
    {"l4", "89", 58, 2.04, 24, 48, 300, 128, 2, 1024},
    {"l40s", "89", 142, 2.52, 48, 96, 864, 128, 2, 1024},
    {"b200", "100", 148, 1.965, 180, 126, 7700, 128, 64, 8192},
    {"rtx5090", "120", 170, 2.41, 32, 96, 1792, 128, 2, 512},
});

/// The H200's, which the measured bandwidth is a share of.
constexpr double ModelSheetGBs = 4800;

/// What a data sheet does not say is as on \p Model, for each multiprocessor and cycle.
Card cardOf(const DataSheet &Sheet, const Card &Model) {
  Card Made = Model;
  Made.Name = Sheet.Name;
  Made.Arch = findArchitecture(Sheet.Arch).value_or(Model.Arch);
  Made.IsMeasured = false;
  Made.Multiprocessors = Sheet.Multiprocessors;
  Made.Gigahertz = Sheet.Gigahertz;
  Made.MemoryGiB = Sheet.MemoryGiB;
  Made.L2MiB = Sheet.L2MiB;
  Made.MemoryGBs = Sheet.MemoryGBs * Model.MemoryGBs / ModelSheetGBs;
  Made.FloatLanes = Sheet.FloatLanes;
  Made.DoubleLanes = Sheet.DoubleLanes;
  Made.TensorFlops = Sheet.TensorFlops;
  const double Clock = Sheet.Gigahertz / Model.Gigahertz;
  const double Size = Clock * Sheet.Multiprocessors / Model.Multiprocessors;
  Made.L2GBs *= Size;
  for (double *Time : {&Made.LineStoreNs, &Made.SectorStoreNs, &Made.AtomicNs})
    *Time /= Size;
  for (double *Time : {&Made.HotAtomicNs, &Made.HotIntegerAtomicNs, &Made.BlockStartNs})
    *Time /= Clock;
  return Made;
}

} // namespace

Card parseCard(std::string_view Text) {
  const auto Root = nlohmann::json::parse(Text, nullptr, /*allow_exceptions=*/false);
  if (!Root.is_object())
    throw std::runtime_error("it is not a JSON object");
  const auto TextAt = [&](const std::string &Key) {
    if (!Root.contains(Key) || !Root[Key].is_string())
      throw std::runtime_error("'" + Key + "' must be a string");
    return Root[Key].get<std::string>();
  };
  const auto Arch = findArchitecture(TextAt("arch"));
  if (!Arch)
    throw std::runtime_error("'arch' must be one of " + architectureNames());
  Card Read{TextAt("name"), *Arch, !Root.contains("data_sheet")};
  for (const auto &[Key, Field] : Fields) {
    constexpr double Largest = 1e6;
    Read.*Field = Root.contains(Key) && Root[Key].is_number() ? Root[Key].get<double>() : -1;
    if (Read.*Field < 0 || Read.*Field > Largest ||
        (Read.*Field == 0 && Field != &Card::TensorFlops))
      throw std::runtime_error("'" + std::string(Key) +
                               "' must be a number above 0, up to a million");
  }
  return Read;
}

std::string textOf(const Card &Gpu) {
  nlohmann::json Root = {{"name", Gpu.Name}, {"arch", Gpu.Arch.Name}};
  if (!Gpu.IsMeasured)
    Root["data_sheet"] = true;
  for (const auto &[Key, Field] : Fields)
    Root[Key] = Gpu.*Field;
  return Root.dump();
}

const std::vector<Card> &cards() {
  static const std::vector<Card> All = [] {
    std::vector<Card> Made;
    Made.reserve(MeasuredCards.size() + Sheets.size());
    for (const auto &File : MeasuredCards)
      Made.push_back(parseCard(File.Text));
    std::ranges::stable_partition(Made, [](const Card &Next) { return Next.Name == "h200"; });
    for (const DataSheet &Sheet : Sheets)
      Made.push_back(cardOf(Sheet, Made.front()));
    return Made;
  }();
  return All;
}

const Card &usualCard(const Architecture &Arch) {
  return *std::ranges::min_element(cards(), {}, [&](const Card &Next) {
    const unsigned Number = Next.Arch.Number;
    return std::pair(Number > Arch.Number,
                     std::max(Number, Arch.Number) - std::min(Number, Arch.Number));
  });
}

} // namespace cudalint::gpu
