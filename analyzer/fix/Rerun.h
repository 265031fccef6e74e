// Runs and times the launches of a kernel before and after some edits.
#pragma once

#include "analyzer/lint/Examination.h"
#include "analyzer/replay/Comparison.h"
#include "analyzer/study/HostRuns.h"

namespace cudalint {

/// One version of a file, with its launches for any value of the unknown sizes.
class Version {
public:
  explicit Version(Examination &Seen) : Seen(Seen), Host(*Seen.World, Seen.Found) {}

  /// A launch, by the kernel's position and by its own in the host's run. One that the host does
  /// not make has none.
  struct Key {
    std::size_t Kernel = 0;
    std::optional<std::size_t> Position;
    unsigned Size = 0; ///< What all unknown sizes are, or 0 for their usual stand-ins.
    study::Sizes Trips = study::Sizes::Large;
    auto operator<=>(const Key &) const = default;
  };
  /// Nothing if there is no such launch, or it starts no thread.
  std::optional<Key> find(std::size_t Kernel, const exec::Launch &Start, unsigned Size);
  std::optional<exec::Launch> launchAt(const Key &Which);
  /// Whether the host gives it a size that is not known, and that its time rests on.
  bool followsSizes(const Key &Which);
  /// Null if there is no such launch.
  const observe::Trial *timed(const Key &Which);
  gpu::Timing timing(const Key &Which);

  Examination &Seen;

private:
  const std::vector<exec::Launch> &launches(unsigned Size);

  study::HostRuns Host;
  std::map<Key, std::optional<observe::Trial>> Timed;
};

/// What a fix does to the time of one kernel.
struct Speedup {
  std::string Name;
  double Whole = 1;    ///< Over the launches that change, each as often as it is made.
  double Worst = 1;    ///< Of the whole, and of any one launch that does not stay brief.
  bool IsBrief = true; ///< Each launch is mostly the cost of launching, which no fix changes.
  bool IsSized = true;
  unsigned Size = 0; ///< What its unknown sizes were taken to be, if the host gives them.
};

/// \p Kernel is the place of its name in \p Old. Nothing if a launch is lost.
std::optional<Speedup> compareTimes(Version &Old, Version &New, const Location &Kernel);
replay::Verdict compareResults(Version &Old, Version &New, const Location &Kernel,
                               const Claim &Claims);

} // namespace cudalint
