// What differs between running on the host and on the device. The rest of exec/ is the language.
#pragma once

#include "analyzer/exec/Launch.h"
#include "analyzer/exec/Policy.h"
#include "analyzer/exec/Program.h"
#include "analyzer/exec/Task.h"
#include "analyzer/gpu/Access.h"

namespace cudalint::exec {

struct Traits {
  /// Where the pointers lead that come from outside, and where static local variables live.
  Space Outside;
  /// Whether forms follow what the compiler knows. If not, a constant is any known number.
  bool IsOptimized;
  /// Whether memory that nothing wrote may differ from lane to lane.
  bool HasLanes;
  /// Whether each chain of calls has unknowns of its own, as each allocation needs.
  bool SeparatesCalls;
  bool PrefersDefaults; ///< See JoinRules.
  bool VariesFlags;     ///< Whether one scenario takes unknown flags the other way.
};

/// The request behind a load or a store.
struct Request {
  ir::SiteId Site;
  gpu::Operation Op = gpu::Operation::Load;
  unsigned Bytes = 0;
  bool IsVolatile = false;
  bool IsModelled = false; ///< See ir::Op::Modelled.
  LaneMask Among = AllLanes;
  bool IsAsync = false; ///< See ir::Op.
  /// Any lane of the warp may be the one that touches the bytes, as with a matrix.
  bool IsCollective = false;
  bool IsAtomic = false;         ///< A load or a store of an atomic object.
  bool IsForCost = false;        ///< The bytes that it touches are told apart from it.
  const Value *Stored = nullptr; ///< If it is a scalar.
  const Value *Source = nullptr; ///< Of an asynchronous copy to shared memory.
  bool IsUncached = false;       ///< See ir::Op.
  /// Of an atomic: the lanes that the hardware serves one by one, and whether it works on floats.
  LaneMask Serialized = 0;
  bool IsReal = false;
};

/// A call whose operands have been evaluated. A struct is given by its address.
struct Call {
  const ir::Op &Op;
  const ir::Call &Shape;
  ir::FunctionId Callee;
  const ir::Function *Target;
  const Value *Destination = nullptr;
  const Value *This = nullptr;
  llvm::SmallVector<Value, 6> Arguments;

  const ir::Argument &described(unsigned Index) const {
    return Shape.Arguments[Index + (This ? 1 : 0)];
  }
  const ir::Intrinsic &intrinsic() const { return Target->Builtin; }
};

/// The lanes that ran one arm of a branch, and the instructions that it took.
struct Arm {
  LaneMask Lanes;
  double Cost;
};

/// An `if` or a `switch` on something that is no compile-time constant.
struct BranchEvent {
  const ir::Op &Op;
  const Provenance &From;
  llvm::ArrayRef<Arm> Arms;
  double TestCost = 0; ///< Over all the executions that this one stands for.
};

/// An arm with accesses, whether or not a lane takes it.
struct ArmEvent {
  ir::SiteId Guarded;
  bool IsTaken;
  bool IsConstant;
  const Provenance &From;
};

/// Iterations of a loop that began at Start are left out.
struct CutEvent {
  ir::SiteId Site;
  const ir::Loop &Loop;
  const TripCount &Count;
  Stamp Start;
  bool IsUnrolled;
  bool Synchronizes;
  bool HasUnrunCode; ///< See LoopEnd.
  bool HasRunLast;   ///< The loop's last iteration has just been run.
  double Stretch;    ///< The iterations that the loop has, for each that was run.
};

/// A loop has ended.
struct LoopEvent {
  ir::SiteId Site;
  const Provenance &From; ///< Of its tests.
  LaneMask Entered;
  const std::array<unsigned, WarpSize> &Trips;
  double IterationCost;
  bool IsRolled;
  bool IsThin;    ///< See PathCondition.
  bool IsCounted; ///< Nothing but its counter ends it.
  Stamp Start;
  bool IsOpen; ///< It was cut short, and nothing tells how long it would have gone on.
};

/// One side of a condition under which \p Tested is compared with the constant \p Number.
struct Refinement {
  State &Side;
  Operator Holds; ///< Equal, or LessEqual.
  const Value &Tested;
  std::uint64_t Number;
  std::optional<unsigned> Slot; ///< Where Tested was read from.
  bool IsStrict = false;        ///< It is even less than Number.
};

struct Coordination {
  ir::Primitive Does;
  ir::SiteId Site;
  llvm::SmallVector<Value, 3> Operands;
  ir::Queue On = ir::Queue::Copies;
};

class Machine {
public:
  virtual ~Machine() = default;

  // Memory whose contents are not in the thread's state.
  virtual Value readOutside(const Value &Pointer, Scalar Type, ir::SiteId Site) = 0;
  /// Without \p New, the bytes get an unknown value.
  virtual void writeOutside(const Value & /*Pointer*/, std::uint64_t /*Bytes*/,
                            const Value * /*New*/) {}
  /// What is read from a variable that can change, where the state holds \p Held.
  virtual Value readVariable(Value Held, Address At, Scalar Type) = 0;
  virtual void request(const Value &Pointer, const Request &Made) = 0;

  // Values.
  virtual void computed(Operator How, const Value &A, const Value &B, Scalar Type,
                        Value &Result) = 0;
  /// An instruction of the tensor cores, of a copy engine or of an mbarrier, which makes no
  /// request.
  virtual void mentioned(ir::SiteId /*Site*/, llvm::StringRef /*Name*/) {}
  virtual void usedDouble(ir::SiteId /*Site*/) {}
  virtual void widened(const Value & /*Narrow*/, const ir::Op & /*User*/) {}
  virtual void assigned(const Value & /*New*/, llvm::StringRef /*Name*/) {}
  virtual void refine(const Refinement &Known) = 0;
  virtual Value readRegister(ir::Register Which, unsigned Axis) = 0;
  virtual Value allocate(const ir::Op &New) = 0;

  // Control.
  /// Around code that runs under a condition of its own.
  virtual void enterRegion() {}
  virtual void leaveRegion() {}
  virtual void branched(const BranchEvent & /*Event*/) {}
  virtual void passedArm(const ArmEvent & /*Event*/) {}
  virtual void cutLoop(const CutEvent &Event) = 0;
  virtual void endedLoop(const LoopEvent & /*Event*/) {}
  /// The choice of the first thread that asked with this \p Key, of those that wait for each other.
  virtual unsigned agree(std::uint64_t /*Key*/, unsigned Choice) { return Choice; }
  virtual void leftKernel() {}
  virtual Task synchronize(ir::Ordering /*Whom*/, ir::SiteId /*Site*/) { return {}; }
  virtual Task coordinate(const Coordination & /*Step*/, Value & /*Result*/) { return {}; }
  /// Whether all lanes should take a jump, or stay in a loop, that hangs on data which they share.
  virtual bool takesJump() { return false; }
  /// The program ends, or its function returns, for the stand-ins of the unknowns in \p From.
  virtual void rejected(const Provenance & /*From*/) {}
  virtual void reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) = 0;

  // Calls.
  /// Whether to run the body of the callee, and how often it may be on the stack.
  virtual bool follows(const Call & /*C*/) { return true; }
  virtual unsigned recursionLimit() const = 0;
  /// For the intrinsics that are neither arithmetic nor plain moves of memory.
  virtual Task callIntrinsic(const Call &C, Value &Result) = 0;
  virtual Value callOpaque(const Call &C) = 0;
  /// A function that is not inlined is given \p Pointer.
  virtual void lent(const Value & /*Pointer*/, ir::SiteId /*Site*/) {}
  virtual void launched(Launch Started, const ir::Op &By) = 0;
};

} // namespace cudalint::exec
