// Observes all that the time of a launch depends on, and leaves it in Trial::Load.
#pragma once

#include "analyzer/observe/Footprints.h"
#include "analyzer/observe/Schedule.h"

namespace cudalint::observe {

/// It finishes after the observers of costs, whose facts it sums up.
class Timing final : public Observer {
public:
  using Observer::Observer;

  exec::Meter *meterFor(const Warp &W) override;
  void endWarp(const Warp &W) override;
  void onAccess(const Warp &W, const AccessEvent &Event) override;
  void onSpan(const Warp &W, const exec::SpanEvent &Event) override;
  void onBarrier(const Warp &W, ir::SiteId Site) override;
  void onCut(const Warp &W, const exec::CutEvent &Event) override;
  void onLoop(const Warp &W, const exec::LoopEvent &Event) override;
  void finish() override;

  void beginBlock();
  void beginNeighbour(unsigned Axis);

  /// The grid, or a large one in its place. Set before finish().
  gpu::Dim3 Grid;
  unsigned Registers = 0; ///< Of each thread, if ptxas has said. Else they are estimated.

private:
  unsigned estimatedRegisters() const;

  Footprints Caches;
  std::map<unsigned, Schedule> Warps;
  bool IsNeighbour = false;
  /// The warp of each block that takes the longest.
  std::vector<gpu::Work> Slowest;
  unsigned Variables = 0;
  std::set<ir::VariableId> Shared;
};

} // namespace cudalint::observe
