// The machine that runs host code on one lane, to find its launches.
#pragma once

#include "analyzer/exec/Thread.h"
#include "analyzer/exec/host/Allocations.h"
#include "analyzer/exec/host/HostObserver.h"
#include "analyzer/exec/host/SizeFacts.h"

#include <set>

namespace cudalint::exec {

/// Gives the launches that \p Root reaches. Its arguments are unknown, unless it is `main` and the
/// program's are given. With \p IsAside, even those are.
std::vector<Launch> runHost(Program &World, Policy Rules, Scenario Case, ir::FunctionId Root,
                            HostObserver &Watcher, bool IsAside = false);

/// What is known of a variable once its \p Initializer has run.
ContentsRef initialContents(const Thread &User, ir::FunctionId Initializer);

class Host final : public Machine {
public:
  Host(Program &World, Policy Rules, Scenario Case, HostObserver &Watcher, bool StartsAtMain);

  Value readOutside(const Value &Pointer, Scalar Type, ir::SiteId Site) override;
  Value readVariable(Value Held, Address At, Scalar Type) override;
  void request(const Value &Pointer, const Request &Made) override;
  void computed(Operator How, const Value &A, const Value &B, Scalar Type, Value &Result) override;
  void assigned(const Value &New, llvm::StringRef Name) override {
    T.World.Unknown.name(New, Name);
  }
  void refine(const Refinement &Known) override;
  Value readRegister(ir::Register Which, unsigned Axis) override;
  Value allocate(const ir::Op &New) override;
  void passedArm(const ArmEvent &Event) override;
  void cutLoop(const CutEvent &Event) override;
  void rejected(const Provenance &From) override {
    Guards.Rejected.insert(From.unknowns().begin(), From.unknowns().end());
  }
  void reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) override;
  bool follows(const Call &C) override;
  unsigned recursionLimit() const override { return 1; }
  Task callIntrinsic(const Call &C, Value &Result) override;
  Value callOpaque(const Call &C) override;
  void launched(Launch Started, const ir::Op &By) override;

  /// See Allocations::find for \p Depth.
  Allocation allocationOf(const Value &Pointer, unsigned Depth = 0);
  /// What follows may have waited for the GPU.
  void mayWait() { T.Now.Queue.Waited = T.mark(); }

  Thread T;
  HostObserver &Watcher;
  Allocations Heap;
  std::vector<Address> Managed; ///< The allocations that both sides can reach.
  llvm::DenseMap<std::uint64_t, Recording> Events;
  std::vector<Launch> Launches;
  llvm::DenseSet<std::uint64_t> BlockingStreams; ///< They wait for the default stream.
  ir::SiteId Capture;                            ///< Where the one began that is under way.
  bool CapturesDefault = false;
  /// The dynamic shared bytes that each kernel may have. Nothing if that is not sure.
  llvm::DenseMap<ir::FunctionId, std::optional<std::uint64_t>> OptIns;

  llvm::DenseSet<std::uint64_t> StringStreams; ///< The variables that have been seen to hold one.

private:
  void missCode(bool IsInThisFile);
  bool keeps(const Launch &Started);
  void noteGuards(Launch &Started) const;
  SizeGuards guardsOf(const Launch &Started) const;
  void shareWithDevice(const Launch &Started);

  const bool StartsAtMain;
  /// Set once code with errors has run, from which Clang may have dropped any statement.
  bool IsUnreliable = false;
  /// When code of the program was last passed over: any, and some of this file.
  Stamp Missed = 0, MissedHere = 0;
  Stamp MissedStore = 0; ///< When iterations that may set a global were last left out.
  llvm::DenseMap<ir::SiteId, unsigned> LaunchCounts;
  /// Where the last launch of each shape stands among Launches.
  llvm::DenseMap<std::uint64_t, std::size_t> LaunchShapes;
  SizeGuards Guards;
  SizeFacts Sizes;
  std::set<std::uint64_t> Guarded; ///< The known numbers that were compared with an unknown.
};

/// Does what a function of the runtime does besides giving its \p Result. Returns whether it has
/// said all about waiting for the GPU.
bool followRuntime(Host &H, const Call &C, const Value &Result);

// Device.cpp
/// For the calls that ask about the GPU.
void describeDevice(Thread &T, const Call &C);

// Streams.cpp
/// For the calls that create, capture and join streams.
void followStream(Host &H, const Call &C);
void enqueue(Host &H, ir::SiteId Site, const Value *Stream, llvm::ArrayRef<Value> Pointers);
void joinStreams(Host &H);

/// An argument that a function may take by reference, as the stand-ins for the toolkit do.
Value scalarArgument(Thread &T, const Call &C, unsigned Index);

} // namespace cudalint::exec
