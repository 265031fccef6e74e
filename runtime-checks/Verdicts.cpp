#include "runtime-checks/Verdicts.h"

#include "analyzer/gpu/Access.h"
#include "runtime-checks/Files.h"

#include <numeric>
#include <sstream>

namespace cudalint::verify {
namespace {

/// Runs of one binary on one card lie this far apart.
constexpr double LeastNoise = 0.02;
constexpr double NoiseDeviations = 3;
/// A branch diverges if it splits in this share of its tests, and a loop if it splits at all and
/// has at most this share of its lanes left in a mean turn.
constexpr double SplittingShare = 0.25;
constexpr double BusyLanes = 0.8;
constexpr double LeastShare = 0.01;

Timing timesLabelled(const std::string &Output, const std::string &Label) {
  std::vector<double> Times;
  for (const std::string &Line : linesOf(Output)) {
    std::istringstream Fields(Line);
    std::string First;
    Fields >> First;
    for (double Time = 0; First == Label && Fields >> Time;)
      Times.push_back(Time);
  }
  return summarize(Times);
}

bool reachesAny(const Probe &Finding, const std::vector<std::string> &Kernels) {
  return std::ranges::find_first_of(Kernels, Finding.Kernels) != Kernels.end();
}

FindingResult judgeCounts(const Probe &Finding, const Counts &Sum) {
  const double Second = Sum.Second / Sum.Executions;
  const double Third = Sum.Third / Sum.Executions;
  const auto Say = [&](bool Holds, const std::string &Metric, double Actual, double Ideal) {
    return FindingResult{&Finding, Holds ? Verdict::Confirmed : Verdict::Refuted, Metric, Actual,
                         Ideal};
  };
  if (Finding.Kind == "sectors")
    return Say(gpu::wastesSectors(Second, Third), Finding.Metric, Second, Third);
  if (Finding.Kind == "wavefronts")
    return Say(gpu::wastesWavefronts(Second, Third), Finding.Metric, Second, Third);
  if (Finding.Kind == "loop")
    return Say(Second > 0 && Third <= BusyLanes * gpu::WarpSize, "idle-lanes-per-turn",
               gpu::WarpSize - Third, 0);
  return Say(Second >= SplittingShare, "splits-per-test", Second, 0);
}

/// A site is as bad as in its worst launch, like the finding itself. Launches that hardly reach it
/// do not count.
FindingResult judgeSite(const Probe &Finding,
                        const std::map<ProbeLog::LaunchKey, Counts> &ByLaunch) {
  double Most = 0;
  for (const auto &Entry : ByLaunch)
    Most = std::max(Most, Entry.second.Executions);
  const auto Rank = [](const FindingResult &R) {
    return std::tuple(R.Result == Verdict::Confirmed, R.Result == Verdict::Refuted,
                      R.Ideal > 0 ? R.Actual / R.Ideal : R.Actual);
  };
  FindingResult Worst{&Finding, Verdict::NotReached};
  for (const auto &Entry : ByLaunch)
    if (Entry.second.Executions >= LeastShare * Most)
      Worst = std::ranges::max(Worst, judgeCounts(Finding, Entry.second), {}, Rank);
  // Another launch may run another instance of the same text, and says nothing against this one.
  if (Worst.Result == Verdict::Refuted && !Finding.Launches.empty() &&
      std::ranges::none_of(ByLaunch, [&](const auto &Entry) {
        return Entry.first.first < 0 ||
               std::ranges::count(Finding.Launches, Entry.first.first) != 0;
      }))
    Worst = {&Finding, Verdict::NotReached};
  Worst.ByLaunch = ByLaunch;
  return Worst;
}

FindingResult judgeBlock(const Program &Source, const Probe &Finding, const ProbeLog &Timed) {
  FindingResult Worst{&Finding, Verdict::NotReached, Finding.Metric};
  for (const auto &[Index, Seen] : Timed.ByLaunchProbe) {
    const Probe &Site = Source.Probes.at(Index);
    if (std::tie(Site.File, Site.Line, Site.Column) !=
        std::tie(Finding.File, Finding.Line, Finding.Column))
      continue;
    for (const unsigned Threads : Seen.BlockThreads) {
      const unsigned Lanes = gpu::warpsIn({Threads}) * gpu::WarpSize;
      const bool IsPartial = Threads > 1 && Lanes != Threads;
      if (Worst.Result == Verdict::NotReached || (IsPartial && Worst.Result != Verdict::Confirmed))
        Worst = {&Finding, IsPartial ? Verdict::Confirmed : Verdict::Refuted, Finding.Metric,
                 static_cast<double>(Lanes), static_cast<double>(Threads)};
    }
  }
  return Worst;
}

FindingResult judgeFrame(const Probe &Finding,
                         const std::map<std::string, gpu::Resources> &Frames) {
  FindingResult Largest{&Finding, Verdict::NotReached, Finding.Metric};
  for (const auto &[Signature, Used] : Frames)
    if (std::ranges::count(Finding.Kernels, gpu::plainKernelName(Signature)) != 0) {
      Largest.Actual = std::max<double>(Largest.Actual, Used.StackBytes);
      Largest.Result = Largest.Actual >= Finding.Actual ? Verdict::Confirmed : Verdict::Refuted;
    }
  return Largest;
}

} // namespace

const char *nameOf(Verdict Result) {
  return std::array{"confirmed", "refuted", "inconclusive", "not reached", "not probed", "failed"}
      [static_cast<unsigned>(Result)];
}

SampleResult judgeSample(const Program &Sample, const std::string &Output) {
  SampleResult Seen{Verdict::Failed, timesLabelled(Output, "suspect"),
                    timesLabelled(Output, "twin")};
  if (Seen.Suspect.Median <= 0 || Seen.Twin.Median <= 0)
    return Seen;
  Seen.Slowdown = Seen.Suspect.Median / Seen.Twin.Median;
  Seen.Noise =
      std::max(LeastNoise, NoiseDeviations * std::hypot(Seen.Suspect.Spread, Seen.Twin.Spread));
  // A control is only confirmed by a measurement that could have told it from a slow kernel.
  const bool IsClear =
      Sample.IsControl ? 1 + Seen.Noise <= Sample.High : Seen.Slowdown > 1 + Seen.Noise;
  if (Seen.Slowdown * (1 + Seen.Noise) < Sample.Low ||
      Seen.Slowdown / (1 + Seen.Noise) > Sample.High)
    Seen.Result = Verdict::Refuted;
  else if (IsClear && Seen.Slowdown >= Sample.Low && Seen.Slowdown <= Sample.High)
    Seen.Result = Verdict::Confirmed;
  else
    Seen.Result = Verdict::Inconclusive;
  return Seen;
}

ProbeLog ProbeLog::parse(const std::string &Text) {
  ProbeLog Log;
  for (const std::string &Line : linesOf(Text)) {
    std::istringstream Fields(Line);
    std::string Kind;
    int Index = 0;
    Fields >> Kind;
    if (Kind == "error" && Log.FirstError.empty())
      std::getline(Fields >> std::ws, Log.FirstError);
    double Milliseconds = 0;
    if (unsigned Threads = 0; Kind == "launch" && Fields >> Index >> Milliseconds >> Threads) {
      Launches &Site = Log.ByLaunchProbe[Index];
      ++Site.Count;
      Site.Milliseconds += Milliseconds;
      Site.BlockThreads.insert(Threads);
      std::string Kernel;
      Fields >> Kernel;
      Site.TimesByKernel[gpu::plainKernelName(gpu::demangle(Kernel))].push_back(Milliseconds);
    }
    LaunchKey Key;
    if (Counts Seen; Kind == "counts" && Fields >> Index >> Key.first >> Key.second >>
                                             Seen.Executions >> Seen.Second >> Seen.Third) {
      Counts &Sum = Log.ByProbe[Index][Key];
      Sum = {Sum.Executions + Seen.Executions, Sum.Second + Seen.Second, Sum.Third + Seen.Third};
    }
  }
  return Log;
}

std::vector<FindingResult> judgeFindings(const Program &Source, const ProbeLog &Timed,
                                         const ProbeLog &Counted,
                                         const std::map<std::string, gpu::Resources> &Frames) {
  double AllTime = 0;
  for (const auto &Entry : Timed.ByLaunchProbe)
    AllTime += Entry.second.Milliseconds;

  std::vector<FindingResult> Results;
  for (const Probe &Finding : Source.Probes) {
    const auto Counts = Counted.ByProbe.find(static_cast<int>(&Finding - Source.Probes.data()));
    if (Finding.Rule.empty())
      continue;
    if (Finding.Kind == "none")
      Results.push_back({&Finding, Verdict::NotProbed});
    else if (Finding.Kind == "block")
      Results.push_back(judgeBlock(Source, Finding, Timed));
    else if (Finding.Kind == "frame")
      Results.push_back(judgeFrame(Finding, Frames));
    else if (Counts == Counted.ByProbe.end())
      Results.push_back({&Finding, Verdict::NotReached});
    else
      Results.push_back(judgeSite(Finding, Counts->second));
    for (const auto &[Index, Seen] : Timed.ByLaunchProbe)
      for (const auto &[Kernel, Times] : Seen.TimesByKernel)
        if (AllTime > 0 && reachesAny(Finding, Kernel.empty() ? Source.Probes.at(Index).Kernels
                                                              : std::vector{Kernel}))
          Results.back().TimeShare += std::reduce(Times.begin(), Times.end()) / AllTime;
  }
  std::ranges::stable_sort(Results, std::greater(), &FindingResult::TimeShare);
  return Results;
}

std::vector<Speedup> compareKernels(const Program &Old, const ProbeLog &Before, const Program &New,
                                    const ProbeLog &After) {
  const auto Gather = [](const Program &Source, const ProbeLog &Log) {
    std::map<std::string, std::vector<double>> ByKernel;
    for (const auto &[Index, Seen] : Log.ByLaunchProbe)
      for (const auto &[Kernel, Times] : Seen.TimesByKernel) {
        const std::vector<std::string> &Named = Source.Probes.at(Index).Kernels;
        std::vector<double> &All =
            ByKernel[Kernel.empty() && Named.size() == 1 ? Named.front() : Kernel];
        All.insert(All.end(), Times.begin(), Times.end());
      }
    return ByKernel;
  };
  // The mean, since the launches of one kernel may differ in size. The first is slow to start.
  const auto Typical = [](const std::vector<double> &Times) {
    const int Skipped = Times.size() > 2 ? 1 : 0;
    return std::reduce(Times.begin() + Skipped, Times.end()) /
           static_cast<double>(Times.size() - Skipped);
  };
  const auto Later = Gather(New, After);
  std::vector<Speedup> Kernels;
  for (const auto &[Kernel, Times] : Gather(Old, Before))
    if (!Kernel.empty() && Later.contains(Kernel))
      Kernels.push_back(
          {Kernel, Typical(Times), Typical(Later.at(Kernel)),
           New.Speedups.contains(Kernel) ? std::optional(New.Speedups.at(Kernel)) : std::nullopt});
  std::ranges::stable_sort(Kernels, std::greater(), &Speedup::Before);
  return Kernels;
}

} // namespace cudalint::verify
