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
  /// Notes that \p Site orders this warp's accesses with others'.
  void order(ir::Ordering Whom, ir::SiteId Site);
  void fence();

  const Launch &launch() const { return Owner.Bound.Start; }
  /// How many executions, of an average warp, the present one stands for.
  double weight() const { return T.Weight * Owner.Chosen.Share; }
  /// Whether what it now does is no fair sample of the costs.
  bool isExtra() const { return Owner.Chosen.IsExtra || T.Late != 0 || T.isShortOfSteps(); }

  Block &Owner;
  const unsigned Index;
  const LaneMask AllItsLanes;
  Thread T;
  std::uint64_t WaitsAt = 0; ///< The point of the barrier at which it has paused.
  bool HasReturned = false;  ///< From the kernel, on a condition that may differ between threads.

private:
  Task runKernel();
  /// Tells shared memory which object \p Pointer leads into. False if the address is not certain.
  bool isExactlyShared(const Value &Pointer);

  std::array<Lanes, 3> ThreadIndex;
  std::uint64_t Epoch = 0; ///< Counts what may change device memory.
  std::vector<Launch> Launches;
};

// Collectives.cpp
Value callCollective(Warp &W, const Call &C);
// Transfers.cpp
Value callMemory(Warp &W, const Call &C);

} // namespace cudalint::exec
