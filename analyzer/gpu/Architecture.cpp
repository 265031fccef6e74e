#include "analyzer/gpu/Architecture.h"

#include <array>

namespace cudalint::gpu {
namespace {

struct Row {
  unsigned Number;
  std::string_view Suffixes; ///< 'a' is the architecture's own features, 'f' its family's.
};

constexpr auto Table = std::to_array<Row>({
    {50, ""},  {52, ""},    {53, ""},    {60, ""},    {61, ""},    {62, ""},    {70, ""},
    {72, ""},  {75, ""},    {80, ""},    {86, ""},    {87, ""},    {88, ""},    {89, ""},
    {90, "a"}, {100, "af"}, {101, "af"}, {103, "af"}, {110, "af"}, {120, "af"}, {121, "af"},
});

} // namespace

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
      return Architecture{"sm_" + std::string(Name), Entry.Number};
  }
  return std::nullopt;
}

std::string architectureNames() {
  std::string Names;
  for (const Row &Entry : Table)
    Names += (Names.empty() ? "sm_" : ", sm_") + std::to_string(Entry.Number);
  return Names;
}

} // namespace cudalint::gpu
