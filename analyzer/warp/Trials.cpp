#include "analyzer/warp/Trials.h"

#include "analyzer/warp/Interpreter.h"

namespace cudalint::warp {
namespace {

constexpr unsigned MaxSampledWarps = 8;
/// Once the warps so far have taken this many steps, the rest of the sample is left out.
constexpr unsigned SampleSteps = 200'000;
/// The first block stands for itself, and the inner one for the rest, up to this many.
constexpr double MaxInnerBlocks = 31;

struct Sample {
  gpu::Dim3 Block;
  unsigned Warp;
  double Share;
};

/// The first two warps of a block and its last often have jobs of their own.
std::vector<Sample> sampleBlock(gpu::Dim3 Block, unsigned Warps, double Share) {
  std::vector<Sample> Samples;
  const unsigned Count = std::min(Warps, MaxSampledWarps);
  for (unsigned Index = 0; Index < Count; ++Index) {
    if (Count == Warps || Index < 2 || Index + 1 == Count) {
      Samples.push_back({Block, Index + 1 == Count ? Warps - 1 : Index, Share / Warps});
      continue;
    }
    const double Stride = (Warps - 3.0) / (Count - 3);
    Samples.push_back(
        {Block, 2 + static_cast<unsigned>((Index - 1.5) * Stride), Share * Stride / Warps});
  }
  return Samples;
}

std::vector<Sample> sampleGrid(const Launch &Start) {
  const gpu::Dim3 Grid = Start.Grid.Size;
  // Away from the edges and from the diagonal, and low enough to stay below a stand-in's bound.
  const gpu::Dim3 Inner{std::min(Grid.X / 3, 37U), std::min(Grid.Y / 2, 5U),
                        std::min(Grid.Z / 2, 3U)};
  const gpu::Dim3 First{0, 0, 0};
  const unsigned Warps = gpu::warpsIn(Start.Block.Size);
  if (Inner == First)
    return sampleBlock(First, Warps, 1);
  const double Others = std::clamp(static_cast<double>(Grid.volume()) - 1, 1.0, MaxInnerBlocks);
  std::vector<Sample> Samples = sampleBlock(Inner, Warps, Others / (Others + 1));
  Samples.insert(Samples.begin() + 1, {First, 0, 1 / (Others + 1) / Warps});
  return Samples;
}

} // namespace

Trial runTrial(Program &Code, const Launch &Start, Scenario Case) {
  Trial Result;
  Result.Start = Start;
  Result.Case = Case;
  Recorder Sink(Code, Result);
  unsigned Steps = 0;
  for (const auto [Index, Next] : llvm::enumerate(sampleGrid(Start))) {
    if (Steps > SampleSteps && Index >= 2)
      break;
    Sink.beginWarp(Next.Warp, Next.Share);
    Interpreter Warp(Code, Case, Sink);
    Warp.runWarp(Result.Start, Next.Block, Next.Warp);
    Steps += Warp.steps();
  }
  Sink.finish();
  return Result;
}

} // namespace cudalint::warp
