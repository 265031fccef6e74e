// The chosen numbers of the check of a fix, with the reason for each.
#pragma once

#include <array>
#include <cstdint>

namespace cudalint::tuning {

// The differential run.

/// What all unknown sizes are, in turn: a warp and a part, and a few blocks.
inline constexpr unsigned SmallSize = 45, MediumSize = 601;
/// Where sizes shrink, they become one of so many from ShrunkSize on: a warp and a part.
inline constexpr std::uint64_t ShrunkSize = 35, ShrunkSizes = 11;
/// A constant up to the first may size a block or a tile, and one above the second is a mask.
inline constexpr std::uint64_t LargestKeptConstant = 256, LargestShrunkSize = 1 << 30;
/// In steps of single threads: what the blocks of the old version share, the most that one may take
/// at its real sizes, and where any run stops. A warp for each row takes many more than a thread.
inline constexpr std::uint64_t ReplaySteps = 400'000, ReplayBlockSteps = 2'000'000;
inline constexpr std::uint64_t MaxReplaySteps = 40'000'000;
/// The share by which a float may differ and only be rounded otherwise. One lost term in a few
/// thousand is more.
inline constexpr double Rounding = 1e-4;
/// The instances of a template that are run, and the launches of each.
inline constexpr unsigned ReplayedInstances = 3, ReplayedLaunches = 2;

// The times before and after.

/// The instances that are timed, and the steps that the warps of each launch share.
inline constexpr unsigned TimedInstances = 6, FixSteps = 200'000;
/// What all unknown sizes are tried at, until the kernel runs for so long that its launch does not
/// count. They suit five dimensions, three, two and one.
inline constexpr std::array TriedSizes{32U, 256U, 4096U, 1U << 20, 1U << 24};
inline constexpr double LongMicroseconds = 60;
/// What a fix has to gain to show in a measurement. In a launch as brief as this, any gain will do.
inline constexpr double LeastSpeedup = 1.02, BriefMicroseconds = 5;
/// What a restructured kernel has to gain to be worth its patch, and what any one launch may lose
/// within the model's noise.
inline constexpr double LeastRestructuredSpeedup = 1.3, WorstSpeedup = 0.98;

/// A trace stops here. Each loop around an operation triples its steps.
inline constexpr unsigned TraceSteps = 60'000;

} // namespace cudalint::tuning
