// Holds measurements against predictions, as pure functions.
#pragma once

#include "analyzer/gpu/Nvcc.h"
#include "runtime-checks/Bundle.h"
#include "runtime-checks/device/statistics.h"

#include <cstdint>
#include <optional>
#include <set>

namespace cudalint::verify {

enum class Verdict : std::uint8_t {
  Confirmed,
  Refuted,
  Inconclusive,
  NotReached,
  NotProbed,
  Failed
};

const char *nameOf(Verdict Result);

struct SampleResult {
  Verdict Result = Verdict::Failed;
  Timing Suspect, Twin;
  double Slowdown = 0;
  double Noise = 0; ///< How far the slowdown could be off, as a share of it.
};

/// \p Output is what the sample printed.
SampleResult judgeSample(const Program &Sample, const std::string &Output);

/// Sums over warps: requests, their cost and their ideal; or tests, splits and lanes.
struct Counts {
  double Executions = 0, Second = 0, Third = 0;
};

/// What the probes of one run wrote.
struct ProbeLog {
  struct Launches {
    unsigned Count = 0;
    double Milliseconds = 0;
    std::set<unsigned> BlockThreads;
    /// By the kernel's name, where the site launches through a pointer, and else under "".
    std::map<std::string, std::vector<double>> TimesByKernel;
  };
  /// A launch probe and which of its launches, from 1. Launches without a probe are {-1, 0}.
  using LaunchKey = std::pair<int, unsigned>;

  std::map<int, Launches> ByLaunchProbe;
  std::map<int, std::map<LaunchKey, Counts>> ByProbe;
  std::string FirstError;

  static ProbeLog parse(const std::string &Text);
};

struct FindingResult {
  const Probe *Finding = nullptr;
  Verdict Result = Verdict::NotProbed;
  std::string Metric;
  double Actual = 0, Ideal = 0;
  std::map<ProbeLog::LaunchKey, Counts> ByLaunch;
  double TimeShare = 0; ///< Of its kernels, in all the time that was measured.
};

/// The findings of \p Source, those in the kernels that take the most time first.
std::vector<FindingResult> judgeFindings(const Program &Source, const ProbeLog &Timed,
                                         const ProbeLog &Counted,
                                         const std::map<std::string, gpu::Resources> &Frames);

struct Speedup {
  std::string Kernel;
  double Before = 0, After = 0; ///< Milliseconds per launch.
  std::optional<double> Predicted;
};

/// For each kernel that both runs launched, the slowest first.
std::vector<Speedup> compareKernels(const Program &Old, const ProbeLog &Before, const Program &New,
                                    const ProbeLog &After);

} // namespace cudalint::verify
