#include "analyzer/output/Roofline.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace cudalint {
namespace {

/// Maps powers of ten to pixels.
struct Axis {
  int Least, Most;
  double From, To;

  double operator()(double Number) const {
    const double Power = std::clamp<double>(std::log10(Number), Least, Most);
    return std::lerp(From, To, (Power - Least) / (Most - Least));
  }
};

constexpr Axis Across{-2, 4, 60, 620}; ///< Flops for each byte of device memory.
constexpr Axis Up{0, 7, 290, 10};      ///< GFLOP/s.

} // namespace

std::string drawRoofline(const std::vector<Estimate> &All) {
  std::string Dots;
  for (const auto [Index, Launch] : llvm::enumerate(All))
    if (const double Flops = Launch.flops(); Flops > 0)
      Dots += llvm::formatv(
          R"(<circle cx="{0:F1}" cy="{1:F1}" r="4"/><text x="{0:F1}" y="{1:F1}" dx="6" dy="12">{2}</text>)",
          Across(Flops / std::max(Launch.traffic()[2], 1.0)),
          Up(Flops / Launch.timing().Microseconds / 1000), Index + 1);
  if (Dots.empty())
    return "";

  std::string Svg =
      R"(<svg class="roofline" role="img" aria-label="Roofline" viewBox="0 0 640 330">)";
  for (int Power = Across.Least; Power <= Across.Most; ++Power)
    Svg += llvm::formatv(
        R"(<path class="grid" d="M{0:F1} {1}V{2}"/><text x="{0:F1}" y="{1}" dy="16" text-anchor="middle">1e{3}</text>)",
        Across(std::pow(10, Power)), Up.From, Up.To, Power);
  for (int Power = Up.Least; Power <= Up.Most; ++Power)
    Svg += llvm::formatv(
        R"(<path class="grid" d="M{1} {0:F1}H{2}"/><text x="{1}" y="{0:F1}" dx="-6" dy="4" text-anchor="end">1e{3}</text>)",
        Up(std::pow(10, Power)), Across.From, Across.To, Power);
  Svg +=
      R"(<text x="340" y="325" text-anchor="middle">flops per byte of device memory</text>)"
      R"svg(<text transform="translate(14 150) rotate(-90)" text-anchor="middle">GFLOP/s</text>)svg";
  const gpu::Card &Gpu = All.front().Gpu;
  const double Lowest = std::pow(10, Across.Least);
  for (const auto &[Name, PerCycle] : {std::pair("tensor cores", Gpu.TensorFlops),
                                       {"fp32", 2 * Gpu.FloatLanes},
                                       {"fp64", 2 * Gpu.DoubleLanes}})
    if (const double Peak = PerCycle * Gpu.Multiprocessors * Gpu.Gigahertz; Peak > 0)
      Svg += llvm::formatv(
          R"(<path class="roof" d="M{0} {1:F1}L{2:F1} {3:F1}H{4}"/><text x="{4}" y="{3:F1}" dy="-2" text-anchor="end">{5}</text>)",
          Across.From, Up(Lowest * Gpu.MemoryGBs), Across(Peak / Gpu.MemoryGBs), Up(Peak),
          Across.To, Name);
  return Svg + Dots + "</svg>";
}

} // namespace cudalint
