// Runs the warps of one block in turn, each until it must wait for the others.
#pragma once

#include "analyzer/exec/device/Arguments.h"
#include "analyzer/exec/device/Initialization.h"
#include "analyzer/exec/device/Observer.h"
#include "analyzer/exec/device/SharedMemory.h"

namespace cudalint::exec {

struct BlockChoice {
  gpu::Dim3 Index{0, 0, 0};
  /// To run one warp alone. It then waits for nobody, and shared memory has no contents.
  std::optional<unsigned> OnlyWarp;
  double Share = 1;        ///< The part of all the launch's warps that each of its own stands for.
  bool Exists = true;      ///< The grid is sure to have it.
  bool IsExtra = false;    ///< It is run only for what the others did not reach.
  bool IsDeep = false;     ///< Each warp gets many steps.
  bool TakesJumps = false; ///< See Machine::takesJump.
  bool IsTimed = false;    ///< Each warp is a fair sample, however many steps it takes.
  unsigned ScarceSteps = tuning::ScarceSteps; ///< From where a timed warp cuts its loops short.
  unsigned MaxSteps = tuning::MaxSteps;       ///< Where any warp stops.
};

class Block {
public:
  Block(const BoundLaunch &Bound, Policy Rules, const BlockChoice &Chosen,
        llvm::ArrayRef<Observer *> Observers)
      : Bound(Bound), Rules(Rules), Chosen(Chosen), Observers(Observers),
        Ordered(gpu::warpsIn(Bound.Start.Block.Size)) {}

  /// Gives the number of steps that it took.
  std::uint64_t run();
  /// \p By does something to the barrier \p Key that others may wait for.
  void signalled(const Warp &By, std::uint64_t Key);

  const BoundLaunch &Bound;
  const Policy Rules;
  const BlockChoice Chosen;
  const llvm::ArrayRef<Observer *> Observers;
  SharedMemory Shared;
  Initialization Initialized;
  Order Ordered;
  Barriers Gates;
  /// Whether the warps have done all that they would, so that a wait which does not end is real.
  bool IsFaithful = true;
  bool MeetsOtherBlocks = false;
  bool HasPolled = false;                             ///< A warp may have waited for a flag.
  bool HasOpenJump = false;                           ///< A run that takes jumps would differ.
  llvm::DenseMap<std::uint64_t, unsigned> Agreements; ///< See Machine::agree.
  bool HasSkippedBarriers = false;                    ///< With the iterations of a loop.
  bool HasGap = false;
  bool PassesValues = false;    ///< A warp has read a known index or pointer from shared memory.
  std::vector<Launch> Children; ///< The launches of the first warp that makes any.

private:
  void release(std::vector<Warp *> &Waiting, std::vector<Warp *> &Ready);
  void wake(std::vector<Warp *> &Waiting, std::vector<Warp *> &Ready);
  void noteDeadlock(llvm::ArrayRef<Warp *> Waiting);

  std::optional<DeadlockEvent> Deadlock;
  /// At that time: the barriers that were waited for, and the lanes that had yet to run their arms.
  llvm::SmallVector<std::uint64_t> Awaited;
  std::array<LaneMask, WarpSize> Parked{};
};

} // namespace cudalint::exec
