// The events of a block's run. Nothing in exec/ judges them.
#pragma once

#include "analyzer/exec/Thread.h"

namespace cudalint::exec {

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

/// A warp's accesses so far are apart from its later ones, for the threads that \p Whom names.
struct OrderEvent {
  ir::Ordering Whom;
  /// The same for all warps that pass the same place in the same call and iteration.
  std::uint64_t Point;
};

/// A warp comes as it is at that moment, with its path, its lanes and its frames.
class Observer {
public:
  virtual ~Observer() = default;

  virtual void beginWarp(const Warp & /*W*/) {}
  virtual void endWarp(const Warp & /*W*/) {}
  /// All warps of the block that have not ended are at a barrier, and go on together.
  virtual void onMeeting(std::uint64_t /*Point*/) {}
  virtual void endBlock() {}

  virtual void onAccess(const Warp & /*W*/, const AccessEvent & /*Event*/) {}
  /// The compiler moves no access across this place.
  virtual void onFence(const Warp & /*W*/) {}
  virtual void onOrder(const Warp & /*W*/, const OrderEvent & /*Event*/) {}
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

  virtual void onDouble(const Warp & /*W*/, ir::SiteId /*Site*/) {}
  /// A 32-bit value of indices is converted to 64 bits, or used as a subscript.
  virtual void onWiden(const Warp & /*W*/, const Value & /*Narrow*/, const ir::Op & /*User*/) {}
  virtual void onGap(const Warp & /*W*/, ir::GapKind /*Kind*/, ir::SiteId /*Site*/,
                     llvm::StringRef /*Reason*/) {}
};

} // namespace cudalint::exec
