// Observes all that the time of a launch depends on, and leaves it in Trial::Load.
#pragma once

#include "analyzer/observe/Footprints.h"
#include "analyzer/observe/Schedule.h"

namespace cudalint::observe {

class Timing final : public exec::Observer {
public:
  explicit Timing(Notebook &Notes) : Notes(Notes), Result(Notes.Result) {}

  exec::Meter *meterFor(const Warp &W) override;
  void endWarp(const Warp &W) override;
  void onAccess(const Warp &W, const AccessEvent &Event) override;
  void onSpan(const Warp &W, const exec::SpanEvent &Event) override;
  void onBarrier(const Warp &W, ir::SiteId Site) override;
  void onCut(const Warp &W, const exec::CutEvent &Event) override;
  void onLoop(const Warp &W, const exec::LoopEvent &Event) override;

  void beginBlock();
  void beginNeighbour(unsigned Axis);
  /// Whether the neighbour along \p Axis touched anything else than the block did.
  bool differsAlong(unsigned Axis) const { return Caches.differsAlong(Axis); }
  /// After the observers of costs, whose facts it sums up. \p Grid may stand for one that is not
  /// known. Without \p Registers, those of a thread are estimated.
  void finish(gpu::Dim3 Grid, unsigned Registers);

private:
  unsigned estimatedRegisters() const;

  Notebook &Notes;
  Trial &Result;
  Footprints Caches;
  std::map<unsigned, Schedule> Warps;
  bool IsNeighbour = false;
  /// The warp of each block that takes the longest.
  std::vector<gpu::Work> Slowest;
  unsigned Variables = 0;
  std::set<ir::VariableId> Shared;
};

} // namespace cudalint::observe
