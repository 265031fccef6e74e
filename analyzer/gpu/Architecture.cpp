#include "analyzer/gpu/Architecture.h"

#include <algorithm>
#include <array>

namespace cudalint::gpu {
namespace {

struct Row {
  unsigned Number;
  std::string_view Suffixes; ///< 'a' is the architecture's own features, 'f' its family's.
  unsigned SharedKiB, Warps, Blocks;
};

constexpr auto Table = std::to_array<Row>({
    {50, "", 64, 64, 32},     {52, "", 96, 64, 32},     {53, "", 64, 64, 32},
    {60, "", 64, 64, 32},     {61, "", 96, 64, 32},     {62, "", 64, 64, 32},
    {70, "", 96, 64, 32},     {72, "", 96, 64, 32},     {75, "", 64, 32, 16},
    {80, "", 164, 64, 32},    {86, "", 100, 48, 16},    {87, "", 164, 48, 16},
    {88, "", 100, 48, 16},    {89, "", 100, 48, 24},    {90, "a", 228, 64, 32},
    {100, "af", 228, 64, 32}, {101, "af", 228, 48, 24}, {103, "af", 228, 64, 32},
    {110, "af", 228, 48, 24}, {120, "af", 100, 48, 24}, {121, "af", 100, 48, 24},
});

} // namespace

std::vector<Architecture> architectures() {
  std::vector<Architecture> All;
  All.reserve(Table.size());
  for (const Row &Entry : Table)
    All.push_back(*findArchitecture(std::to_string(Entry.Number)));
  return All;
}

std::optional<Architecture> findArchitecture(std::string_view Name) {
  for (const std::string_view Prefix : {"sm_", "compute_"})
    if (Name.starts_with(Prefix))
      Name.remove_prefix(Prefix.size());
  for (const Row &Entry : Table) {
    const std::string Digits = std::to_string(Entry.Number);
    if (!Name.starts_with(Digits))
      continue;
    const std::string_view Suffix = Name.substr(Digits.size());
    if (Suffix.size() <= 1 && Entry.Suffixes.find(Suffix) != std::string_view::npos)
      return Architecture{"sm_" + std::string(Name), Entry.Number, Entry.SharedKiB, Entry.Warps,
                          Entry.Blocks};
  }
  return std::nullopt;
}

bool hasFastDoubles(const Architecture &Arch) {
  constexpr std::array Numbers{60U, 70U, 80U, 90U, 100U};
  return std::ranges::find(Numbers, Arch.Number) != Numbers.end();
}

std::string architectureNames() {
  std::string Names;
  for (const Row &Entry : Table)
    Names += (Names.empty() ? "sm_" : ", sm_") + std::to_string(Entry.Number);
  return Names;
}

} // namespace cudalint::gpu
