// Holds what a warp does against CUDA's rules: bounds, alignment, barriers, masks and overflow.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/Attr.h>

namespace cudalint::warp {

using namespace clang;
using gpu::Operation;

namespace {

template <typename Predicate> LaneMask lanesWhere(LaneMask Among, Predicate Holds) {
  LaneMask Mask = 0;
  for (const unsigned Lane : lanesOf(Among))
    Mask |= Holds(Lane) ? gpu::laneBit(Lane) : 0;
  return Mask;
}

bool isDynamicShared(const ValueDecl *Variable) {
  return Variable && Variable->hasAttr<CUDASharedAttr>() &&
         cast<VarDecl>(Variable)->hasExternalStorage();
}

} // namespace

Hazard Interpreter::hazardAt(Hazard::Kind What, const Expr *Site, LaneMask Lanes) {
  return {What,
          frame().Charged ? frame().Charged : Site,
          Hazard::IfReached,
          Lanes,
          frame().Function,
          BlockIndex,
          WarpIndex};
}

/// Whatever the shape of the block, it has a first thread.
LaneMask Interpreter::certainLanes() const {
  if (!Now.Way.Mask.isCertain() || Running->IsInstanceGuessed)
    return 0;
  return Now.Active & (Running->Block.origin().isCertain() ? AllLanes : WarpIndex == 0 ? 1 : 0);
}

void Interpreter::checkBounds(const Hazard &Access, const Value &Pointer) {
  const bool IsDynamic = isDynamicShared(Access.Declaration);
  // Structs are passed over: an array at the end of one may stand for more than it declares.
  const std::uint64_t Size =
      IsDynamic ? Running->SharedBytes.value_or(0)
      : Access.Declaration && Access.Declaration->getType()->isArrayType()
          ? Code.sizeOf(cast<ValueDecl>(Access.Declaration->getMostRecentDecl())->getType())
          : 0;
  if (IsDynamic ? !Running->SharedBytes : Size == 0)
    return;
  const LaneMask Outside = lanesWhere(Access.Lanes & certainLanes(), [&](unsigned Lane) {
    const std::int64_t Offset = Address(Pointer.Bits[Lane]).offset();
    return Offset < 0 ? !IsDynamic : std::cmp_greater(Offset + Access.Bytes, Size);
  });
  if (Outside == 0)
    return;
  Hazard Seen = Access;
  Seen.What = IsDynamic ? Hazard::BeyondDynamicShared : Hazard::OutOfBounds;
  Seen.Sureness = Hazard::Certain;
  Seen.Lanes = Outside;
  Seen.Offset = Address(Pointer.Bits[gpu::firstLane(Outside)]).offset();
  Seen.Number = Size;
  Faults->add(std::move(Seen));
}

void Interpreter::checkAlignment(const Hazard &Access, const Value &Pointer) {
  const auto Rest = [&](unsigned Lane) { return Pointer.Bits[Lane] % Access.Bytes; };
  if (lanesWhere(Access.Lanes, Rest) == 0)
    return;
  const LaneMask Sure = Access.Lanes & certainLanes();
  const LaneMask Among = Sure != 0 ? Sure : Access.Lanes;
  const LaneMask Askew = lanesWhere(Among, Rest);
  const bool IsBaseAligned = Access.Declaration || Access.Memory.isAligned();
  // Wherever the array starts, it cannot suit two lanes whose rests differ.
  const bool Differ = lanesWhere(Among, [&](unsigned Lane) {
                        return Rest(Lane) != Rest(gpu::firstLane(Among));
                      }) != 0;
  const bool IsAlways = Sure == 0 && !Now.Way.IsThin && !Now.Way.Mask.has(Origin::Data) &&
                        !Running->IsInstanceGuessed &&
                        (Differ ? !Now.Way.Parted.has(Origin::Scattered) : Askew == Among);
  if (Askew == 0 || !(IsBaseAligned || Differ) || (Sure == 0 && !IsAlways))
    return;
  Hazard Seen = Access;
  Seen.What = Hazard::Misaligned;
  Seen.Sureness = Sure != 0 ? Hazard::Certain : Hazard::IfReached;
  Seen.Lanes = Askew;
  Seen.Offset = Address(Pointer.Bits[gpu::firstLane(Askew)]).offset();
  Faults->add(std::move(Seen));
}

void Interpreter::checkAccess(const Value &Pointer, unsigned Bytes, Operation Kind,
                              const Expr *Site, LaneMask Among) {
  const Address First(Pointer.Bits[gpu::firstLane(Among)]);
  const bool IsLocal = First.space() == Space::Local;
  const Object *Target = Code.objectAt(First);
  if (IsLocal ? First.object() >= Slots.size() || !Slots[First.object()].HoldsArray : !Target)
    return;
  Hazard Access = hazardAt(Hazard::HostPointer, Site, Among);
  if (!Pointer.Bits.isUniform())
    Access.Lanes = lanesWhere(
        Among, [&](unsigned Lane) { return Address(Pointer.Bits[Lane]).base() == First.base(); });
  Access.Declaration = IsLocal ? Slots[First.object()].Declaration : Target->Declaration;
  Access.Array = IsLocal ? plainName(Access.Declaration).str() : Target->Name;
  Access.Op = Kind;
  Access.Bytes = Bytes;
  const bool IsLikely = Now.Way.Doubt == 0 && !Now.Way.IsThin;
  if (const auto Entry = Pointees.find(First.base().bits()); Entry != Pointees.end()) {
    Access.Memory = *Entry->second;
    if (Access.Memory.isPageable() && IsLikely && !Pointer.From.has(Origin::Shaky))
      Faults->add(Access);
  }
  if (Kind == Operation::Atomic && First.space() == Space::Shared)
    orderBlock(Site);
  if (Inexact != 0 || !Pointer.From.isCertain())
    return;
  checkBounds(Access, Pointer);
  // An array in registers has no address to be misaligned.
  if (!IsLocal)
    checkAlignment(Access, Pointer);
  // Only the path that the stand-ins take is logged, so two arms that exclude each other never
  // race.
  Access.Lanes &= Now.Way.Likely;
  if (First.space() == Space::Shared && Kind != Operation::Atomic && IsLikely &&
      !Now.Way.Parted.has(Origin::Data))
    Faults->touchShared(Access, Pointer.Bits, Site->getType().isVolatileQualified());
}

void Interpreter::orderBlock(const Stmt *Site) {
  if (isRecording())
    Faults->orderBlock(mix(mix(Moment, Copy), keyOf(Site)));
}

void Interpreter::checkBarrier(const Expr *Site) {
  if (!isRecording() || Now.Way.IsThin)
    return;
  const Path &Way = Now.Way;
  Sink->WantsLastBlock |= Way.Parted.has(Origin::Block);
  Hazard Seen = hazardAt(Hazard::PartialBarrier, Site, Way.Excluded & WarpLanes);
  Faults->arrive(Seen, Way.Parted);
  if (Seen.Lanes == 0) {
    if (Way.Gone == 0 && !Way.MayPart)
      return;
    Seen.What = Way.Gone != 0 || HasReturned ? Hazard::BarrierAfterExit : Hazard::PartialBarrier;
    Seen.Sureness = Way.Gone != 0 ? Hazard::IfReached : Hazard::Possible;
    Seen.Lanes = Way.Gone;
  }
  Faults->add(std::move(Seen));
}

void Interpreter::checkMask(const Call &C) {
  if (!isRecording())
    return;
  Faults->orderWarp();
  const llvm::StringRef Name = plainName(C.Function);
  if ((!Name.ends_with("_sync") && Name != "__syncwarp") || Name == "__barrier_sync" ||
      C.Arguments.empty() || Now.Way.IsThin)
    return;
  const Value &Mask = C.Arguments.front();
  // A mask that was voted on under an unknown follows the lanes, whatever its stand-in says.
  if (!Mask.From.isCertain())
    return;
  Sink->WantsLastBlock |= Now.Way.Parted.has(Origin::Block);
  LaneMask Named = 0;
  for (const unsigned Lane : lanesOf(Now.Active))
    Named |= Mask.Bits[Lane];
  Hazard Seen = hazardAt(Hazard::AbsentLanes, C.Site, Named & Now.Way.Excluded & WarpLanes);
  Seen.Number = Mask.Bits[leader()];
  if (Seen.Lanes != 0) {
    Faults->awaitLanes(Seen, C.Function, Now.Active);
  } else if (Now.Way.MayPart && !HasReturned && Mask.isConstant() && Named == AllLanes) {
    Seen.Sureness = Hazard::Possible;
    Faults->add(Seen);
  }
  Seen.What = Hazard::UnnamedCaller;
  Seen.Sureness = Hazard::IfReached;
  Seen.Lanes = lanesWhere(Now.Way.Parted.isCertain() ? Now.Active : 0,
                          [&](unsigned Lane) { return !gpu::hasLane(Mask.Bits[Lane], Lane); });
  if (Seen.Lanes != 0)
    Faults->add(std::move(Seen));
}

void Interpreter::checkSources(Builtin Kind, const Lanes &Source, const Expr *Site) {
  if (!isRecording() || WarpLanes == AllLanes || Now.Way.IsThin || !Now.Way.Parted.isCertain())
    return;
  const LaneMask Beyond =
      lanesWhere(Now.Active, [&](unsigned Lane) { return !gpu::hasLane(WarpLanes, Source[Lane]); });
  // In a tree over a power of two, what the upper lanes fetch never gets down to the first.
  const bool IsHarmless = Kind == Builtin::ShuffleDown && !gpu::hasLane(Beyond, leader()) &&
                          std::has_single_bit(gpu::laneCount(WarpLanes));
  if (Beyond == 0 || IsHarmless)
    return;
  Hazard Seen = hazardAt(Hazard::SourceBeyondBlock, Site, Beyond);
  Seen.OtherParty = Source[gpu::firstLane(Beyond)];
  Faults->add(std::move(Seen));
}

/// A value stays wrapped until something cuts it down, as a hash is.
void Interpreter::trackOverflow(Op Operation, const Value &A, const Value &B, Scalar Type,
                                Value &Result) const {
  if (Operation != Op::Mul && Operation != Op::Add && Operation != Op::Sub)
    Result.From.remove(Origin::Wrapped);
  else if (Operation == Op::Mul && Type.Bytes == 4 && Type.isInteger() &&
           Result.From.has(Origin::Block) && Result.From.isCertain() &&
           (apply(Op::Mul, A, B, LongType).Bits.differsFrom(Result.Bits) & Now.Active) != 0)
    Result.From.add(Origin::Wrapped);
}

void Interpreter::checkWidening(const Value &Narrow, const Expr *Site, bool IsSubscript) {
  if (!isRecording() || frame().Charged || !Narrow.From.has(Origin::Thread | Origin::Block) ||
      typeOf(Site->getType()).Bytes != 4)
    return;
  if (!IsSubscript)
    Sink->result().Widenings[Site] |= Narrow.From;
  if (Narrow.From.has(Origin::Wrapped) && Narrow.From.isCertain() &&
      Running->Grid.origin().isCertain() && Running->Block.origin().isCertain())
    Faults->add(hazardAt(Hazard::Overflow, Site, Now.Active));
}

} // namespace cudalint::warp
