// The values that lanes exchange: shuffles, votes and reductions.

#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Math.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/device/Warp.h"

namespace cudalint::exec {

using ir::Effect;

namespace {

Value shuffle(Warp &W, const Call &C) {
  Thread &T = W.T;
  const unsigned First = C.intrinsic().TakesMask ? 1 : 0;
  const ir::Type &Type = T.Code.Types[C.Shape.Result];
  if (!Type.IsScalar || C.Arguments.size() < First + 2)
    return W.callOpaque(C);
  const Value &Sent = C.Arguments[First];
  const Value &Operand = C.Arguments[First + 1];
  const Lanes Width =
      C.Arguments.size() > First + 2 ? C.Arguments[First + 2].Bits : Lanes(WarpSize);
  const Lanes Source = Lanes::generate([&](unsigned Lane) {
    return sourceLane(C.intrinsic().Does, Lane, Operand.Bits[Lane], Width[Lane]);
  });
  if (Operand.From.isCertain() && C.Arguments.back().From.isCertain())
    W.emit(&Observer::onShuffle, C, Source);

  const std::uint64_t Hash = mix(C.Op.Site.key(), T.Clock);
  Value Result =
      Value::runtime(Source.map([&](std::uint64_t Lane) { return Sent.Bits[Lane]; }), Hash);
  Result.From = Sent.From;
  Result.From.add(Operand.From.flags() & Provenance::Uncertain);
  Result.Undefined = lanesWhere(Sent.Undefined != 0 ? AllLanes : 0, [&](unsigned Lane) {
    return gpu::hasLane(Sent.Undefined & T.Now.Active, Source[Lane]);
  });
  Result.Unsure = (Sent.Unsure | Operand.Unsure) != 0 ? AllLanes : 0;
  if (!Source.isUniformIn(T.Now.Active) || Operand.From.has(Provenance::Thread) ||
      !Result.From.has(Provenance::Scattered) || Type.scalar() == ir::PointerType)
    return Result;
  // Data that the whole warp has come to agree on is like any other unknown that it shares.
  Result = T.unknown(C.Op.Site.key(), Type.scalar());
  Result.From.add(Provenance::Data | (Sent.From.flags() & Provenance::Polled));
  Result.Shape = Form::opaque(Hash);
  return Result;
}

Value vote(Warp &W, const Call &C) {
  const State &Now = W.T.Now;
  const Effect Kind = C.intrinsic().Does;
  if (C.Arguments.empty())
    return W.callOpaque(C);
  const Value &Predicate = C.Arguments.back();
  const Lanes Members = C.Arguments.size() > 1 ? C.Arguments.front().Bits : Lanes(AllLanes);
  const LaneMask Ayes = Predicate.Bits.nonZero() & Now.Active;
  const auto Outcome = [&](std::uint64_t Mask) -> std::uint64_t {
    if (Kind == Effect::Ballot)
      return Ayes & Mask;
    return (Kind == Effect::Any ? (Ayes & Mask) != 0 : (Now.Active & ~Ayes & Mask) == 0) ? 1 : 0;
  };
  Value Result = Value::runtime(Members.map(Outcome), mix(C.Op.Site.key(), W.T.Clock));
  if (!Predicate.From.isKnown() || Now.Path.Mask.has(Provenance::Scattered)) {
    Result.From.add(Provenance::Assumed | Provenance::Data);
    Result.Unsure = AllLanes;
  }
  // Who takes part may rest on an unknown too.
  Result.From.add(Predicate.From.flags() & Provenance::Polled);
  Result.From.add(Now.Path.Parted.isCertain() && Predicate.From.isCertain() ? 0
                                                                            : Provenance::Inexact);
  return Result;
}

} // namespace

Value callCollective(Warp &W, const Call &C) {
  Thread &T = W.T;
  switch (C.intrinsic().Does) {
  case Effect::ActiveMask:
    return Value::runtime(T.Now.Active, mix(C.Op.Site.key(), T.Clock),
                          T.Now.Path.Mask.flags() & Provenance::Assumed);
  case Effect::Ballot:
  case Effect::Any:
  case Effect::All:
    return vote(W, C);
  case Effect::Match:
    return W.callOpaque(C);
  case Effect::Reduce:
    // That of a group takes its operand by reference.
    if (C.Arguments.size() > 1 && C.described(1).IsObject && typeOf(T, C, 1).IsScalar)
      W.request(C.Arguments[1],
                {C.described(1).Site, gpu::Operation::Load, typeOf(T, C, 1).scalar().Bytes});
    [[fallthrough]];
  case Effect::Barrier:
    return resultOf(T, C, {});
  default:
    return shuffle(W, C);
  }
}

} // namespace cudalint::exec
