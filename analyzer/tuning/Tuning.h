// Every number of the engine that was chosen rather than measured, with the reason for it. What was
// measured of the hardware is in gpu/, and of the compiler in nvcc/.
#pragma once

#include "analyzer/gpu/Warp.h"

namespace cudalint::tuning {

// Stand-ins for unknowns.

/// Above the largest block, and small enough that a product of two stays far from overflow. One is
/// a multiple of 256, and the other a prime.
inline constexpr unsigned RoundSize = 1280, OddSize = 1543;
/// The same for an unknown of one byte.
inline constexpr unsigned RoundByte = 96, OddByte = 101;
/// A product of several unknown sizes is held near this, so that it does not overflow.
inline constexpr std::int64_t LargestSize = 1 << 24;
/// An unknown exponent is the logarithm of a size, so about that of RoundSize.
inline constexpr unsigned Exponent = 10;
/// The trip count that is supposed where data decides it: a short row of a sparse matrix.
inline constexpr unsigned DataTrips = 16;
/// The same for the time of such a loop within another, which would soon outgrow any real kernel.
inline constexpr unsigned NestedDataTrips = 3;
/// How often data equals what it is compared with.
inline constexpr double RareShare = 0.05;
/// How often a lane's data passes a test in a loop that has no other arm, as in a search. Any other
/// test of data holds half of the time.
inline constexpr float FilterShare = 0.25F;
/// A size is tried at this for a witness. It passes the grid's limit on y in blocks of up to 32.
inline constexpr std::uint64_t HugeSize = 3 << 20;
/// A smaller number that a size is held against is a threshold or a least value, and no limit.
inline constexpr std::uint64_t LeastLimit = 256;
/// For a launch that is out of sight. Its inner block lies below the stand-in for a size.
inline constexpr gpu::Dim3 GuessedGrid{4, 3, 2};

// Sizes of objects. Past them a value is unknown, which costs precision and never soundness.

/// Bounds the cost of copying an object when a state splits.
inline constexpr unsigned MaxCells = 1024;
/// The scalars of a type that are copied one by one. A kernel's parameters seldom have more.
inline constexpr unsigned MaxLeaves = 256;
/// A struct is moved in at most so many requests. Those that follow repeat their pattern.
inline constexpr unsigned MaxPieces = 64;
/// The most that a function without a body is taken to read through a reference: a wide vector.
inline constexpr unsigned MaxOperandBytes = 64;
/// The elements of an array whose constructors and destructors are run. The rest do the same.
inline constexpr unsigned MaxConstructedElements = 64;
/// A longer `memcpy` is a loop in the library, whose requests are not modelled.
inline constexpr unsigned MaxInlineCopyBytes = 128;

/// A longer string literal is a message, and no option.
inline constexpr unsigned MaxTextBytes = 64;

// Budgets, in steps. A step is one operation of the IR, and takes some tens of nanoseconds.

/// A thread stops here, and its kernel is partial. Only runaway code gets so far.
inline constexpr unsigned MaxSteps = 2'000'000;
/// From here on a thread runs one iteration of each loop, so that the rest is still reached.
inline constexpr unsigned ScarceSteps = 120'000;
/// What the other warps of a block share before they do the same. They mostly repeat the first.
inline constexpr unsigned OtherWarpsSteps = 120'000;
/// A launch whose inner block took more gets no further whole blocks, and says what that left out.
inline constexpr unsigned ExtraBlockSteps = 150'000;
/// For one execution of a loop. Each copy of an unrolled body is an instruction with a cost of its
/// own, so it gets more than a rolled one. Host loops matter only for the launches in them.
inline constexpr unsigned UnrolledSteps = 11'000, RolledSteps = 2'800;
inline constexpr unsigned HostSteps = 700, LaunchLoopSteps = 18'000;
/// With the program's arguments given, host loops also have to parse them and to count launches.
inline constexpr unsigned ProgramSteps = 1'500'000, ProgramLoopSteps = 20'000, SweepSteps = 400'000;
/// What the warps that time a launch share: for a finding's impact, and for `estimate`.
inline constexpr unsigned ImpactSteps = 40'000, EstimateSteps = 1'200'000;
/// What the warps of a deep trial share, and what one of its loops may take: a pipelined matrix
/// product of a few tiles fits.
inline constexpr unsigned DeepSteps = 1'600'000, DeepLoopSteps = 30'000;
/// What the first trials of one template's instances share, about a second. A dispatch on several
/// flags makes hundreds of instances, and any few of them show most of the code.
inline constexpr unsigned TemplateSteps = 12'000'000;
/// A warp that ends within these, and touches no global memory, has only found that it has no work.
inline constexpr unsigned GuardSteps = 200;
/// A body that moves a few elements. Even a thread that is short of steps unrolls it.
inline constexpr unsigned SmallBodySteps = 100;

// Iterations of loops.

/// Enough for a stride to double from 1 to any size.
inline constexpr unsigned OpenIterations = 40;
/// Of a long counted loop: two rounds of a body that is unrolled four times.
inline constexpr unsigned SampledIterations = 8;
/// Of a loop that is timed: the first, and as many as it takes floats to fill a burst of DRAM.
inline constexpr unsigned TimedIterations = 17;
/// Of a loop over the program's arguments, their characters, or the sizes of a sweep.
inline constexpr unsigned ProgramIterations = 64;
/// The most that a deep trial's sizes give a loop with barriers: one round of four stages.
inline constexpr unsigned ShortTrips = 5;
/// Of a loop that data ends. Its iterations are all alike to us.
inline constexpr unsigned DataIterations = 4;
/// The copies of a partly unrolled body merge their accesses, so a sample takes whole rounds.
inline constexpr unsigned Round = 4;
/// The second iteration shows what the first left behind. A stride that doubles needs a third.
inline constexpr unsigned LeastIterations = 2, LeastOpenIterations = 3;
/// A loop diverges when its lanes use less than this share of the iterations that the warp runs.
inline constexpr double EvenTrips = 0.7;
/// What a cut loop may have written is looked for so far: from a reference to a closure, to the
/// pointer that it has captured, to that one's array.
inline constexpr unsigned MaxPointerHops = 3;
/// Longer loops count as this long, which keeps the weights of nested ones finite.
inline constexpr unsigned MaxTrips = 1U << 30;

// Calls.

/// Deeper than CuTe nests its templates.
inline constexpr unsigned MaxCallDepth = 96;
/// Each level of a recursion multiplies the work, and the third shows what the rest do.
inline constexpr unsigned MaxRecursion = 3;

// Launches and blocks.

/// Past this, a site's launches are kept only if they have a new shape.
inline constexpr unsigned MaxRecordedPerSite = 256;
/// Sweeps over sizes launch one kernel hundreds of times, and the first few differ the most.
inline constexpr unsigned MaxLaunchesPerKernel = 6, MaxLaunchesPerSite = 3;
/// `estimate` times so many, of which so many may differ in their arguments alone.
inline constexpr unsigned MaxTimedLaunches = 96, MaxTimedVariants = 6;
/// The blocks from all over a grid that are timed.
inline constexpr unsigned TimedBlocks = 5;
/// A grid that is not known is taken to fill the card so many times, and to have at least so many
/// blocks along each axis on which it has several.
inline constexpr unsigned UnknownWaves = 32, UnknownSide = 64;
/// The inner block lies away from the edges and the diagonal, and below a stand-in's bound.
inline constexpr gpu::Dim3 MaxInnerBlock{37, 5, 3};
/// The first block stands for itself, and the inner one for the rest up to this many, so that what
/// only the first does keeps some weight.
inline constexpr double MaxInnerBlocks = 31;
/// So many instances of a template are run whatever they take.
inline constexpr unsigned LeastInstances = 4;
/// The instances of a template have their barriers in the same places.
inline constexpr unsigned MaxDeepInstances = 2;
/// A role can open code in which other unknowns get theirs, but seldom twice.
inline constexpr unsigned MaxSurveys = 3;
/// The requests that are kept of a shared access, to try another layout on.
inline constexpr unsigned MaxLayoutSamples = 6;
/// A store updates a word if one of so many loads before it read that. A sum has few terms.
inline constexpr unsigned RecentLoads = 8;

} // namespace cudalint::tuning
