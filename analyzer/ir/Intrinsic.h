// What a library function does when its body is not run: its effect, whom it orders, and its cost.
#pragma once

#include <cstdint>

namespace cudalint::ir {

/// The effects stand in runs, which the predicates of Intrinsic name.
enum class Effect : std::uint8_t {
  None,   ///< No intrinsic: its body is run, if it has one.
  Opaque, ///< Its result and what it is lent are unknown, and it touches nothing else.
  Print,
  MultiplyMatrices, ///< Like Opaque.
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
  Match,
  Reduce,
  // Memory.
  Coordinate, ///< Detail is a Primitive.
  Load,       ///< Detail is whether it is atomic.
  Store,      ///< The same.
  Atomic,     ///< Detail is an AtomicKind.
  CopyBytes,
  SetBytes,
  CopyAsync, ///< Detail is a CopyForm.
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
  VectorElement, ///< Detail is a Method.
  PinMemory,
  Transfer,
  TransferPitched,
  CopyToSymbol,
  Fill, ///< `cudaMemset`. Detail is whether it takes a stream.
  CreateStream,
  Capture, ///< Detail is whether it begins.
  JoinStreams,
  SetAttribute,
  DeviceProperties,
  DeviceAttribute,
  RecordEvent,
  AwaitEvent,
  ElapsedTime,
  ReadClock, ///< Detail is a ClockForm.
  Trap,
  // What the host follows only if the program's arguments are given.
  ReadText,  ///< Detail is a TextFunction.
  UseString, ///< Detail is a Method. So it is for the next two.
  UseStream,
  UseVector,
  AskDevice, ///< Detail is a DeviceQuery.
};

/// Whose accesses before a call come before whose accesses after it.
enum class Ordering : std::uint8_t {
  None,
  /// The lanes that take part exchange registers. That orders no write, but what they have read is
  /// read.
  Exchange,
  Warp,   ///< The lanes that take part.
  Block,  ///< All threads of the block, which wait for each other.
  Blocks, ///< The same, with the other blocks of a cluster or of the grid.
  Group,  ///< Some threads, and it is not followed which.
  Fence,  ///< Only a reader that has seen a later write.
  Device, ///< The GPU's work before the host's.
};

/// A step of a barrier that has a number or an address, or of an asynchronous operation. Each names
/// its operands, and those in brackets may be missing.
enum class Primitive : std::uint8_t {
  NamedSync,   ///< The barrier's number, [threads].
  NamedArrive, ///< The same.
  // The first operand of these is the address of an mbarrier.
  Initialize,    ///< Arrivals.
  Arrive,        ///< [Arrivals], [bytes to expect].
  ArriveAndDrop, ///< The same.
  ArriveAndWait,
  Expect,   ///< Bytes.
  Complete, ///< Bytes.
  /// The phase also waits for the thread's copies so far, which count as an arrival in the second.
  TrackCopies,
  ArriveAfterCopies,
  Wait,       ///< For the phase of the thread's last arrival.
  WaitParity, ///< Parity.
  TryWait,    ///< Like these two, but gives whether the phase is over.
  TryParity,
  BulkLoad, ///< Destination, [bytes].
  // These work on a Queue.
  BulkStore,  ///< Source, [bytes].
  ReadMatrix, ///< A descriptor, and whether each warp of the group has rows of its own.
  Commit,
  WaitGroups, ///< [How many may stay under way].
  WaitOldest,
  WaitAll,
};

/// The asynchronous operations of a thread that are committed in groups and waited for together.
enum class Queue : std::uint8_t { Copies, BulkStores, Matrices };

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
enum class AtomicKind : std::uint8_t { Other, Add, Increment, Exchange };
/// `__pipeline_memcpy_async`, those of libcu++, and that of cooperative groups, which commits.
enum class CopyForm : std::uint8_t { Primitive, Library, Committed };
enum class LaunchForm : std::uint8_t { Shapes, Configured, ConfiguredVariadic, GraphNode };
enum class TextFunction : std::uint8_t {
  ToNumber, ///< `atoi`, `strtod`, `std::stoi` and their kin.
  Length,
  Compare,
  CompareFolded,
  FindFirst,
  FindLast,
  FindText,
  Duplicate,
  Scan,
  Options,
  Environment,
};
/// Of a standard string, stream, vector or iterator.
enum class Method : std::uint8_t {
  Construct,
  Assign,
  Append,
  Resize,
  Size,
  Empty,
  Data,
  At,
  Back,
  Begin,
  End,
  Advance,
  Dereference,
  Equal,
  NotEqual,
  Compare,
  Find,
  FindLast,
  Substring,
  Extract,
  IsGood,
  HasFailed,
};
enum class DeviceQuery : std::uint8_t { Count, Current, ResidentBlocks, BestBlock };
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
  /// What a Primitive takes from the template's arguments, in place of an operand.
  std::uint8_t Count = 0;

  template <typename Enum> Enum detail() const { return static_cast<Enum>(Detail); }
  Register which() const { return detail<Register>(); }

  bool isArithmetic() const { return Does >= Effect::Instruction && Does <= Effect::Power; }
  /// Arithmetic whose numbers are worked out.
  bool isComputed() const { return isArithmetic() && Does != Effect::Instruction; }
  bool isCollective() const { return Does >= Effect::Barrier && Does <= Effect::Reduce; }
  /// Whether it is an ordinary function unless the program's arguments are given.
  bool needsArguments() const { return Does >= Effect::ReadText; }
  bool isMemory() const { return Does >= Effect::Coordinate && Does <= Effect::Random; }
};

} // namespace cudalint::ir
