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

/// Runs the warps of one launch, for their costs and their hazards or for the hazards alone.
class Runner {
public:
  Runner(Program &Code, Trial &Result)
      : Code(Code), Result(Result), Sink(Code, Result), Faults(Result.Hazards),
        IsGridCertain(Result.Start.Grid.origin().isCertain()) {}

  void run() {
    for (const auto [Index, Next] : llvm::enumerate(sampleGrid(Result.Start))) {
      if (Steps > SampleSteps && Index >= 2)
        break;
      runWarp(Next, Sink);
      // A block that only a stand-in gives the grid proves nothing, and the first one does.
      if (Faults.needsConfirming())
        inspect({{0, 0, 0}, Next.Warp, 1});
    }
    Sink.finish();

    // The largest indices are in the last block, and so are the threads that a guard turns away.
    const gpu::Dim3 Grid = Result.Start.Grid.Size;
    const gpu::Dim3 Last{Grid.X - 1, Grid.Y - 1, Grid.Z - 1};
    const unsigned Warps = gpu::warpsIn(Result.Start.Block.Size);
    const unsigned First = Sink.WantsLastBlock ? 0 : Warps - 1;
    for (unsigned Warp = Warps; IsGridCertain && Grid.volume() > 1 && Warp-- > First;)
      if (Steps <= SampleSteps)
        inspect({Last, Warp, 1});
    Faults.finish();
  }

private:
  void runWarp(const Sample &Next, Recorder &Into) {
    Into.beginWarp(Next.Warp, Next.Share);
    Faults.beginWarp(Next.Block, Next.Warp, IsGridCertain || Next.Block == gpu::Dim3{0, 0, 0});
    Interpreter Warp(Code, Result.Case, Into, Faults);
    Warp.runWarp(Result.Start, Next.Block, Next.Warp);
    Faults.endWarp();
    Steps += Warp.steps();
  }

  void inspect(const Sample &Next) {
    Trial Unwanted{Result.Start};
    Recorder Into(Code, Unwanted);
    runWarp(Next, Into);
  }

  Program &Code;
  Trial &Result;
  Recorder Sink;
  HazardLog Faults;
  const bool IsGridCertain;
  unsigned Steps = 0;
};

} // namespace

Trial runTrial(Program &Code, const Launch &Start, Scenario Case) {
  Trial Result{Start, Case};
  Runner(Code, Result).run();
  return Result;
}

} // namespace cudalint::warp
