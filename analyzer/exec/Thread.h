// One warp, or one thread of the host: its frames, its state, and where it has paused.
#pragma once

#include "analyzer/exec/Machine.h"
#include "analyzer/exec/Meter.h"
#include "analyzer/exec/Policy.h"
#include "analyzer/exec/Trail.h"
#include "analyzer/tuning/Tuning.h"

namespace cudalint::exec {

/// A variable, parameter or temporary. Its contents are in State::Locals at the same index.
struct Slot {
  ir::VariableId Variable;
  std::uint64_t Key = 0;
  bool HoldsArray = false;
  bool IsKernelParameter = false;
  bool IsWritten = false; ///< Since its initialization.
};

/// The lanes that have jumped ahead in a frame, and wait for the others.
struct Jumps {
  struct AtLabel {
    unsigned Label;
    ir::SiteId Site;
    State Lanes;
  };
  State Returned;
  Value Result;
  std::vector<AtLabel> Waiting;
  /// The jumps whose lanes have yet to rejoin, and how many of them are of these two kinds.
  unsigned Count = 0, Breaks = 0, Continues = 0;
};

struct Frame : Recycled<Frame> {
  Frame(ir::FunctionId Id, const ir::Function &Code, unsigned FirstSlot)
      : Id(Id), Code(Code), FirstSlot(FirstSlot), Registers(Code.Registers + 1) {}

  /// The register 0 holds 0, so a result that nothing wants goes to a spare one.
  Value &resultOf(const ir::Op &Op) {
    return Op.Result != 0 ? Registers[Op.Result] : Registers.back();
  }

  const ir::FunctionId Id;
  const ir::Function &Code;
  const unsigned FirstSlot;
  llvm::SmallVector<Value, 8> Registers;
  Value This, Destination;

  ir::SiteId Site; ///< The call that entered it, and when.
  Stamp Entered = 0;
  /// The call in the project's code that accesses here are charged to, in a library function.
  ir::SiteId Charged;
  /// The call by which the project's own code entered vendored code, while that runs.
  ir::SiteId OwnCall;
  bool IsInConstexpr = false; ///< The project's innermost function was declared so.
  bool HasBranched = false;   ///< On something that is not a compile-time constant.

  Jumps Ahead;
  State *Broken = nullptr, *Continued = nullptr;
};

class Thread {
public:
  Thread(Program &World, Machine &Side, Traits Is, Policy Rules, Scenario Case)
      : World(World), Code(World.Code), Side(Side), Is(Is), Rules(Rules), Case(Case) {}

  // Running.
  void start(Task Body) {
    Root = std::move(Body);
    Paused = Root.handle();
  }
  /// Runs until the thread pauses or ends.
  void resume() {
    assert(!hasEnded() && Paused && "only a paused thread can go on");
    std::exchange(Paused, {}).resume();
  }
  bool hasEnded() const { return !Root; }
  Task pause();

  // Frames and slots.
  Frame &frame() const {
    assert(!Frames.empty());
    return *Frames.back();
  }
  Frame &enter(ir::FunctionId Id);
  void leave();
  /// Begins the life of a slot of the innermost frame, and gives its address.
  Address declare(unsigned Index, ir::VariableId Variable, ir::SiteId Site = {});
  /// Drops the contents of that frame's slots from \p Index on.
  void release(unsigned Index) { Now.Locals.truncate(frame().FirstSlot + Index); }
  Address addressOf(unsigned Index) const { return {Space::Local, frame().FirstSlot + Index}; }
  /// Null if \p At is in no live slot.
  Slot *slotAt(Address At) {
    return At.space() == Space::Local && At.object() < Slots.size() ? &Slots[At.object()] : nullptr;
  }

  // Time and cost.
  Stamp mark() { return Clock++; }
  /// Counts a step. False once the budget is spent or no lane is running.
  bool step() {
    if (++Clock > MaxSteps && Now.isLive())
      runOutOfSteps();
    return Now.isLive();
  }
  bool isShortOfSteps() const { return Clock > ScarceSteps; }
  void spend(double Instructions) { Cost += Instructions * Weight; }
  /// Null unless the running code is timed.
  Meter *meter() const { return Muted == 0 ? Timer : nullptr; }

  /// No lane runs some code, because of a condition that rests on \p From.
  void skipCode(const Provenance &From, bool IsConstant) {
    if (IsConstant || From.has(Provenance::Counter | Provenance::Carried))
      LastUnrun = mark();
    if (!IsConstant)
      LastRunTimeSkip = Clock;
  }

  unsigned leader() const { return gpu::firstLane(Now.Active); }
  Address firstOf(const Value &Pointer) const { return Address(Pointer.Bits[leader()]); }
  /// Where what happens at \p Site is reported.
  ir::SiteId charged(ir::SiteId Site) const { return frame().Charged ? frame().Charged : Site; }
  /// If this is the same after some code as before, all lanes that entered it have come through.
  unsigned jumps() const { return frame().Ahead.Count + Exits; }
  JoinRules joinRules(const Provenance &Condition) const {
    return {Condition, World.InitialStatics, Is.PrefersDefaults};
  }

  Value unknown(std::uint64_t Key, Scalar Type, const llvm::Twine &Name = "") const;
  /// The key of what is made at \p Site.
  std::uint64_t keyAt(ir::SiteId Site) const {
    return mix(Site.key(), Is.SeparatesCalls ? Copy : 0);
  }
  /// Other scenarios rest on the roles, so only the first gives evidence for them.
  void suggest(const Provenance &From, Role Use) const {
    if (Case == Scenario::Round && Late == 0)
      World.Unknown.suggest(From, Use);
  }

  Program &World;
  const ir::Module &Code;
  Machine &Side;
  const Traits Is;
  const Policy Rules;
  const Scenario Case;

  State Now;
  std::vector<Slot> Slots;
  std::vector<std::unique_ptr<Frame>> Frames;

  Stamp Clock = 1;
  unsigned ScarceSteps = tuning::ScarceSteps, MaxSteps = tuning::MaxSteps;
  unsigned Muted = 0;       ///< While not 0, code runs only to be looked at, and emits no events.
  unsigned Late = 0;        ///< The loops around the running code that have skipped to their end.
  unsigned RolledDepth = 0; ///< The rolled loops around it.
  unsigned UnsureDepth = 0; ///< The arms around it that run only in case they are taken.
  /// A hash of which those are, and of the function that it started in.
  std::uint64_t Occasion = 0;
  std::uint64_t Copy = 0;       ///< A hash of the calls and unrolled iterations around it.
  std::uint64_t Iterations = 0; ///< A hash of the iterations of all loops around it.
  Trail Position;
  double Weight = 1;         ///< How many executions this one stands for.
  double Cost = 0;           ///< Instructions so far.
  bool IsWeightKnown = true; ///< No loop around it ends on an unknown.
  Meter *Timer = nullptr;

  unsigned Exits = 0;
  LaneMask Exited = 0;
  Stamp LastBarrier = 0;
  Stamp LastPolledTest = 0; ///< When it last branched on what another thread may have signalled.
  /// When an arm with accesses was last skipped on a value that a loop changes, and on a constant.
  Stamp LastSkip = 0, LastConstantSkip = 0;
  Stamp LastUnrun = 0;       ///< When any code was last skipped on either.
  Stamp LastRunTimeSkip = 0; ///< When any was last skipped on what is no constant.
  llvm::SmallSetVector<ir::FunctionId, 4> TakenFunctions; ///< Whose addresses it has taken.
  llvm::SmallDenseSet<std::uint64_t> LateLoops;           ///< Whose last iteration it has run.

private:
  void runOutOfSteps();

  std::coroutine_handle<> Paused;
  Task Root; ///< It refers to the members above, so it is destroyed first.
};

} // namespace cudalint::exec
