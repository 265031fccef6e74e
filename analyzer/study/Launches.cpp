#include "analyzer/study/Launches.h"

#include "analyzer/exec/Address.h"
#include "analyzer/exec/Arithmetic.h"
#include "analyzer/gpu/Access.h"
#include "analyzer/tuning/Tuning.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <bit>
#include <cmath>
#include <set>

namespace cudalint::study {

using exec::Cell;
using exec::ContentsRef;
using exec::Launch;
using gpu::Dim3;
using gpu::WarpSize;
using ir::mix;

namespace {

std::uint64_t hashOf(Dim3 Size) { return mix(mix(Size.X, Size.Y), Size.Z); }

std::uint64_t chainOf(const Launch &Start) { return mix(Start.Site.key(), Start.Caller); }

/// Equal for launches that a warp cannot tell apart.
std::uint64_t signatureOf(const Launch &Start) {
  std::uint64_t Hash =
      mix(mix(hashOf(Start.Grid.Size), hashOf(Start.Block.Size)), Start.SharedBytes.value_or(1));
  for (const auto &Pointee : Start.Pointees)
    Hash += Pointee.second.isPageable() ? Start.Site.key() : 0;
  for (const ContentsRef &Argument : Start.Arguments)
    for (const Cell &C : Argument ? llvm::ArrayRef(Argument->Cells) : llvm::ArrayRef<Cell>()) {
      const bool IsData = C.Type == ir::PointerType &&
                          exec::Address(C.Held.Bits[0]).space() != exec::Space::Function;
      if (C.Type.Kind != ir::Scalar::Float)
        Hash = mix(Hash, IsData ? C.Held.Bits[0] % gpu::LineBytes : C.Held.Bits[0]);
    }
  return Hash;
}

/// The first of \p Rows that, less its padding, lies between \p Least and \p Most.
unsigned sideAmong(llvm::ArrayRef<unsigned> Rows, unsigned Least, unsigned Most) {
  for (const unsigned Row : Rows)
    if (std::bit_floor(Row) >= Least && std::bit_floor(Row) <= Most)
      return std::bit_floor(Row);
  return 0;
}

/// The likeliest shape first, from `__launch_bounds__`, the shared arrays and the axes in use.
std::vector<Dim3> plausibleBlocks(const ir::BlockClues &Clues, unsigned Axes) {
  const unsigned Bound = Clues.LaunchBound;
  std::vector<Dim3> Shapes;
  if (Axes <= 1) {
    const unsigned Threads =
        Bound != 0 ? Bound : sideAmong(Clues.Rows, 2 * WarpSize, gpu::MaxBlockThreads);
    Shapes = Threads != 0 ? std::vector<Dim3>{{Threads}} : std::vector<Dim3>{{256}, {128}};
    // A bound allows smaller blocks.
    if (Bound >= 2 * WarpSize)
      Shapes.push_back({Bound / (2 * WarpSize) * WarpSize});
  } else if (Axes == 2) {
    const unsigned Threads = Bound != 0 ? Bound : 256;
    if (const unsigned Side = sideAmong(Clues.TileRows, 8, WarpSize); Side != 0)
      Shapes = {{Side, Bound != 0 ? std::min(Side, Bound / Side) : Side}};
    else
      Shapes = {{32, Threads / 32}, {16, Threads / 16}};
  } else {
    Shapes = {{32, 4, 2}, {8, 8, 4}};
  }
  llvm::erase_if(Shapes, [](Dim3 Shape) { return !gpu::isLaunchable(Shape); });
  if (Shapes.empty())
    Shapes.push_back({WarpSize});
  return Shapes;
}

/// Fills in what \p Start does not know. What the source shows stands.
void applyHints(const ir::Module &Code, const ir::Hints &Stated, Launch &Start) {
  if (Stated.Block && (Start.IsBlockGuessed || !Start.Block.provenance().isKnown())) {
    Start.Block = {*Stated.Block, {}};
    Start.IsBlockGuessed = false;
    Start.IsBlockStated = true;
  }
  const std::vector<ir::Parameter> &Parameters = Code.Functions[Start.Kernel].Parameters;
  Start.Arguments.resize(std::max(Start.Arguments.size(), Parameters.size()));
  for (const auto &[Position, Number] : Stated.Arguments) {
    ContentsRef &Given = Start.Arguments[Position];
    const ir::Scalar Type = Code.Types[Parameters[Position].Type].scalar();
    if (!Given || Given->Cells.empty() || !Given->Cells.front().Held.From.isKnown())
      makeWritable(Given = nullptr)
          .write(0, Type, exec::Value::constant(exec::fromDouble(Number, Type)), 0);
  }
}

std::uint64_t shapeOf(const Launch &Start) {
  return mix(mix(Start.Site.key(), hashOf(Start.Grid.Size)), hashOf(Start.Block.Size));
}

/// Gives the count of each of \p All to the one of \p Picked that is most like it.
void gatherCounts(llvm::ArrayRef<const Launch *> All, std::vector<Launch> &Picked) {
  std::vector<std::uint64_t> Signatures;
  for (Launch &Start : Picked) {
    Signatures.push_back(signatureOf(Start));
    Start.Count = 0;
  }
  for (const Launch *Start : Picked.empty() ? llvm::ArrayRef<const Launch *>() : All) {
    const std::uint64_t Own = signatureOf(*Start);
    const auto Likeness = [&](const Launch &Other) {
      const auto Blocks = [](const Launch &Of) { return std::log1p(Of.Grid.Size.volume()); };
      return std::tuple(Signatures[&Other - Picked.data()] == Own,
                        shapeOf(Other) == shapeOf(*Start),
                        -std::abs(Blocks(Other) - Blocks(*Start)), &Other);
    };
    Launch &Nearest = *std::ranges::max_element(Picked, {}, Likeness);
    Nearest.Count += Start->Count;
    Nearest.IsCountKnown &= Start->IsCountKnown;
    Nearest.StandsForOthers |= !std::get<0>(Likeness(Nearest));
  }
}

} // namespace

Selection pickDistinctLaunches(llvm::ArrayRef<const Launch *> All) {
  Selection Result;
  std::map<std::uint64_t, std::set<std::uint64_t>> Variants;
  // A launch that the runtime refuses takes no time.
  const auto Started = llvm::filter_to_vector(All, [](const Launch *Start) {
    return (Start->Grid.Size.volume() != 0 || !Start->Grid.provenance().isKnown()) &&
           (gpu::isLaunchable(Start->Block.Size) || !Start->Block.provenance().isKnown());
  });
  for (const Launch *Start : Started)
    if (std::set<std::uint64_t> &Seen = Variants[shapeOf(*Start)];
        Result.Picked.size() < tuning::MaxTimedLaunches && Seen.size() < tuning::MaxTimedVariants &&
        Seen.insert(signatureOf(*Start)).second)
      Result.Picked.push_back(*Start);
  gatherCounts(Started, Result.Picked);
  // The last iteration of a long loop has no count but its own.
  for (Launch &Start : Result.Picked)
    Start.Count = std::max(Start.Count, 1.0);
  return Result;
}

Selection pickLaunches(llvm::ArrayRef<const Launch *> All) {
  Selection Result;
  std::set<std::uint64_t> Signatures;
  std::set<std::uint64_t> Blocks;
  const auto Pick = [&](const Launch *Start, std::vector<Launch> &Into) {
    if (Result.Picked.size() + Result.Late.size() < tuning::MaxLaunchesPerKernel &&
        Signatures.insert(signatureOf(*Start)).second) {
      Blocks.insert(hashOf(Start->Block.Size));
      Into.push_back(*Start);
    }
  };
  // First each shape of block, then the first launches by each chain of calls, and then its last.
  for (const Launch *Start : All)
    if (!Blocks.contains(hashOf(Start->Block.Size)))
      Pick(Start, Result.Picked);
  for (unsigned Ordinal = 0; Ordinal < tuning::MaxLaunchesPerSite; ++Ordinal)
    for (const Launch *Start : All)
      if (Start->Ordinal == Ordinal)
        Pick(Start, Result.Picked);
  std::set<std::uint64_t> Ended;
  for (const Launch *Start : llvm::reverse(All))
    if (Ended.insert(chainOf(*Start)).second)
      Pick(Start, Result.Late);

  std::set<std::uint64_t> Chains;
  for (const Launch *Start : All)
    if (Signatures.contains(signatureOf(*Start)))
      Chains.insert(chainOf(*Start));
  std::set<ir::SiteId> Listed;
  for (const Launch *Start : All)
    if ((!Chains.contains(chainOf(*Start)) || !Blocks.contains(hashOf(Start->Block.Size))) &&
        Listed.insert(Start->Site).second)
      Result.Dropped.push_back(Start);
  gatherCounts(All, Result.Picked);
  return Result;
}

Launch complete(Launch Start, ir::Source &Source, const ir::Kernel &Kernel, unsigned Guess) {
  exec::Provenance Assumed;
  Assumed.add(exec::Provenance::Assumed);
  const ir::Instance &Chosen = Kernel.Instances[Guess % Kernel.Instances.size()];
  Start.Kernel = Chosen.Id;
  Start.IsInstanceGuessed = Kernel.IsGuessed;
  if (!Start.Site || Start.IsBlockGuessed || !gpu::isLaunchable(Start.Block.Size)) {
    const std::vector<Dim3> Shapes =
        plausibleBlocks(Chosen.Clues, Source.define(Chosen.Id).Holds.ThreadAxes);
    Start.Block = {Shapes[Guess % Shapes.size()], {Assumed, Assumed, Assumed}};
    Start.IsBlockGuessed = true;
  }
  if (!Start.Site || Start.Grid.Size.volume() == 0)
    Start.Grid = {tuning::GuessedGrid, {Assumed, Assumed, Assumed}};
  applyHints(Source.Code, Kernel.Stated, Start);
  return Start;
}

Launch withoutStandIns(Launch Start) {
  for (ContentsRef &Argument : Start.Arguments)
    if (Argument)
      llvm::erase_if(makeWritable(Argument).Cells,
                     [](const Cell &C) { return !C.Held.From.isKnown(); });
  return Start;
}

} // namespace cudalint::study
