// The events of a block's run. Nothing in exec/ judges them.
#pragma once

#include "analyzer/exec/Thread.h"
#include "analyzer/exec/device/Barriers.h"

namespace cudalint::exec {

class Block;
class Warp;

/// The lanes of one request that go to one memory space.
struct AccessEvent {
  const Request &Made;
  ir::SiteId Site; ///< Where it is reported.
  const Value &Pointer;
  LaneMask Lanes;
  Address First;
  /// One of the two is null. A slot has accesses only if it holds an array.
  const Object *Target;
  const Slot *Local;

  ir::VariableId variable() const { return Target ? Target->Variable : Local->Variable; }
};

/// An access that goes on beside its thread.
struct AsyncAccess {
  Epoch Ends;
  /// Without one, an mbarrier waits for it, and all its lanes are that barrier's one actor.
  std::optional<ir::Queue> On;
};

/// The bytes of shared memory that some lanes touch, whatever the instructions that it takes.
struct SpanEvent {
  gpu::Operation Op;
  ir::SiteId Site;
  Value Pointer;
  std::uint64_t Bytes; ///< For each lane.
  LaneMask Lanes;
  std::optional<AsyncAccess> Async;
  bool IsVolatile = false, IsAtomic = false, IsCollective = false; ///< See Request.
  const Value *Stored = nullptr;
};

/// No warp can go on, and one of them waits for \p Cause.
struct DeadlockEvent {
  ir::SiteId Site;
  unsigned Warp;
  LaneMask Lanes;
  Barrier Cause;
};

/// A warp comes as it is at that moment, with its path, its lanes and its frames.
class Observer {
public:
  virtual ~Observer() = default;

  /// One observer at most may time \p W. The meter must outlive it.
  virtual Meter *meterFor(const Warp & /*W*/) { return nullptr; }
  virtual void beginWarp(const Warp & /*W*/) {}
  virtual void endWarp(const Warp & /*W*/) {}
  /// All warps of the block that have not ended are at a barrier, and go on together.
  virtual void onMeeting(std::uint64_t /*Point*/) {}
  virtual void endBlock(const Block & /*Ended*/) {}

  virtual void onAccess(const Warp & /*W*/, const AccessEvent & /*Event*/) {}
  /// The compiler moves no access across this place.
  virtual void onFence(const Warp & /*W*/) {}
  /// Its addresses are canonical.
  virtual void onSpan(const Warp & /*W*/, const SpanEvent & /*Event*/) {}
  /// It stores to global memory what comes from the UndefinedRead \p Origin.
  virtual void onUndefined(const Warp & /*W*/, unsigned /*Origin*/, ir::SiteId /*Site*/) {}
  /// Before the end of the block.
  virtual void onDeadlock(const Warp & /*W*/, const DeadlockEvent & /*Event*/) {}
  /// It arrives at a barrier of the whole block.
  virtual void onBarrier(const Warp & /*W*/, ir::SiteId /*Site*/) {}
  virtual void onMask(const Warp & /*W*/, const Call & /*C*/) {}
  /// Each lane takes its value from the lane that \p Source names.
  virtual void onShuffle(const Warp & /*W*/, const Call & /*C*/, const Lanes & /*Source*/) {}
  /// A function that is not inlined is given the address of a local array.
  virtual void onEscape(const Warp & /*W*/, const Slot & /*Lent*/, ir::SiteId /*Site*/) {}

  virtual void onRegion(const Warp & /*W*/, bool /*IsEntered*/) {}
  virtual void onBranch(const Warp & /*W*/, const BranchEvent & /*Event*/) {}
  virtual void onArm(const Warp & /*W*/, const ArmEvent & /*Event*/) {}
  virtual void onCut(const Warp & /*W*/, const CutEvent & /*Event*/) {}
  virtual void onLoop(const Warp & /*W*/, const LoopEvent & /*Event*/) {}

  /// A comparison of an index that differs between blocks, or the remainder of an unknown.
  virtual void onOperation(const Warp & /*W*/, Operator /*How*/, const Value & /*Left*/,
                           const Value & /*Right*/) {}
  /// The bits of an index were taken by a size that is expected to be a power of two.
  virtual void onUnfitMask(const Warp & /*W*/, const Provenance & /*Size*/) {}
  virtual void onInstruction(const Warp & /*W*/, ir::SiteId /*Site*/, llvm::StringRef /*Name*/) {}
  virtual void onDouble(const Warp & /*W*/, ir::SiteId /*Site*/) {}
  /// A 32-bit value of indices is converted to 64 bits, or used as a subscript.
  virtual void onWiden(const Warp & /*W*/, const Value & /*Narrow*/, const ir::Op & /*User*/) {}
  virtual void onGap(const Warp & /*W*/, ir::GapKind /*Kind*/, ir::SiteId /*Site*/,
                     llvm::StringRef /*Reason*/) {}
};

} // namespace cudalint::exec
