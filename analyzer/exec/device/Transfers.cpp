// The intrinsics that touch device memory: atomics, asynchronous copies, fragments and cuRAND.

#include "analyzer/exec/Arithmetic.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Math.h"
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
  const ir::Type &Type = T.Code.Types[C.Shape.Result];
  const bool IsReal = !Type.IsScalar || !Type.scalar().isInteger();
  // It cannot reorder a sum of floats, nor merge exchanges.
  const bool IsMerged = !IsReal && Kind != AtomicKind::Exchange &&
                        (!Pointer.From.has(Provenance::Thread | Provenance::Scattered) ||
                         (IsIncrement && T.firstOf(Pointer).space() == Space::Shared));
  W.request(Pointer,
            {.Site = C.Op.Site,
             .Op = Operation::Atomic,
             .Bytes = Bytes,
             .Among = IsUniform || IsIncrement ? distinctLanes(Pointer, T.Now.Active) : AllLanes,
             .Stored = &Amount,
             .Serialized = IsMerged ? distinctLanes(Pointer, T.Now.Active) : T.Now.Active,
             .IsReal = IsReal});
  if (Kind == AtomicKind::Exchange)
    forget(T, Pointer, Bytes);
  else
    W.update(Pointer, Bytes, C.Op.Site);

  if (IsReal || !IsUniform || Pointer.From.has(Provenance::Scattered) ||
      (!IsIncrement && Kind != AtomicKind::Add && gpu::laneCount(T.Now.Active) != 1))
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

/// A block's threads share a copy out as they like, so each is taken to copy one piece in order.
void copyTogether(Warp &W, const Call &C, const Value &To, std::optional<std::uint64_t> Bytes,
                  const AsyncAccess &Async) {
  constexpr std::uint64_t Piece = gpu::BankBytes;
  const bool IsBlock = C.described(0).Class == ir::LibraryClass::ThreadBlock;
  const Value Rank = Value::runtime(
      laneNumbers().map([&](std::uint64_t Lane) { return W.Index * WarpSize + Lane; }), 0);
  const LaneMask Copying = lanesWhere(W.T.Now.Active, [&](unsigned Lane) {
    return (Rank.Bits[Lane] + 1) * Piece <= Bytes.value_or(Piece);
  });
  if (!IsBlock)
    W.reportGap(ir::GapKind::Access, C.Op.Site,
                "the accesses of an asynchronous copy by this group are not followed");
  else if (Copying != 0)
    W.span({Operation::Store, C.Op.Site, advance(To, Rank, Piece), Piece, Copying, Async});
}

/// The arguments are [a group], the two pointers, the size, and [a pipeline or a barrier].
void copyAsync(Warp &W, const Call &C) {
  Thread &T = W.T;
  Order &Ordered = W.Owner.Ordered;
  const unsigned First = C.described(0).IsObject ? 1 : 0;
  if (C.Arguments.size() < First + 3 || T.Muted != 0)
    return;
  const Value &To = C.Arguments[First];
  const Value &Given = C.Arguments[First + 2];
  const Value Size =
      typeOf(T, C, First + 2).IsScalar ? Given : read(T, Given, ir::LongType, C.Op.Site);
  const std::uint64_t Bytes = Size.Bits[T.leader()];
  const auto Form = C.intrinsic().detail<ir::CopyForm>();
  // With five arguments, cooperative groups count in elements.
  const bool IsKnown =
      Size.From.isKnown() && (Form != ir::CopyForm::Committed || C.Arguments.size() == 4);
  const AsyncAccess Async{Ordered.start(W.Index, T.Now.Active, ir::Queue::Copies),
                          ir::Queue::Copies};
  if (First != 0) {
    copyTogether(W, C, To, IsKnown ? std::optional(Bytes) : std::nullopt, Async);
  } else if (IsKnown && std::has_single_bit(Bytes) && Bytes <= gpu::WidestAccess) {
    // It may read fewer bytes.
    for (const auto &[Argument, Kind] : {std::pair(1, Operation::Load), {0, Operation::Store}})
      W.request(C.Arguments[Argument], {.Site = C.Op.Site,
                                        .Op = Kind,
                                        .Bytes = static_cast<unsigned>(Bytes),
                                        .IsModelled = true,
                                        .IsAsync = true,
                                        .Source = Argument == 0 ? &C.Arguments[1] : nullptr,
                                        .IsUncached = Bytes == gpu::WidestAccess});
    forget(T, To, Bytes);
  } else {
    W.span({Operation::Store, C.Op.Site, To, IsKnown ? Bytes : 1, T.Now.Active, Async});
  }
  if (Form == ir::CopyForm::Committed)
    Ordered.commit(W.Index, T.Now.Active, ir::Queue::Copies);
  else if (C.described(C.Arguments.size() - 1).Class == ir::LibraryClass::Barrier)
    trackCopies(W, C.Arguments.back(), C.Op.Site);
}

/// Each lane stands for one row.
void touchFragment(Warp &W, const Call &C, bool IsStore) {
  Thread &T = W.T;
  const unsigned Memory = IsStore ? 0 : 1;
  const std::uint64_t Element = T.Code.Types[C.described(Memory).Pointee].Bytes;
  const auto [Rows, Length] =
      storedShape(C.Shape, C.Arguments.size() > 3 ? std::optional(C.Arguments[3].Bits[T.leader()])
                                                  : std::nullopt);
  // The lanes wait for each other before they touch it.
  W.Owner.Ordered.synchronize(W.Index, T.Now.Active);
  if (Rows != 0 && Element != 0)
    W.span({.Op = IsStore ? Operation::Store : Operation::Load,
            .Site = C.Op.Site,
            .Pointer =
                advance(C.Arguments[Memory],
                        apply(Operator::Mul, Value::runtime(laneNumbers(), 0, Provenance::Thread),
                              C.Arguments[2], ir::LongType),
                        static_cast<std::int64_t>(Element)),
            .Bytes = Length * Element,
            .Lanes = gpu::firstLanes(Rows),
            .IsCollective = true});
  W.Owner.Ordered.exchange(W.Index, T.Now.Active);
}

/// The first of the like instructions that move a fragment, as nvcc 13 issues them for sm_90.
struct FragmentPattern {
  unsigned Bytes;
  /// Eight rows get four lanes each if this is 0. Otherwise four rows, so many apart, get eight.
  unsigned RowStep = 0;
  bool IsMatrix = false; ///< By `ldmatrix`, with a lane for each row.
};

FragmentPattern patternOf(const Call &C, unsigned Element, bool IsShared, bool IsAccumulator,
                          bool IsByRow) {
  constexpr unsigned Half = 2, Word = gpu::BankBytes;
  if (IsAccumulator) {
    // The widest shape is the tallest one transposed.
    const bool IsPaired = Element == Half || IsByRow != (C.Shape.TileShape[1] == WarpSize);
    return IsPaired ? FragmentPattern{2 * Element} : FragmentPattern{Element, 2};
  }
  if (Element != Half && !C.Shape.IsStoredAlongK)
    return {Element, Element == 1 ? Word : 1};
  if (Element <= Half && IsShared)
    return {gpu::WidestAccess, 0, /*IsMatrix=*/true};
  return {std::max(Element, Word)};
}

void moveFragment(Warp &W, const Call &C, bool IsStore) {
  Thread &T = W.T;
  if (C.Arguments.size() < 3)
    return;
  const Value &Memory = C.Arguments[IsStore ? 0 : 1];
  if (T.Muted == 0)
    touchFragment(W, C, IsStore);
  forget(T, C.Arguments[0], IsStore ? ToTheEnd : typeOf(T, C, 0).Bytes);
  const auto Element =
      static_cast<unsigned>(T.Code.Types[C.described(IsStore ? 0 : 1).Pointee].Bytes);
  const bool IsAccumulator = C.Arguments.size() > 3;
  if (Element == 0 || C.Shape.TileShape.size() != 3 || (!IsAccumulator && C.Shape.Stored[0] == 0))
    return W.emit(&Observer::onGap, ir::GapKind::Access, T.charged(C.Op.Site),
                  llvm::StringRef("the cost of a matrix fragment of this kind is not known"));
  const FragmentPattern Way =
      patternOf(C, Element, T.firstOf(Memory).space() == Space::Shared, IsAccumulator,
                IsAccumulator && C.Arguments[3].Bits[T.leader()] == 0);
  const auto ByLane = [&](auto Part) {
    return Value::runtime(laneNumbers().map(Part), T.mark(), Provenance::Thread);
  };
  const Value Row = ByLane([&](std::uint64_t Lane) {
    return Way.IsMatrix       ? Lane % C.Shape.Stored[0]
           : Way.RowStep != 0 ? Lane % 4 * Way.RowStep
                              : Lane / 4;
  });
  const Value Column = ByLane([&](std::uint64_t Lane) {
    return Way.IsMatrix ? Lane / C.Shape.Stored[0] : Way.RowStep != 0 ? Lane / 4 : Lane % 4;
  });
  const unsigned Pieces = C.Shape.Stored[0] * C.Shape.Stored[1] * Element / Way.Bytes;
  W.request(
      advance(advance(Memory, apply(Operator::Mul, Row, C.Arguments[2], ir::LongType), Element),
              Column, Way.Bytes),
      {.Site = C.Op.Site,
       .Op = IsStore        ? Operation::Store
             : Way.IsMatrix ? Operation::MatrixLoad
                            : Operation::Load,
       .Bytes = Way.Bytes,
       .IsModelled = true,
       .Among = Way.IsMatrix ? gpu::firstLanes(Pieces) : AllLanes,
       .IsForCost = true});
}

} // namespace

Value callMemory(Warp &W, const Call &C) {
  Thread &T = W.T;
  if (C.Arguments.empty())
    return W.callOpaque(C);
  switch (C.intrinsic().Does) {
  case Effect::Atomic: {
    Value Old = atomic(W, C);
    Old.From.add(Provenance::Polled);
    return Old;
  }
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
