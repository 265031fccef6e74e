// What a library function does when its body is not run: its effect, whom it orders, and its cost.
#pragma once

#include <cstdint>

namespace cudalint::ir {

/// The effects stand in runs, which the predicates of Intrinsic name.
enum class Effect : std::uint8_t {
  None,   ///< No intrinsic: its body is run, if it has one.
  Opaque, ///< Its result and what it is lent are unknown, and it touches nothing else.
  Print,
  // Arithmetic.
  Instruction, ///< Like Opaque, and one instruction of the hardware.
  Identity,
  Min,
  Max,
  Abs,
  Multiply,
  MultiplyHigh,
  Divide,
  MultiplyAdd,
  PopCount,
  LeadingZeros,
  FirstSet,
  BitReverse,
  Reinterpret,
  Real, ///< Detail is a RealFunction.
  Power,
  // Between threads.
  ReadRegister, ///< Detail is a Register.
  Barrier,
  ActiveMask,
  Shuffle,
  ShuffleUp,
  ShuffleDown,
  ShuffleXor,
  Ballot,
  Any,
  All,
  Reduce,
  // Memory.
  Load,
  Store,
  Atomic, ///< Detail is an AtomicKind.
  CopyBytes,
  SetBytes,
  CopyAsync,
  LoadFragment,
  StoreFragment,
  ToShared,
  FromShared,
  AssumeAligned,
  Random,
  // The runtime.
  Launch,   ///< Detail is a LaunchForm.
  Allocate, ///< Through its first argument. Detail is a MemoryKind.
  AllocatePitched,
  AllocateHeap,
  VectorElement,
  PinMemory,
  Transfer,
  TransferPitched,
  CopyToSymbol,
  DeviceProperties,
  RecordEvent,
  AwaitEvent,
  ElapsedTime,
  ReadClock, ///< Detail is a ClockForm.
  Trap,
};

/// Whose accesses before a call come before whose accesses after it.
enum class Ordering : std::uint8_t {
  None,
  Warp,  ///< The lanes that take part.
  Block, ///< All threads of the block, which wait for each other.
  /// Threads that its operands or its object name: a named barrier, an mbarrier, a group.
  Group,
  Fence,  ///< Only a reader that has seen a later write.
  Device, ///< The GPU's work before the host's.
};

enum class Register : std::uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim, Lane, Warp };
enum class RealFunction : std::uint8_t {
  Floor,
  Ceil,
  Trunc,
  Rint,
  Round,
  Sqrt,
  Cbrt,
  Exp,
  Exp2,
  Log,
  Log2,
  Log10,
  Sin,
  Cos,
};
enum class AtomicKind : std::uint8_t { Other, Add, Increment };
enum class LaunchForm : std::uint8_t { Shapes, Configured, ConfiguredVariadic, GraphNode };
enum class ClockForm : std::uint8_t { Result, TimePoint, FirstArgument, SecondArgument };
enum class MemoryKind : std::uint8_t {
  Unknown,
  Heap,     ///< Pageable, from `malloc`, `new` or `std::vector`.
  Variable, ///< Pageable, on the host's stack or among its globals.
  Pinned,   ///< Or managed: both sides can reach it.
  Device,
};

struct Intrinsic {
  Effect Does = Effect::None;
  Ordering Orders = Ordering::None;
  std::uint8_t Cost = 0; ///< In instructions, apart from its accesses and its operators.
  std::uint8_t Detail = 0;
  std::uint8_t Axis = 0;  ///< Of a register.
  bool TakesMask = false; ///< Its first argument names the lanes that take part.

  template <typename Enum> Enum detail() const { return static_cast<Enum>(Detail); }
  Register which() const { return detail<Register>(); }

  bool isArithmetic() const { return Does >= Effect::Instruction && Does <= Effect::Power; }
  /// Arithmetic whose numbers are worked out.
  bool isComputed() const { return isArithmetic() && Does != Effect::Instruction; }
  bool isCollective() const { return Does >= Effect::Barrier && Does <= Effect::Reduce; }
  bool isMemory() const { return Does >= Effect::Load && Does <= Effect::Random; }
};

} // namespace cudalint::ir
