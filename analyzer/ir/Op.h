// Operations, and the structured regions that hold them.
#pragma once

#include "analyzer/ir/Ids.h"
#include "analyzer/ir/Type.h"

#include <llvm/ADT/SmallVector.h>

namespace cudalint::ir {

/// Holds one scalar for each lane, from its definition to the end of the statement. 0 is none.
/// Whatever outlives a statement or can change is in a numbered slot of the frame, or in memory.
using Reg = std::uint32_t;

enum class Operator : std::uint8_t {
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Min,
  Max,
  Less,
  Greater,
  LessEqual,
  GreaterEqual,
  Equal,
  NotEqual,
};
constexpr bool isComparison(Operator How) { return How >= Operator::Less; }
constexpr bool isEquality(Operator How) { return How >= Operator::Equal; }

/// Operands are A, B and so on.
enum class Opcode : std::uint8_t {
  // Values.
  Constant,     ///< Number.
  Binary,       ///< A How B, in Type.
  Convert,      ///< A, of the type From. With a Site, it widens an integer to 64 bits.
  Derive,       ///< Some function of the operands.
  Broadcast,    ///< What A is in the lane Number.
  ReadRegister, ///< The Register Index, on the axis Number.
  Spend,        ///< Number instructions that are not otherwise in the IR.
  /// An instruction for `inspect` to list, with the name Module::Reasons[Number]. It gives the
  /// tensor cores as much work as Index operations on 16-bit floats would.
  Mention,
  // Addresses.
  Local,    ///< Number bytes into the slot Index.
  Global,   ///< Of the variable Index.
  Function, ///< Of the function Index.
  Literal,  ///< Of the object at Site. If Number is not 0, it is the string Module::Texts[Number -
            ///< 1].
  This,
  ResultAddress, ///< Where a struct is returned.
  New,           ///< With the flag Heap, from the usual allocator.
  Member,        ///< A, which is aligned to Index bytes, plus Number bytes.
  Element,       ///< A plus B times Number bytes. B has the type From.
  IsSet,         ///< Whether A is not null.
  ComparePointers,
  Distance,   ///< From B to A, in elements of Number bytes.
  ToWindow,   ///< A pointer as a 32-bit address in shared memory.
  FromWindow, ///< The reverse.
  // Memory.
  Declare,     ///< Begins the life of the slot Index, for the variable Number or a temporary.
  Initialized, ///< Stores to the slot Index are no longer part of its declaration.
  Release,     ///< Ends the lives of the slots from Index on.
  Get,         ///< From Number bytes into the slot Index, which holds no array.
  Set,         ///< A, to there.
  Load,        ///< From A.
  Store,       ///< B, to A.
  StoreBits,   ///< B, to the Index bits at A that begin with bit Number.
  Copy,        ///< An object of the type Index to A, from B at the site Number.
  Zero,        ///< An object of the type Index at A.
  Forget,      ///< Number bytes at A. With the flag Modelled, they only may have changed.
  /// A request for Number bytes at A by the first From.Bytes lanes, with the gpu::Operation Index.
  /// It moves no values. With no Number it is a copy of B bytes, and its store has the source as C.
  Access,
  // Tests. One of them ends each region that is a condition, and they stand nowhere else.
  Test,    ///< Whether A holds. How is the comparison that gave it, or Add if none did.
  Compare, ///< A How B, on integers. Index is 1 more than the slot that A was read from, or 0.
  And,     ///< Of two conditions. The second runs only where the first leaves the result open.
  Or,
  Not,
  // Control.
  If,     ///< A condition and two arms. It has a Site if it is a statement.
  Loop,   ///< See LoopRegion. Index is in Function::Loops.
  Switch, ///< On A, into its one region. Index is in Function::Switches.
  Label,  ///< Index, with the flag Case for a label of a switch.
  Goto,   ///< To the label Index.
  Break,
  Continue,
  Return,      ///< With A, if there is a value.
  Exit,        ///< The thread ends as if its kernel returned.
  Trap,        ///< The program ends.
  Call,        ///< Index is in Function::Calls.
  Launch,      ///< As Call. The first arguments are the four of `<<<>>>`.
  Synchronize, ///< With the Ordering Index.
  Coordinate,  ///< The Primitive Index, on the Queue Number.
  Gap, ///< What could not be lowered: the GapKind Index, for the reason Module::Reasons[Number].
};

enum class GapKind : std::uint8_t {
  Syntax,     ///< The function has errors, so any of its statements may be missing.
  Control,    ///< It is not known what runs next.
  Call,       ///< The function that it reaches is not run.
  Expression, ///< Its value and its effects are not known.
  Access,     ///< All is known but the memory that it touches.
};

/// The regions of a loop. Each comparison in the condition is repeated from FirstBound on, so that
/// it can be evaluated alone.
enum LoopRegion : std::uint8_t { Condition, Body, Step, FirstBound };

struct Op;

struct Region {
  std::vector<Op> Ops;
  Reg Result = 0;
  /// Of an arm: the first access that is not reached unless the arm is.
  SiteId Guarded;
};

struct Op {
  enum Flag : std::uint16_t {
    Free = 1, ///< It takes no instruction of its own, or makes no request.
    Volatile = 2,
    Named = 4, ///< The program's name for the target is a name for the value too.
    Heap = 8,
    Case = 16,
    /// The request stands for what the hardware does, and is no evidence of a wrong address.
    Modelled = 32,
    FixedGrid = 64,
    FixedBlock = 128, ///< They are constants in the text of the launch.
    Async = 256,      ///< The access is under way until its thread waits for its copies.
    /// The access is to a member of a packed struct, and goes in pieces of From.Bytes.
    Packed = 512,
    Matrix = 1024,   ///< The lanes only give the rows, and any of them may touch the bytes.
    Uncached = 2048, ///< The copy passes L1 by.
  };

  Opcode Code = Opcode::Constant;
  Scalar Type;
  llvm::SmallVector<Reg, 2> Operands;
  SiteId Site;
  std::uint32_t Index = 0;
  std::uint64_t Number = 0;
  Operator How = Operator::Add;
  Scalar From;
  std::uint16_t Flags = 0;
  Reg Result = 0;
  std::vector<Region> Regions;

  bool has(Flag Wanted) const { return (Flags & Wanted) != 0; }
  bool isTest() const { return Code >= Opcode::Test && Code <= Opcode::Not; }
};

} // namespace cudalint::ir
