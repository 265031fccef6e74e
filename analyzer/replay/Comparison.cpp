#include "analyzer/replay/Comparison.h"

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/replay/Device.h"
#include "analyzer/tuning/Fixes.h"

#include <llvm/Support/MathExtras.h>

#include <cmath>

namespace cudalint::replay {

using gpu::Dim3;

namespace {

using Sides = std::array<std::uint64_t, 3>;

/// Pointers into one allocation stay in one, whatever it is called in the host run of each version.
Launch numbersOf(const Version &Of, Inputs &Given) {
  const exec::Launch &Start = Of.Start;
  Launch Made{Start.Kernel, Start.Grid.Size, Start.Block.Size};
  llvm::DenseMap<Word, Word> Allocations;
  for (const auto [Index, Parameter] : llvm::enumerate(Of.Source.define(Start.Kernel).Parameters)) {
    const exec::Contents *Held =
        Index < Start.Arguments.size() ? Start.Arguments[Index].get() : nullptr;
    std::vector<Word> &Numbers = Made.Arguments.emplace_back();
    for (const ir::Leaf &Part : Of.Source.Code.Types[Parameter.Type].Leaves) {
      const auto Passed = Held ? Held->read(Part.Offset, Part.Type) : std::nullopt;
      if (Part.Type != ir::PointerType) {
        Numbers.push_back(Passed ? Passed->Bits[0]
                                 : exec::fromDouble(tuning::SmallSize, Part.Type));
        continue;
      }
      const Word Own =
          Given
              .objectNamed(Space::Global, std::to_string(Index) + "+" + std::to_string(Part.Offset))
              .bits();
      const Address OnHost(Passed && Passed->From.isKnown() ? Passed->Bits[0] : 0);
      Numbers.push_back(OnHost.space() == Space::None
                            ? Own
                            : Allocations.try_emplace(OnHost.base().bits(), Own).first->second +
                                  OnHost.offset());
    }
  }
  return Made;
}

Sides sidesOf(Dim3 Grid) { return {Grid.X, Grid.Y, Grid.Z}; }
std::uint64_t volumeOf(const Sides &Box) { return Box[0] * Box[1] * Box[2]; }

/// Runs the blocks that lie in \p Box from the grid's first corner, or from its last.
void runCorners(Device &Gpu, const Sides &Box, bool WithLast, bool IsReversed) {
  const Dim3 Grid = Gpu.Start.Grid;
  const Dim3 Corner{static_cast<unsigned>(Box[0]), static_cast<unsigned>(Box[1]),
                    static_cast<unsigned>(Box[2])};
  const std::uint64_t Count = volumeOf(Box) * (WithLast ? 2 : 1);
  for (std::uint64_t Turn = 0; Turn < Count && Gpu.Failure.empty(); ++Turn) {
    const std::uint64_t Rank = IsReversed ? Count - 1 - Turn : Turn;
    Dim3 At = Corner.position(Rank % volumeOf(Box));
    if (Rank >= volumeOf(Box)) {
      At = {Grid.X - Corner.X + At.X, Grid.Y - Corner.Y + At.Y, Grid.Z - Corner.Z + At.Z};
      if (At.X < Corner.X && At.Y < Corner.Y && At.Z < Corner.Z)
        continue;
    }
    Gpu.runBlock(At);
  }
}

/// One pair of runs on the same inputs.
class Trial {
public:
  Trial(const Version &Old, const Version &New, const Claim &Claims, bool Shrinks)
      : Old(Old), New(New), Claims(Claims), Shrinks(Shrinks), Before(numbersOf(Old, Given)),
        After(numbersOf(New, Given)) {
    Before.SizeArguments = After.SizeArguments = Before.Arguments.size();
    if (Shrinks && Claims.Mapping != Claim::Blocks::AxesExchanged)
      shrinkGrids();
  }

  /// Nothing if one block alone takes too long.
  std::optional<Verdict> run() {
    Device Probe(Old.Source, Before, Given,
                 {tuning::ReplayBlockSteps * (Shrinks ? 4 : 1), Shrinks});
    Probe.runBlock({0, 0, 0});
    if (Probe.isOutOfSteps())
      return std::nullopt;
    // A part of a grid whose work is scattered shows little.
    const bool WantsAll = Shrinks && Claims.Mapping == Claim::Blocks::Scattered;
    chooseBlocks((WantsAll ? tuning::MaxReplaySteps / 4 : tuning::ReplaySteps) /
                 std::max<std::uint64_t>(Probe.Taken, 1));
    Device First(Old.Source, Before, Given, {tuning::MaxReplaySteps, Shrinks});
    Device Second(New.Source, After, Given, {tuning::MaxReplaySteps, Shrinks});
    runCorners(First, OldBox, runsLastCorner(), /*IsReversed=*/false);
    if (First.Failure.empty())
      runCorners(Second, NewBox, runsLastCorner(), /*IsReversed=*/false);
    if (First.isOutOfSteps() || Second.isOutOfSteps())
      return std::nullopt;
    if (const std::string &Failure = (First.Failure.empty() ? Second : First).Failure;
        !Failure.empty())
      return Verdict{Verdict::Open, Failure};
    return judge(First.Stored, Second.Stored);
  }

private:
  /// Along with the sizes. A new grid that is no multiple of the old may be tied to its real one,
  /// unless any block may take any part of the work.
  void shrinkGrids() {
    for (unsigned Dim3::*Axis : {&Dim3::X, &Dim3::Y, &Dim3::Z})
      if (unsigned &Then = Before.Grid.*Axis, &Now = After.Grid.*Axis;
          Now % Then == 0 || Claims.Mapping == Claim::Blocks::Scattered) {
        Now = llvm::divideCeil(Now * shrunk(Then), Then);
        Then = shrunk(Then);
      }
  }

  bool isWhole() const { return OldBox == sidesOf(Before.Grid); }
  /// Sizes that have shrunk leave nothing to do there.
  bool runsLastCorner() const { return !isWhole() && !Shrinks; }

  void chooseBlocks(std::uint64_t Affordable) {
    // One block shows a fault in a block, and more could cover it up again.
    OldBox = Claims.MendsFault ? Sides{1, 1, 1} : sidesOf(Before.Grid);
    const Sides Threads = sidesOf(Before.Block);
    // What is left is about as many threads long as wide.
    for (Sides Lengths;
         volumeOf(OldBox) > std::max<std::uint64_t>(Affordable / (isWhole() ? 1 : 2), 1);) {
      for (unsigned Axis = 0; Axis < 3; ++Axis)
        Lengths[Axis] = OldBox[Axis] > 1 ? OldBox[Axis] * Threads[Axis] : 0;
      std::uint64_t &Longest = OldBox[std::ranges::max_element(Lengths) - Lengths.begin()];
      Longest = (Longest + 1) / 2;
    }
    IsMatched = isWhole() || Claims.Mapping != Claim::Blocks::Scattered;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      const unsigned From =
          Claims.Mapping == Claim::Blocks::AxesExchanged && Axis < 2 ? 1 - Axis : Axis;
      const std::uint64_t Now = After.Grid[Axis], Then = Before.Grid[From];
      const bool IsExact = Now % Then == 0 || OldBox[From] == Then;
      // Where the blocks do not match, the new ones take in more than the old.
      NewBox[Axis] = std::min(OldBox[From] * Now / Then + (IsExact ? 0 : 2), Now);
      IsMatched &= IsExact;
    }
  }

  /// Whether the blocks that were run have done the same to this byte in both versions.
  bool isComparable(const Memory::Byte &Then, const Memory::Byte &Now) const {
    return IsMatched || (Then.IsSet && !Then.IsAtomic &&
                         (Now.IsSet || Claims.Mapping != Claim::Blocks::Scattered));
  }

  /// The first address of each word that differs by more than its rounding.
  std::vector<Word> findDifferences(const Memory &First, const Memory &Second) {
    std::vector<std::pair<Word, Scalar>> Unequal;
    // A sum may cancel, so its error goes by the size of its neighbours.
    llvm::DenseMap<Word, std::pair<double, double>> Magnitudes;
    const auto Visit = [&](Word Where, const Memory::Byte &Stored) {
      const Scalar Type =
          Stored.FloatBytes != 0 ? Scalar{Scalar::Float, Stored.FloatBytes} : ir::CharType;
      if (!isComparable(First.at(Where), Second.at(Where)))
        return;
      Where -= Where % Type.Bytes;
      const Word Then = Given.read(First, Where, Type);
      if (const double Size = std::abs(exec::toDouble(Then, Type)); std::isfinite(Size)) {
        auto &[Sum, Count] = Magnitudes[Address(Where).base().bits()];
        std::tie(Sum, Count) = std::pair(Sum + Size, Count + 1);
      }
      if (Then != Given.read(Second, Where, Type))
        Unequal.emplace_back(Where, Type);
    };
    First.forEach(Visit);
    Second.forEach(Visit);
    std::vector<Word> Different;
    for (const auto &[Where, Type] : Unequal) {
      const double Then = exec::toDouble(Given.read(First, Where, Type), Type);
      const double Now = exec::toDouble(Given.read(Second, Where, Type), Type);
      const auto [Sum, Count] = Magnitudes.lookup(Address(Where).base().bits());
      const double Allowed =
          tuning::Rounding * std::max(std::abs(Then), Sum / std::max(Count, 1.0));
      if (Type.Kind == Scalar::Float && std::abs(Then - Now) <= Allowed)
        // Atomics had no order before either.
        IsRounded |= !First.at(Where).IsAtomic;
      else if (!std::isnan(Then) || !std::isnan(Now))
        Different.push_back(Where);
    }
    return Different;
  }

  Verdict judge(const Memory &First, const Memory &Second) {
    const std::vector<Word> Different = findDifferences(First, Second);
    if (Different.empty())
      return {!IsRounded ? Verdict::Same : Claims.Rounds ? Verdict::Rounded : Verdict::Differs};
    // A word that the old version leaves to the order of its threads may come out either way.
    Device Reversed(Old.Source, Before, Given,
                    {tuning::MaxReplaySteps, Shrinks, /*IsReversed=*/true});
    runCorners(Reversed, OldBox, runsLastCorner(), /*IsReversed=*/true);
    const auto Races = [&](Word Where) {
      const Word Aligned = Where - Where % sizeof(Word);
      return Given.read(First, Aligned, ir::SizeType) !=
             Given.read(Reversed.Stored, Aligned, ir::SizeType);
    };
    if (Claims.MendsFault ? llvm::any_of(Different, Races) : llvm::all_of(Different, Races))
      return {Verdict::Open, "they depend on the order of its threads"};
    return {Verdict::Differs};
  }

  const Version &Old, &New;
  const Claim &Claims;
  const bool Shrinks;
  Inputs Given;
  Launch Before, After;
  Sides OldBox{}, NewBox{};
  bool IsMatched = false; ///< The two boxes do the same part of the work.
  bool IsRounded = false;
};

} // namespace

Verdict compare(const Version &Old, const Version &New, const Claim &Claims) {
  // At its real sizes, a fault is meant to give other results.
  const auto Real =
      Claims.MendsFault ? std::nullopt : Trial(Old, New, Claims, /*Shrinks=*/false).run();
  if (Real && (!Claims.Restructures || Real->Is == Verdict::Differs))
    return *Real;
  const auto Small = Trial(Old, New, Claims, /*Shrinks=*/true).run();
  if (Real && Small)
    return std::ranges::max(*Real, *Small, {}, &Verdict::Is);
  return Small.value_or(Real.value_or(Verdict{Verdict::Open, "it runs for too long"}));
}

} // namespace cudalint::replay
