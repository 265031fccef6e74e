// The machine that runs one warp of a block, and tells the block's observers what it does.
#pragma once

#include "analyzer/exec/device/Block.h"

namespace cudalint::exec {

class Warp final : public Machine {
public:
  /// It stands at the start of the kernel, ready to be resumed.
  Warp(Block &Owner, unsigned Index);

  Value readOutside(const Value &Pointer, Scalar Type, ir::SiteId Site) override;
  void writeOutside(const Value &Pointer, std::uint64_t Bytes, const Value *New) override;
  Value readVariable(Value Held, Address At, Scalar Type) override;
  void request(const Value &Pointer, const Request &Made) override;
  void computed(Operator How, const Value &A, const Value &B, Scalar Type, Value &Result) override;
  void mentioned(ir::SiteId Site, llvm::StringRef Name) override {
    emit(&Observer::onInstruction, T.charged(Site), Name);
  }
  void usedDouble(ir::SiteId Site) override { emit(&Observer::onDouble, Site); }
  void widened(const Value &Narrow, const ir::Op &User) override;
  void refine(const Refinement &Known) override;
  Value readRegister(ir::Register Which, unsigned Axis) override;
  Value allocate(const ir::Op &New) override;
  void enterRegion() override { emit(&Observer::onRegion, true); }
  void leaveRegion() override { emit(&Observer::onRegion, false); }
  void branched(const BranchEvent &Event) override { emit(&Observer::onBranch, Event); }
  void passedArm(const ArmEvent &Event) override;
  void cutLoop(const CutEvent &Event) override;
  void endedLoop(const LoopEvent &Event) override;
  unsigned agree(std::uint64_t Key, unsigned Choice) override {
    return Owner.Agreements.try_emplace(Key >> 1, Choice).first->second;
  }
  void leftKernel() override;
  Task synchronize(ir::Ordering Whom, ir::SiteId Site) override;
  Task coordinate(const Coordination &Step, Value &Result) override;
  bool takesJump() override;
  void reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) override;
  unsigned recursionLimit() const override;
  Task callIntrinsic(const Call &C, Value &Result) override;
  Value callOpaque(const Call &C) override;
  void lent(const Value &Pointer, ir::SiteId Site) override;
  void launched(Launch Started, const ir::Op &By) override;

  template <typename Method, typename... Arguments>
  void emit(Method Hook, const Arguments &...Event) const {
    if (T.Muted == 0)
      for (Observer *Next : Owner.Observers)
        (Next->*Hook)(*this, Event...);
  }
  /// \p Site may order this warp with others in a way that is not followed.
  void loseOrder(ir::SiteId Site) { loseOrderAt(pointOf(Site)); }
  void loseOrderAt(std::uint64_t Point);
  void fence();
  /// Tells of an access to shared memory for which there is no request.
  void span(const SpanEvent &Event);
  /// What an atomic that does not exchange does to the bytes at \p Pointer.
  void update(const Value &Pointer, unsigned Bytes, ir::SiteId Site);
  /// The same for all warps that pass \p Site in the same call and iteration.
  std::uint64_t pointOf(ir::SiteId Site) const {
    return mix(mix(T.Iterations, T.Copy), Site.key());
  }
  /// Whether it is here because of a flag, which may have ordered it with the thread that set it.
  bool followsFlag() const {
    return T.Now.Path.Mask.has(Provenance::Polled) && T.LastPolledTest > LastMeeting;
  }
  /// Those that have not left the kernel.
  LaneMask liveLanes() const {
    return (AllItsLanes & ~T.Exited & ~T.Frames.front()->Ahead.Returned.Active) | T.Now.Active;
  }

  const Launch &launch() const { return Owner.Bound.Start; }
  /// How many executions, of an average warp, the present one stands for.
  double weight() const { return T.Weight * Owner.Chosen.Share * likelihood(); }
  /// The share of them in which a warp that is timed really gets here. A match in data is rare, and
  /// a guard that only the stand-ins fail is taken to hold.
  double likelihood() const {
    const PathCondition &Path = T.Now.Path;
    return Owner.Chosen.IsTimed && Path.IsThin && Path.Contradicted.isKnown() ? tuning::RareShare
                                                                              : 1;
  }
  /// Whether what it now does is no fair sample of the costs.
  bool isExtra() const {
    return Owner.Chosen.IsExtra || T.Late != 0 || (T.isShortOfSteps() && !Owner.Chosen.IsTimed);
  }

  Block &Owner;
  const unsigned Index;
  const LaneMask AllItsLanes;
  Thread T;
  std::uint64_t WaitsAt = 0;  ///< The point of the barrier at which it has paused.
  std::optional<Wait> Awaits; ///< If it has paused for a phase instead.
  std::uint64_t FailedTry = 0;
  bool HasLostOrder = false; ///< So it may be out of step with the phases of barriers.
  Stamp LastSignal = 0;      ///< When it last used a named barrier or an mbarrier.
  bool HasReturned = false;  ///< From the kernel, on a condition that may differ between threads.

private:
  Task runKernel();
  /// Tells shared memory which object \p Pointer leads into. False if the address is not certain.
  bool isExactlyShared(const Value &Pointer);

  /// Whether the very lanes that run get here.
  bool isPathSure() const {
    return T.Now.Path.Mask.isCertain() && launch().Block.provenance().isCertain();
  }
  Value readUnknown(const Value &Pointer, Scalar Type, ir::SiteId Site, std::uint64_t Hash);
  void tellOfSpan(SpanEvent Event);
  /// Code that was not run may have written anywhere, or ordered anything.
  void missCode();

  std::array<Lanes, 3> ThreadIndex;
  std::uint64_t Changes = 0; ///< Counts what may change device memory.
  Stamp LastMeeting = 0;
  std::vector<Launch> Launches;
};

// Collectives.cpp
Value callCollective(Warp &W, const Call &C);
// Coordination.cpp
Task callCoordination(Warp &W, const Call &C, Value &Result);
/// Makes the open phase of the mbarrier at \p Pointer wait for the copies that \p W has started.
void trackCopies(Warp &W, const Value &Pointer, ir::SiteId Site);
// Transfers.cpp
Value callMemory(Warp &W, const Call &C);

} // namespace cudalint::exec
