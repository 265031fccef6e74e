// The intrinsics that touch device memory: atomics, asynchronous copies, fragments and cuRAND.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/device/Warp.h"

#include <bit>

namespace cudalint::exec {

using gpu::Operation;
using ir::AtomicKind;
using ir::Effect;

namespace {

/// One lane for each distinct address.
LaneMask distinctLanes(const Value &Pointer, LaneMask Active) {
  LaneMask Kept = 0;
  forEachKey(Active, Pointer.Bits, std::identity(),
             [&](unsigned Lane, LaneMask) { Kept |= gpu::laneBit(Lane); });
  return Kept;
}

Value atomic(Warp &W, const Call &C) {
  Thread &T = W.T;
  const Value &Pointer = C.Arguments[0];
  const Value &Amount = C.Arguments[1];
  const auto Bytes = std::max<unsigned>(T.Code.Types[C.described(0).Pointee].Bytes, 1);
  const auto Kind = C.intrinsic().detail<AtomicKind>();
  // The compiler lets one lane act for a warp that shares an address, and the hardware counts
  // increments of one shared word together.
  const bool IsUniform = Pointer.Bits.isUniformIn(T.Now.Active);
  const bool IsIncrement = Kind == AtomicKind::Increment ||
                           (Kind == AtomicKind::Add && Amount.isConstant() && Amount.Bits[0] == 1);
  W.request(Pointer,
            {.Site = C.Op.Site,
             .Op = Operation::Atomic,
             .Bytes = Bytes,
             .Among = IsUniform || IsIncrement ? distinctLanes(Pointer, T.Now.Active) : AllLanes});
  forget(T, Pointer, Bytes);

  const ir::Type &Type = T.Code.Types[C.Shape.Result];
  if (!Type.IsScalar || !Type.scalar().isInteger() || !IsUniform ||
      Pointer.From.has(Provenance::Scattered) ||
      (Kind == AtomicKind::Other && gpu::laneCount(T.Now.Active) != 1))
    return resultOf(T, C, Value::runtime(laneNumbers(), 0));
  // The lanes take consecutive ranges from the counter.
  Value Result = W.readOutside(Pointer, Type.scalar(), C.Op.Site);
  std::uint64_t Next = Result.Bits[0];
  Result.Bits = Lanes::generate([&](unsigned Lane) {
    const std::uint64_t Taken = IsIncrement ? 1 : Amount.Bits[Lane];
    return normalize(std::exchange(Next, Next + (gpu::hasLane(T.Now.Active, Lane) ? Taken : 0)),
                     Type.scalar());
  });
  Result.From.add(Provenance::Thread |
                  (IsIncrement ? 0 : Amount.From.flags() & Provenance::Uncertain));
  return Result;
}

/// The forms that one thread calls have the two pointers first. Those of a group copy in order.
void copyAsync(Warp &W, const Call &C) {
  Thread &T = W.T;
  W.Owner.Shared.forgetAll();
  if (C.Arguments.size() < 3 || C.described(0).IsObject)
    return;
  const Value Size =
      typeOf(T, C, 2).IsScalar ? C.Arguments[2] : read(T, C.Arguments[2], ir::LongType, C.Op.Site);
  const std::uint64_t Bytes = Size.Bits[T.leader()];
  if (!Size.From.isKnown() || !std::has_single_bit(Bytes) || Bytes > gpu::WidestAccess)
    return W.reportGap(ir::GapKind::Access, C.Op.Site,
                       "the accesses of an asynchronous copy of this size are not followed");
  // It may copy fewer bytes, and at a later time.
  for (const auto &[Argument, Kind] : {std::pair(1, Operation::Load), {0, Operation::Store}})
    W.request(
        C.Arguments[Argument],
        {.Site = C.Op.Site, .Op = Kind, .Bytes = static_cast<unsigned>(Bytes), .IsModelled = true});
}

/// Models the 16×16×16 shape, in which 16-bit operands come from shared memory by `ldmatrix` and
/// four lanes share each row of an accumulator.
void moveFragment(Warp &W, const Call &C, bool IsStore) {
  Thread &T = W.T;
  if (C.Arguments.size() < 3)
    return;
  const unsigned Memory = IsStore ? 0 : 1;
  forget(T, C.Arguments[0], IsStore ? ToTheEnd : typeOf(T, C, 0).Bytes);
  const auto Element = static_cast<std::int64_t>(T.Code.Types[C.described(Memory).Pointee].Bytes);
  const auto Move = [&](unsigned LanesPerRow, bool IsRowFirst, unsigned Bytes, Operation Kind) {
    const auto Part = [&](bool IsLow) {
      return Value::runtime(laneNumbers().map([&](std::uint64_t L) {
        return IsLow ? L % LanesPerRow : L / LanesPerRow;
      }),
                            T.mark(), Provenance::Thread);
    };
    const Value Row =
        advance(C.Arguments[Memory],
                apply(Operator::Mul, Part(IsRowFirst), C.Arguments[2], ir::LongType), Element);
    W.request(advance(Row, Part(!IsRowFirst), Bytes),
              {.Site = C.Op.Site, .Op = Kind, .Bytes = Bytes, .IsModelled = true});
  };
  const bool IsSquare = !C.Shape.TileShape.empty() &&
                        llvm::all_of(C.Shape.TileShape, [](unsigned Side) { return Side == 16; });
  const bool IsAccumulator = C.Arguments.size() > 3;
  if (IsSquare && IsAccumulator && Element == 4 && C.Arguments[3].Bits[T.leader()] == 0)
    Move(4, /*IsRowFirst=*/false, 8, IsStore ? Operation::Store : Operation::Load);
  else if (IsSquare && !IsAccumulator && Element == 2 &&
           T.firstOf(C.Arguments[Memory]).space() == Space::Shared)
    Move(16, /*IsRowFirst=*/true, 16, Operation::MatrixLoad);
  else
    W.emit(&Observer::onGap, ir::GapKind::Access, T.charged(C.Op.Site),
           llvm::StringRef("the accesses of a matrix fragment of this kind are not followed"));
}

} // namespace

Value callMemory(Warp &W, const Call &C) {
  Thread &T = W.T;
  if (C.Arguments.empty())
    return W.callOpaque(C);
  switch (C.intrinsic().Does) {
  case Effect::Atomic:
    return atomic(W, C);
  case Effect::CopyAsync:
    copyAsync(W, C);
    return resultOf(T, C, {});
  case Effect::LoadFragment:
  case Effect::StoreFragment:
    moveFragment(W, C, C.intrinsic().Does == Effect::StoreFragment);
    return {};
  default:
    assert(C.intrinsic().Does == Effect::Random && "the rest mean the same on the host");
    // A generator reads and writes its state, wherever that is.
    for (const auto [Index, Argument] : llvm::enumerate(C.Arguments))
      if (const ir::Type &Generator = T.Code.Types[C.described(Index).Pointee]; Generator.IsRecord)
        requestObject(T, Argument, Generator, {C.Op.Site, Operation::Store});
    return resultOf(T, C, Value::runtime(laneNumbers().zip(T.Clock, mix), 0));
  }
}

} // namespace cudalint::exec
