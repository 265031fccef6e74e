// Thread indices, barriers, shuffles and votes.

#include "analyzer/warp/Interpreter.h"

#include <bit>

namespace cudalint::warp {

using namespace clang;

namespace {

/// The wait at a barrier, in instructions that could have issued meanwhile.
constexpr double BarrierCost = 8;

unsigned sourceLane(Builtin Kind, unsigned Lane, std::uint64_t Operand, std::uint64_t Given) {
  const unsigned Width = std::has_single_bit(Given) && Given < WarpSize ? Given : WarpSize;
  const unsigned First = Lane & ~(Width - 1);
  const unsigned Delta = Operand % WarpSize;
  switch (Kind) {
  case Builtin::Shuffle:
    return First + Delta % Width;
  case Builtin::ShuffleUp:
    return Lane >= First + Delta ? Lane - Delta : Lane;
  case Builtin::ShuffleDown:
    return Lane + Delta < First + Width ? Lane + Delta : Lane;
  default:
    return (Lane ^ Delta) < First + Width ? Lane ^ Delta : Lane;
  }
}

/// The group of a `sync` of cooperative groups, or nothing.
llvm::StringRef groupOf(const FunctionDecl *Function) {
  if (plainName(Function) != "sync")
    return "";
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
    return plainName(Method->getParent());
  return Function->param_empty() ? ""
                                 : plainName(Function->getParamDecl(0)
                                                 ->getType()
                                                 .getNonReferenceType()
                                                 ->getAsCXXRecordDecl());
}

bool isBlockBarrier(const FunctionDecl *Function) {
  return plainName(Function).starts_with("__syncthreads") || groupOf(Function) == "thread_block";
}

bool isWarpBarrier(const FunctionDecl *Function) {
  return plainName(Function) == "__syncwarp" || groupOf(Function) == "coalesced_group";
}

} // namespace

Value Interpreter::specialRegister(Register Which, unsigned Axis) {
  const std::uint64_t Hash = mix(static_cast<unsigned>(Which), Axis);
  if (!Running)
    return unknown(Hash, UnsignedType);
  switch (Which) {
  case Register::ThreadIdx:
    return Value::runtime(ThreadIndex[Axis], Hash, Origin::Thread);
  case Register::Lane:
    return Value::runtime(laneNumbers(), Hash, Origin::Thread);
  case Register::BlockIdx:
    return Value::runtime(BlockIndex[Axis], Hash, Origin::Block);
  case Register::BlockDim:
    // Sure even if assumed: the warp was cut from this shape, and other trials try other shapes.
    return Value::runtime(Running->Block.Size[Axis], Hash,
                          Running->Block.From[Axis].flags() & (Origin::Assumed | Origin::Shaky));
  case Register::GridDim:
    break;
  }
  Value Size = Value::runtime(Running->Grid.Size[Axis], Hash);
  Size.From = Running->Grid.From[Axis];
  Size.From.remove(~(Origin::Assumed | Origin::Shaky));
  Size.Unsure = Size.From.isKnown() ? 0 : AllLanes;
  return Size;
}

/// Data that the whole warp has come to agree on is like any other unknown that it shares.
Value Interpreter::acrossWarp(Value Result, Scalar Type, const Expr *Site) {
  if (!Result.From.has(Origin::Scattered) || Type == PointerType)
    return Result;
  Result = unknown(keyOf(Site), Type);
  Result.From.add(Origin::Data);
  Result.Shape = Form::opaque(mix(keyOf(Site), Clock));
  return Result;
}

Value Interpreter::shuffle(Builtin Kind, const Call &C) {
  const unsigned First = plainName(C.Function).ends_with("_sync") ? 1 : 0;
  const auto Type = Code.scalarOf(C.ResultType);
  if (!Type || C.Arguments.size() < First + 2)
    return callOpaque(C);
  const Value &Sent = C.Arguments[First];
  const Value &Operand = C.Arguments[First + 1];
  const Lanes Width =
      C.Arguments.size() > First + 2 ? C.Arguments[First + 2].Bits : Lanes(WarpSize);
  const Lanes Source = Lanes::generate(
      [&](unsigned Lane) { return sourceLane(Kind, Lane, Operand.Bits[Lane], Width[Lane]); });

  if (Operand.From.isCertain() && C.Arguments.back().From.isCertain())
    checkSources(Kind, Source, C.Site);
  Value Result = Value::runtime(Source.map([&](std::uint64_t Lane) { return Sent.Bits[Lane]; }),
                                mix(keyOf(C.Site), Clock));
  Result.From = Sent.From;
  Result.From.add(Operand.From.flags() & Origin::Uncertain);
  Result.Unsure = (Sent.Unsure | Operand.Unsure) != 0 ? AllLanes : 0;
  return Source.isUniformIn(Now.Active) && !Operand.From.has(Origin::Thread)
             ? acrossWarp(Result, *Type, C.Site)
             : Result;
}

Value Interpreter::vote(Builtin Kind, const Call &C) {
  if (C.Arguments.empty())
    return callOpaque(C);
  const Value &Predicate = C.Arguments.back();
  const Lanes Members = C.Arguments.size() > 1 ? C.Arguments.front().Bits : Lanes(AllLanes);
  const LaneMask Ayes = Predicate.Bits.nonZero() & Now.Active;
  Value Result = Value::runtime(Members.map([&](std::uint64_t Mask) -> std::uint64_t {
    if (Kind == Builtin::Ballot)
      return Ayes & Mask;
    return (Kind == Builtin::Any ? (Ayes & Mask) != 0 : (Now.Active & ~Ayes & Mask) == 0) ? 1 : 0;
  }),
                                mix(keyOf(C.Site), Clock));
  if (!Predicate.From.isKnown() || Now.Way.Mask.has(Origin::Scattered)) {
    Result.From.add(Origin::Assumed | Origin::Data);
    Result.Unsure = AllLanes;
  }
  // Who takes part may rest on an unknown too.
  Result.From.add(Now.Way.Parted.isCertain() && Predicate.From.isCertain() ? 0 : Origin::Shaky);
  return Result;
}

Value Interpreter::callWarp(const Callee &Kind, const Call &C) {
  spend(1);
  if (Kind.Kind >= Builtin::Barrier && Kind.Kind != Builtin::ActiveMask)
    checkMask(C);
  if (isBlockBarrier(C.Function))
    checkBarrier(C.Site);
  if (isBlockBarrier(C.Function) || (Kind.Kind == Builtin::Barrier && !isWarpBarrier(C.Function)))
    orderBlock(C.Site);
  switch (Kind.Kind) {
  case Builtin::ReadRegister:
    return specialRegister(Kind.Which, Kind.Axis);
  case Builtin::ActiveMask:
    return Value::runtime(Now.Active, mix(keyOf(C.Site), Clock),
                          Now.Way.Mask.flags() & Origin::Assumed);
  case Builtin::Ballot:
  case Builtin::Any:
  case Builtin::All:
    return vote(Kind.Kind, C);
  case Builtin::Barrier:
    spend(plainName(C.Function) == "__syncwarp" ? 0 : BarrierCost);
    barrier();
    return resultOf(C, {});
  case Builtin::Collective:
    if (plainName(C.Function).starts_with("__syncthreads"))
      barrier();
    // A reduction takes its operand by reference.
    if (C.Written.size() > 1 && C.Written[1]->isGLValue() && Code.scalarOf(C.Written[1]->getType()))
      load({C.Arguments[1]}, typeOf(C.Written[1]->getType()), C.Written[1]);
    return resultOf(C, {});
  default:
    return shuffle(Kind.Kind, C);
  }
}

} // namespace cudalint::warp
