// The functions that touch memory: hinted loads and stores, atomics, copies and matrix fragments.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

#include <bit>

namespace cudalint::warp {

using namespace clang;
using gpu::Operation;

namespace {

/// A 32-bit shared address is an object's number, counted from 1, above this many bits of offset.
constexpr unsigned WindowBits = 20;
constexpr std::int64_t WindowMiddle = 1 << (WindowBits - 1);

/// Longer copies are loops in the library, which we do not model.
constexpr std::uint64_t MaxInlineCopyBytes = 128;

QualType pointeeOf(const Expr *Pointer) {
  const QualType Type = Pointer->IgnoreParenImpCasts()->getType();
  return Type->isArrayType() ? Type->castAsArrayTypeUnsafe()->getElementType()
                             : Type->getPointeeType();
}

/// One lane for each distinct address.
LaneMask distinctLanes(const Value &Pointer, LaneMask Active) {
  LaneMask Kept = 0;
  for (const unsigned Lane : lanesOf(Active))
    if ((~Pointer.Bits.differsFrom(Pointer.Bits[Lane]) & Kept) == 0)
      Kept |= gpu::laneBit(Lane);
  return Kept;
}

} // namespace

Value Interpreter::toSharedWindow(const Value &Pointer) {
  Value Offset = Pointer;
  Offset.Bits = Pointer.Bits.map([](std::uint64_t Bits) {
    const Address At(Bits);
    return ((At.object() + 1ULL) << WindowBits) + (At.offset() + WindowMiddle) % (2 * WindowMiddle);
  });
  return Offset;
}

Value Interpreter::fromSharedWindow(const Value &Offset) {
  Value Pointer = Offset;
  Pointer.Bits = Offset.Bits.map([](std::uint64_t Bits) {
    if (Address(Bits).space() == Space::Shared)
      return Bits;
    const auto Window = static_cast<std::uint32_t>(Bits);
    return Window >> WindowBits == 0 ? 0
                                     : (Address(Space::Shared, (Window >> WindowBits) - 1) +
                                        (Window % (2 * WindowMiddle) - WindowMiddle))
                                           .bits();
  });
  return Pointer;
}

Value Interpreter::atomic(const Call &C) {
  const Value &Pointer = C.Arguments[0];
  const QualType Target = C.Function->getParamDecl(0)->getType()->getPointeeType();
  const Value &Amount = C.Arguments[1];
  const llvm::StringRef Name = plainName(C.Function);
  // The compiler lets one lane act for a warp that shares an address, and the hardware counts
  // increments of one shared word together.
  const bool IsUniform = Pointer.Bits.isUniformIn(Now.Active);
  const bool IsIncrement =
      Name.starts_with("atomicInc") ||
      (Name.starts_with("atomicAdd") && Amount.isConstant() && Amount.Bits[0] == 1);
  touch(Pointer, std::max<std::uint64_t>(Code.sizeOf(Target), 1), Operation::Atomic, C.Site,
        IsUniform || IsIncrement ? distinctLanes(Pointer, Now.Active) : AllLanes);
  forget(Pointer, Code.sizeOf(Target));

  const auto Type = Code.scalarOf(C.ResultType);
  const bool IsCounter =
      Type && Type->isInteger() && IsUniform && !Pointer.From.has(Origin::Scattered) &&
      (IsIncrement || Name.starts_with("atomicAdd") || gpu::laneCount(Now.Active) == 1);
  if (!IsCounter || isHost())
    return resultOf(C, Value::runtime(laneNumbers(), 0));
  // The lanes take consecutive ranges from the counter.
  Value Result = data(Pointer, *Type, C.Site);
  std::uint64_t Next = Result.Bits[0];
  Result.Bits = Lanes::generate([&](unsigned Lane) {
    const std::uint64_t Taken = IsIncrement ? 1 : Amount.Bits[Lane];
    return normalize(std::exchange(Next, Next + (gpu::hasLane(Now.Active, Lane) ? Taken : 0)),
                     *Type);
  });
  Result.From.add(Origin::Thread | (IsIncrement ? 0 : Amount.From.flags() & Origin::Uncertain));
  return Result;
}

void Interpreter::copyBytes(const Call &C) {
  const Value &Count = C.Arguments[2];
  if (!Count.From.isKnown()) {
    forget(C.Arguments[0], ~0U);
    return;
  }
  const std::uint64_t Bytes = Count.Bits[leader()];
  const QualType Type = pointeeOf(C.Written[0]);
  if (!Type.isNull() && Code.sizeOf(Type) == Bytes && !isHost() &&
      Address(C.Arguments[0].Bits[leader()]).space() == Space::Local) {
    forget(C.Arguments[0], Bytes);
    for (const Leaf &Part : Code.leavesOf(Type)) {
      const auto Offset = static_cast<std::int64_t>(Part.Offset);
      write(advance(C.Arguments[0], Offset), Part.Type,
            read(advance(C.Arguments[1], Offset), Part.Type, C.Site));
    }
  } else {
    copyContents(C.Arguments[0], C.Arguments[1], Bytes);
  }
  if (!Count.isConstant() || Bytes > MaxInlineCopyBytes || Bytes == 0)
    return;
  // The compiler may prove more alignment than the types say, so suppose the best.
  const llvm::SaveAndRestore Model(Inexact, Inexact + 1);
  const unsigned Piece = 1U << std::min(std::countr_zero(Bytes), 4);
  touchObject(C.Arguments[1], Bytes, Piece, Operation::Load, C.Site);
  touchObject(C.Arguments[0], Bytes, Piece, Operation::Store, C.Site);
}

/// The forms that one thread calls have the two pointers first. Those of a group copy in order.
void Interpreter::copyAsync(const Call &C) {
  if (C.Arguments.size() < 3 || !C.Written[0]->getType()->isPointerType())
    return;
  const QualType SizeType = C.Written[2]->getType();
  const bool IsNumber = Code.scalarOf(SizeType).has_value();
  const Value Size = IsNumber ? C.Arguments[2] : read(C.Arguments[2], LongType, C.Site);
  const std::uint64_t Bytes = Size.Bits[leader()];
  if (!Size.From.isKnown() || !std::has_single_bit(Bytes) || Bytes > gpu::WidestAccess)
    return;
  // It may copy fewer bytes, and at a later time.
  const llvm::SaveAndRestore Model(Inexact, Inexact + 1);
  touch(C.Arguments[1], Bytes, Operation::Load, C.Site);
  touch(C.Arguments[0], Bytes, Operation::Store, C.Site);
}

/// Models the 16×16×16 shape, in which 16-bit operands come from shared memory by `ldmatrix` and
/// four lanes share each row of an accumulator.
void Interpreter::moveFragment(const Call &C, bool IsStore) {
  if (C.Arguments.size() < 3)
    return;
  const unsigned Memory = IsStore ? 0 : 1;
  const Expr *Fragment = C.Written[1 - Memory];
  if (!IsStore)
    forget(C.Arguments[0], Code.sizeOf(Fragment->getType()));
  const auto *Shape =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Fragment->getType()->getAsCXXRecordDecl());
  const auto IsSixteen = [](const TemplateArgument &A) {
    return A.getKind() != TemplateArgument::Integral || A.getAsIntegral() == 16;
  };
  if (!Shape || !llvm::all_of(Shape->getTemplateArgs().asArray(), IsSixteen))
    return;
  const auto Element =
      static_cast<std::int64_t>(Code.sizeOf(C.Written[Memory]->getType()->getPointeeType()));
  const auto Corner = [&](auto RowOf, auto ByteOf) {
    const Value Row = Value::runtime(laneNumbers().map(RowOf), Clock++, Origin::Thread);
    const Value Byte = Value::runtime(laneNumbers().map(ByteOf), Clock++, Origin::Thread);
    return advance(
        advance(C.Arguments[Memory], apply(Op::Mul, Row, C.Arguments[2], LongType), Element), Byte,
        1);
  };
  const llvm::SaveAndRestore Model(Inexact, Inexact + 1);
  const bool IsAccumulator = C.Arguments.size() > 3;
  if (IsAccumulator && Element == 4 && C.Arguments[3].Bits[leader()] == 0)
    touch(Corner([](std::uint64_t L) { return L / 4; }, [](std::uint64_t L) { return L % 4 * 8; }),
          8, IsStore ? Operation::Store : Operation::Load, C.Site);
  else if (!IsAccumulator && Element == 2 &&
           Address(C.Arguments[Memory].Bits[leader()]).space() == Space::Shared)
    touch(
        Corner([](std::uint64_t L) { return L % 16; }, [](std::uint64_t L) { return L / 16 * 16; }),
        16, Operation::MatrixLoad, C.Site);
}

Value Interpreter::callMemory(const Callee &Kind, const Call &C) {
  if (C.Arguments.empty())
    return callOpaque(C);
  const Value &First = C.Arguments[0];
  const QualType Pointee = C.Written[0]->getType()->getPointeeType();
  switch (Kind.Kind) {
  case Builtin::Load:
    if (!C.Destination)
      return load({First}, typeOf(C.ResultType), C.Site);
    copy(*C.Destination, First, C.ResultType, C.Site, C.Site);
    return {};
  case Builtin::Store:
    if (const auto Type = Code.scalarOf(Pointee))
      store({First}, *Type, C.Arguments[1], C.Site);
    else
      copy(First, C.Arguments[1], Pointee, C.Site, C.Site);
    return {};
  case Builtin::Atomic:
    return atomic(C);
  case Builtin::CopyBytes:
    copyBytes(C);
    return First;
  case Builtin::SetBytes: {
    const QualType Type = C.Written[0]->IgnoreParenImpCasts()->getType();
    const QualType Whole = Type->isPointerType() ? Type->getPointeeType() : Type;
    if (C.Arguments[1].isConstant() && C.Arguments[1].Bits[0] == 0 &&
        C.Arguments[2].Bits[0] == Code.sizeOf(Whole))
      fillWithZeros(First, Whole);
    else
      forget(First, C.Arguments[2].From.isKnown() ? C.Arguments[2].Bits[leader()] : ~0U);
    return First;
  }
  case Builtin::CopyAsync:
    copyAsync(C);
    return resultOf(C, {});
  case Builtin::LoadFragment:
  case Builtin::StoreFragment:
    moveFragment(C, Kind.Kind == Builtin::StoreFragment);
    return {};
  case Builtin::ToShared:
    return toSharedWindow(First);
  case Builtin::FromShared:
    return fromSharedWindow(First);
  case Builtin::AssumeAligned: {
    Value Aligned = First;
    if (C.Arguments.size() == 2 && !Aligned.isConstant())
      Aligned.Shape =
          Form::opaque(Aligned.Shape.hash(), std::countr_zero(C.Arguments[1].Bits[0] | 256));
    return Aligned;
  }
  default:
    // A generator of cuRAND reads and writes its state, wherever that is.
    for (const auto [Argument, Written] : llvm::zip(C.Arguments, C.Written))
      if (const QualType State = Written->getType()->getPointeeType();
          !State.isNull() && State->isRecordType())
        touchObject(Argument, Code.sizeOf(State), Code.alignOf(State), Operation::Store, C.Site);
    spend(20);
    return isHost() ? callOpaque(C) : resultOf(C, Value::runtime(laneNumbers().zip(Clock, mix), 0));
  }
}

} // namespace cudalint::warp
