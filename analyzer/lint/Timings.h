// The times of a file's launches. Each is worked out when it is first asked for.
#pragma once

#include "analyzer/lint/Ptxas.h"
#include "analyzer/lower/SourceMap.h"
#include "analyzer/study/Sampling.h"
#include "analyzer/study/Study.h"

namespace cudalint {

class Timings {
public:
  Timings(exec::Program &World, const lower::SourceMap &Map, const study::Study &Studied,
          const KernelResources &Compiled, unsigned Steps)
      : Gpu(World.Given.Gpu), World(World), Map(Map), Studied(Studied), Compiled(Compiled),
        Steps(Steps) {}

  /// The trial that times the launch of \p Run.
  const observe::Trial &of(const observe::Trial &Run, study::Sizes Unknown = study::Sizes::Large);
  double microseconds(const gpu::Workload &Load) const {
    return gpu::predict(Gpu, Load).Microseconds;
  }
  /// At most this share of the program's GPU time goes to \p Kernel. 1 if nothing tells.
  double shareOf(ir::FunctionId Kernel);

  const gpu::Card &Gpu;

private:
  /// Whether they are one kernel, or instances of one template.
  bool areOneText(ir::FunctionId A, ir::FunctionId B) const {
    return Map[A]->getLocation() == Map[B]->getLocation();
  }
  double findShare(ir::FunctionId Kernel);
  /// Whether all that the time of \p Run rests on is known, and how often it is launched.
  bool isCounted(const observe::Trial &Run);
  /// Of all launches of \p Run.
  double totalOf(const observe::Trial &Run) { return Run.Start.Count * microseconds(of(Run).Load); }
  /// Of all launches that are counted.
  double total();
  /// The share of a launch whose size is not known, among those that come with it and grow with it.
  /// Its own loops are taken to be long, and theirs to be short.
  double shareAmongCompanions(const observe::Trial &Run);
  /// The time of \p Timed for the grid that the stand-ins give, as if that filled the card.
  double atStandIns(const observe::Trial &Timed) const;

  exec::Program &World;
  const lower::SourceMap &Map;
  const study::Study &Studied;
  const KernelResources &Compiled;
  const unsigned Steps;
  std::map<std::pair<const observe::Trial *, study::Sizes>, observe::Trial> Timed;
  std::optional<double> Total;
  llvm::DenseMap<clang::SourceLocation, double> Shares;
  llvm::DenseMap<const observe::Trial *, double> CompanionTimes;
};

/// What the spills of a kernel cost a warp of \p Timed, whose Load has them.
gpu::Work spillCost(const Resources &Real, const observe::Trial &Timed);

/// Whether the time of \p Timed rests on no size that is not known. It may still rest on data.
bool isSized(const observe::Trial &Timed);

} // namespace cudalint
