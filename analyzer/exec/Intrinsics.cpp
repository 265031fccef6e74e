#include "analyzer/exec/Intrinsics.h"

#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"

#include <bit>

namespace cudalint::exec {

using gpu::Operation;
using ir::Effect;

namespace {

/// The accesses of a `memcpy` or a `memset` to one of its ends.
void requestBytes(Thread &T, const Call &C, const Value &Pointer, Operation Op) {
  const Value &Count = C.Arguments[2];
  const std::uint64_t Bytes = Count.Bits[T.leader()];
  if (!Count.isConstant() || Bytes > tuning::MaxInlineCopyBytes) {
    if (T.Is.HasLanes && T.firstOf(Pointer).space() != Space::Local)
      T.Side.reportGap(ir::GapKind::Access, C.Op.Site,
                       "the accesses of '" + C.Target->Name +
                           "' are not known if its length is great or no constant");
  } else if (Bytes != 0) {
    // The compiler may prove more alignment than the types say, so suppose the best.
    const unsigned Piece = std::min(1U << std::countr_zero(Bytes), gpu::WidestAccess);
    requestPieces(T, Pointer, Bytes,
                  {.Site = C.Op.Site, .Op = Op, .Bytes = Piece, .IsModelled = true});
  }
}

void copyBytes(Thread &T, const Call &C) {
  const Value &To = C.Arguments[0];
  const Value &From = C.Arguments[1];
  const Value &Count = C.Arguments[2];
  requestBytes(T, C, From, Operation::Load);
  requestBytes(T, C, To, Operation::Store);
  if (!Count.From.isKnown())
    return forget(T, To, ToTheEnd);
  const std::uint64_t Bytes = Count.Bits[T.leader()];
  if (const ir::Type &Type = T.Code.Types[C.described(0).Origin];
      Type.Bytes == Bytes && T.Is.HasLanes && T.firstOf(To).space() == Space::Local) {
    forget(T, To, Bytes);
    copyLeaves(T, To, From, Type, C.Op.Site);
  } else {
    copyContents(T, To, From, Bytes);
  }
}

void setBytes(Thread &T, const Call &C) {
  const ir::Type &Whole = T.Code.Types[C.described(0).Origin];
  const Value &Count = C.Arguments[2];
  if (T.firstOf(C.Arguments[0]).space() != Space::Local)
    requestBytes(T, C, C.Arguments[0], Operation::Store);
  if (C.Arguments[1].isConstant() && C.Arguments[1].Bits[0] == 0 && Count.Bits[0] == Whole.Bytes)
    fillWithZeros(T, C.Arguments[0], Whole);
  else
    forget(T, C.Arguments[0], Count.From.isKnown() ? Count.Bits[T.leader()] : ToTheEnd);
}

Value load(Thread &T, const Call &C) {
  const ir::Type &Type = T.Code.Types[C.Shape.Result];
  if (C.Destination) {
    copy(T, *C.Destination, C.Arguments[0], Type, C.Op.Site, C.Op.Site);
    return {};
  }
  const auto IsAtomic = C.intrinsic().detail<bool>();
  T.Side.request(C.Arguments[0],
                 {.Site = C.Op.Site, .Bytes = Type.scalar().Bytes, .IsAtomic = IsAtomic});
  return (IsAtomic ? poll : read)(T, C.Arguments[0], Type.scalar(), C.Op.Site);
}

void store(Thread &T, const Call &C) {
  const ir::Type &Type = T.Code.Types[C.described(0).Pointee];
  if (!Type.IsScalar)
    return copy(T, C.Arguments[0], C.Arguments[1], Type, C.Op.Site, C.Op.Site);
  T.Side.request(C.Arguments[0], {.Site = C.Op.Site,
                                  .Op = Operation::Store,
                                  .Bytes = Type.scalar().Bytes,
                                  .IsAtomic = C.intrinsic().detail<bool>(),
                                  .Stored = &C.Arguments[1]});
  write(T, C.Arguments[0], Type.scalar(), C.Arguments[1]);
}

Value assumeAligned(const Call &C) {
  Value Aligned = C.Arguments[0];
  if (C.Arguments.size() == 2 && !Aligned.isConstant())
    Aligned.Shape =
        Form::opaque(Aligned.Shape.hash(), std::countr_zero(C.Arguments[1].Bits[0] | 256));
  return Aligned;
}

/// Nothing if it is the machine's.
std::optional<Value> callCommon(Thread &T, const Call &C) {
  if (C.Arguments.empty())
    return std::nullopt;
  if (C.intrinsic().isComputed())
    return callMath(T, C);
  switch (C.intrinsic().Does) {
  case Effect::Load:
    return load(T, C);
  case Effect::Store:
    store(T, C);
    return Value();
  case Effect::CopyBytes:
    copyBytes(T, C);
    return C.Arguments[0];
  case Effect::SetBytes:
    setBytes(T, C);
    return C.Arguments[0];
  case Effect::ToShared:
    return toWindow(C.Arguments[0]);
  case Effect::FromShared:
    return fromWindow(C.Arguments[0]);
  case Effect::AssumeAligned:
    return assumeAligned(C);
  case Effect::Launch:
    launchByApi(T, C);
    return resultOf(T, C, {});
  default:
    return std::nullopt;
  }
}

} // namespace

void fillDerived(Thread &T, const Value &To, const ir::Type &Type, llvm::ArrayRef<Value> Inputs,
                 ir::SiteId Site) {
  forget(T, To, Type.Bytes);
  // Without lanes, what is forgotten is as good as derived.
  if (T.Is.HasLanes)
    for (const ir::Leaf &Part : llvm::ArrayRef(Type.Leaves).take_front(tuning::MaxOperandBytes))
      write(T, advance(To, Part.Offset), Part.Type,
            derived(T, Inputs, Part.Type, Site, Part.Offset));
}

Value resultOf(Thread &T, const Call &C, llvm::ArrayRef<Value> Inputs) {
  const ir::Type &Type = T.Code.Types[C.Shape.Result];
  if (C.Destination)
    fillDerived(T, *C.Destination, Type, Inputs, C.Op.Site);
  return Type.IsScalar ? derived(T, Inputs, Type.scalar(), C.Op.Site) : Value();
}

Task callIntrinsic(Thread &T, const Call &C, Value &Result) {
  T.spend(C.intrinsic().Cost);
  auto Common = callCommon(T, C);
  if (Common)
    Result = std::move(*Common);
  Task Rest = Common ? Task() : T.Side.callIntrinsic(C, Result);
  if (Meter *Timer = T.meter())
    Timer->call(C, Result);
  return Rest;
}

} // namespace cudalint::exec
