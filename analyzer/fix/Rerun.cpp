#include "analyzer/fix/Rerun.h"

#include "analyzer/observe/Walks.h"
#include "analyzer/study/Launches.h"
#include "analyzer/study/Timing.h"
#include "analyzer/tuning/Fixes.h"

#include <llvm/Support/SaveAndRestore.h>

#include <cmath>

namespace cudalint {

using exec::Launch;

namespace {

/// Takes the stand-ins of \p Start for the truth.
void settle(Launch &Start) {
  Start.Grid.From = Start.Block.From = {};
  for (exec::ContentsRef &Argument : Start.Arguments)
    for (exec::Cell &Part : Argument ? llvm::MutableArrayRef(makeWritable(Argument).Cells)
                                     : llvm::MutableArrayRef<exec::Cell>())
      if (Part.Type.isInteger() && Part.Held.Bits.isUniform())
        Part.Held = exec::Value::constant(Part.Held.Bits[0]);
}

/// The positions of the first instances of the kernel at \p Where that were run.
std::vector<std::size_t> instancesAt(const Examination &Seen, const Location &Where) {
  std::vector<std::size_t> Found;
  for (const auto [Index, Kernel] : llvm::enumerate(Seen.Studied.Kernels))
    if (!Kernel.Launches.empty() &&
        Seen.Unit->locate(Seen.Module->Map[Kernel.Kernel]->getLocation()) == Where)
      Found.push_back(Index);
  return Found;
}

/// The launches of that instance that were studied, and the first at each other site.
std::vector<const Launch *> launchesOf(const study::Study &Studied, std::size_t Index) {
  std::vector<const Launch *> Found;
  for (const study::LaunchStudy &Launched : Studied.Kernels[Index].Launches)
    Found.push_back(&Launched.main().Start);
  for (const study::LaunchFact &Fact : Studied.Launches)
    if (Fact.Start.Kernel == Studied.Kernels[Index].Kernel &&
        llvm::none_of(Found, [&](const Launch *Other) { return Other->Site == Fact.Start.Site; }))
      Found.push_back(&Fact.Start);
  return Found;
}

/// At most \p Count of \p All, from its first to its last.
template <typename T> std::vector<T> thinned(std::vector<T> All, std::size_t Count) {
  for (std::size_t Index = 0; Index < Count && All.size() > Count; ++Index)
    All[Index] = All[Index * (All.size() - 1) / (Count - 1)];
  All.resize(std::min(All.size(), Count));
  return All;
}

std::optional<Version::Key> keyToTime(Version &Old, Version &New, std::size_t Kernel,
                                      const Launch &Start) {
  const auto Usual = Old.find(Kernel, Start, 0);
  if (const auto Edited = Usual ? New.launchAt(*Usual) : std::nullopt) {
    const observe::Trial &Timed = *Old.timed(*Usual);
    const bool KeepsGrid = Edited->Grid.Size == Timed.Start.Grid.Size;
    if (KeepsGrid && !isSized(Timed) &&
        llvm::any_of(llvm::make_second_range(Timed.Arrays), observe::isWalked))
      return Version::Key{Kernel, Usual->Position, 0, study::Sizes::Modest};
    if (!Old.followsSizes(*Usual) && (KeepsGrid || Edited->Grid.provenance().isKnown()))
      return Usual;
  }
  auto Best = Usual;
  for (const unsigned Size : tuning::TriedSizes)
    if (const auto Next = Old.find(Kernel, Start, Size)) {
      Best = Next;
      if (Old.timing(*Next).Microseconds >= tuning::LongMicroseconds)
        break;
    }
  return Best;
}

} // namespace

const std::vector<Launch> &Version::launches(unsigned Size) {
  return Host.launchesWith({.Others = Size});
}

std::optional<Version::Key> Version::find(std::size_t Kernel, const Launch &Start, unsigned Size) {
  Key Found{Kernel, std::nullopt, Size};
  if (Start.Site && !Start.IsFromDevice)
    for (const auto [Index, Other] : llvm::enumerate(launches(Size)))
      if (Other.Site == Start.Site && Other.Kernel == Start.Kernel &&
          Other.Caller == Start.Caller && Other.Ordinal <= Start.Ordinal)
        Found.Position = Index;
  const bool IsLost = Start.Site && !Start.IsFromDevice && !Found.Position;
  return !IsLost && launchAt(Found) ? std::optional(Found) : std::nullopt;
}

std::optional<Launch> Version::launchAt(const Key &Which) {
  const study::KernelStudy &Kernel = Seen.Studied.Kernels[Which.Kernel];
  if (!Which.Position)
    return Kernel.Launches.empty()
               ? std::nullopt
               : std::optional(study::withoutStandIns(Kernel.Launches.front().main().Start));
  const std::vector<Launch> &All = launches(Which.Size);
  if (*Which.Position >= All.size() || All[*Which.Position].Kernel != Kernel.Kernel)
    return std::nullopt;
  Launch Start = All[*Which.Position];
  // With the usual stand-ins, an empty grid that is not known gets the one that is guessed.
  if ((Start.Grid.Size.volume() == 0 && (Which.Size != 0 || Start.Grid.provenance().isKnown())) ||
      Start.Grid.Size.X > gpu::MaxGrid.X)
    return std::nullopt;
  // A block that the host does give must be kept, since the grid follows it.
  Start.IsBlockGuessed = false;
  Start =
      study::complete(std::move(Start), Seen.World->Source, Seen.Found.Kernels[Which.Kernel], 0);
  if (Which.Size != 0)
    settle(Start);
  return Start;
}

bool Version::followsSizes(const Key &Which) {
  const Launch Start = *launchAt(Which);
  const auto IsOpen = [](const exec::Cell &Part) {
    return Part.Type.isInteger() && !Part.Held.From.isKnown();
  };
  const bool HasUnknown = !Start.Grid.provenance().isKnown() ||
                          llvm::any_of(Start.Arguments, [&](const exec::ContentsRef &Given) {
                            return Given && llvm::any_of(Given->Cells, IsOpen);
                          });
  return Which.Position && HasUnknown && !isSized(*timed(Which));
}

const observe::Trial *Version::timed(const Key &Which) {
  const auto [Entry, IsNew] = Timed.try_emplace(Which);
  if (const auto Start = IsNew ? launchAt(Which) : std::nullopt) {
    const llvm::SaveAndRestore Using(Seen.World->Unknown.Chosen, {.Others = Which.Size});
    Entry->second = study::timeLaunch(*Seen.World, *Start, {tuning::FixSteps}, Which.Trips);
  }
  return Entry->second ? &*Entry->second : nullptr;
}

gpu::Timing Version::timing(const Key &Which) {
  return gpu::predict(Seen.World->Given.Gpu, timed(Which)->Load);
}

std::optional<Speedup> compareTimes(Version &Old, Version &New, const Location &Kernel) {
  Speedup Found{.Worst = HUGE_VAL};
  double Before = 0, After = 0;
  for (const std::size_t Index : thinned(instancesAt(Old.Seen, Kernel), tuning::TimedInstances))
    for (const Launch *Next : launchesOf(Old.Seen.Studied, Index)) {
      const Launch &Start = *Next;
      const auto Which = keyToTime(Old, New, Index, Start);
      if (!Which)
        continue;
      if (!New.timed(*Which))
        return std::nullopt;
      const gpu::Timing Was = Old.timing(*Which), Is = New.timing(*Which);
      const double Then = Was.Microseconds, Now = Is.Microseconds;
      Found.Name = Old.Seen.World->Code.Functions[Start.Kernel].Name;
      // The fix may be for one launch alone. One that it changes to no effect does count.
      if (Then == Now && Was.Alone == Is.Alone)
        continue;
      Before += Then * std::max(Start.Count, 1.0);
      After += Now * std::max(Start.Count, 1.0);
      Found.IsBrief &= Then < tuning::BriefMicroseconds;
      Found.IsSized &= Which->Size == 0 && isSized(*Old.timed(*Which));
      if (Now >= tuning::BriefMicroseconds)
        Found.Worst = std::min(Found.Worst, Then / Now);
      Found.Size = std::max(Found.Size, Which->Size);
    }
  Found.Whole = After > 0 ? Before / After : 1;
  Found.Worst = std::min(Found.Worst, Found.Whole);
  return Found;
}

replay::Verdict compareResults(Version &Old, Version &New, const Location &Kernel,
                               const Claim &Claims) {
  using replay::Verdict;
  Verdict Worst;
  for (const std::size_t Index :
       thinned(instancesAt(Old.Seen, Kernel), tuning::ReplayedInstances)) {
    for (const Launch *Next :
         thinned(launchesOf(Old.Seen.Studied, Index), tuning::ReplayedLaunches)) {
      const Launch &Start = *Next;
      const auto Usual = Old.find(Index, Start, 0);
      const bool IsSized = Usual && !Old.followsSizes(*Usual);
      bool HasRun = false;
      // Sizes that are too small for the host to launch anything leave the usual ones.
      for (const unsigned Size : {tuning::SmallSize, tuning::MediumSize, 0U}) {
        const auto Which =
            (Size != 0 ? !IsSized : !HasRun) ? Old.find(Index, Start, Size) : std::nullopt;
        if (!Which)
          continue;
        const auto Then = Old.launchAt(*Which), Now = New.launchAt(*Which);
        if (!Now)
          return {Verdict::Differs};
        Worst = std::ranges::max(Worst,
                                 replay::compare({Old.Seen.World->Source, *Then},
                                                 {New.Seen.World->Source, *Now}, Claims),
                                 {}, &Verdict::Is);
        if (Worst.Is == Verdict::Differs)
          return Worst;
        HasRun = true;
      }
    }
  }
  return Worst;
}

} // namespace cudalint
