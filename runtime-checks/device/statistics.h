// Sums up event times in a way that a few slow launches do not sway. Samples and harness share it.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace cudalint::verify {

struct Timing {
  double Median = 0;
  double Spread = 0; ///< An estimate of the standard deviation, as a share of the median.
  std::size_t Count = 0;
};

inline double medianOf(std::vector<double> Values) {
  if (Values.empty())
    return 0;
  std::sort(Values.begin(), Values.end()); // NOLINT(modernize-use-ranges): nvcc defaults to C++17.
  return (Values[Values.size() / 2] + Values[(Values.size() - 1) / 2]) / 2;
}

inline Timing summarize(std::vector<double> Times) {
  // The median deviation of a normal distribution, in standard deviations.
  constexpr double NormalDeviation = 0.6745;
  const double Median = medianOf(Times);
  for (double &Time : Times)
    Time = std::abs(Time - Median);
  return {Median, Median > 0 ? medianOf(Times) / NormalDeviation / Median : 0, Times.size()};
}

/// Whether more launches would hardly move the median, or there have been enough anyway.
inline bool hasSettled(const std::vector<double> &Times) {
  constexpr std::size_t Fewest = 15;
  constexpr std::size_t Most = 300;
  constexpr double Precision = 0.003;
  return Times.size() >= Most ||
         (Times.size() >= Fewest &&
          summarize(Times).Spread / std::sqrt(static_cast<double>(Times.size())) <= Precision);
}

} // namespace cudalint::verify
