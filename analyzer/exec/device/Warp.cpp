#include "analyzer/exec/device/Warp.h"

#include "analyzer/exec/Calls.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"

#include <bit>

namespace cudalint::exec {

using gpu::Operation;
using ir::Effect;
using ir::Ordering;
using ir::Register;

namespace {

constexpr Traits DeviceTraits{.Outside = Space::Global,
                              .IsOptimized = true,
                              .HasLanes = true,
                              .SeparatesCalls = false,
                              .PrefersDefaults = false,
                              .VariesFlags = true};

/// Who takes the bits of an index by a size expects a power of two, and only a block's
/// stand-ins are such.
bool isUnfitMask(const Provenance &Mask, const Unknowns &Unknown) {
  return !Mask.has(Provenance::Thread | Provenance::Data) &&
         llvm::any_of(Mask.unknowns(),
                      [&](UnknownId Id) { return Unknown.roleOf(Id) < Role::BlockThreads; });
}

} // namespace

Warp::Warp(Block &Owner, unsigned Index)
    : Owner(Owner), Index(Index),
      AllItsLanes(gpu::firstLanes(launch().Block.Size.volume() - std::uint64_t{Index} * WarpSize)),
      T(Owner.Bound.World, *this, DeviceTraits, Owner.Rules, Owner.Bound.Case) {
  assert(Index < gpu::warpsIn(launch().Block.Size));
  std::array<gpu::Dim3, WarpSize> Positions;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Positions[Lane] = launch().Block.Size.position(Index * WarpSize +
                                                   (gpu::hasLane(AllItsLanes, Lane) ? Lane : 0));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    ThreadIndex[Axis] = Lanes::generate([&](unsigned Lane) { return Positions[Lane][Axis]; });
  T.enter(launch().Kernel);
  T.Now.Active = AllItsLanes;
  T.Now.Statics = ObjectTable(launch().Statics);
  T.Now.Locals = Owner.Bound.Parameters;
  for (unsigned Slot = 0; Slot < T.frame().Code.Parameters.size(); ++Slot)
    T.Slots[Slot].IsKernelParameter = true;
  for (Observer *Next : Owner.Observers)
    T.Timer = T.Timer ? T.Timer : Next->meterFor(*this);
  T.start(runKernel());
}

Task Warp::runKernel() {
  emit(&Observer::beginWarp);
  co_await runOutermost(T);
  assert(T.Frames.size() == 1 && T.Muted == 0 && T.Late == 0 && T.UnsureDepth == 0);
  fence();
  emit(&Observer::endWarp);
  if (Owner.Children.empty())
    Owner.Children = std::move(Launches);
}

bool Warp::isExactlyShared(const Value &Pointer) {
  const Address First = T.firstOf(Pointer);
  const Object *Target = First.space() == Space::Shared ? T.World.objectAt(First) : nullptr;
  if (Target && T.Code.Variables[Target->Variable].Home == ir::Storage::DynamicShared)
    Owner.Shared.alias(First);
  return Target && Pointer.From.isCertain();
}

Value Warp::readOutside(const Value &Pointer, Scalar Type, ir::SiteId Site) {
  const std::uint64_t Hash = mix(Pointer.Shape.hash(), Changes);
  if (auto Known = isExactlyShared(Pointer)
                       ? Owner.Shared.read(Index, T.Now.Active, Pointer.Bits, Type)
                       : std::nullopt) {
    Owner.PassesValues |= Type.Kind != Scalar::Float;
    Known->Shape = Form::opaque(Hash);
    // With another shape of the block, other threads would have written it.
    Known->From.add((Pointer.From.flags() & Provenance::Position) |
                    (launch().Block.provenance().isCertain() ? 0 : Provenance::Inexact));
    if (Meter *Timer = T.meter())
      Timer->receive(*Known);
    return std::move(*Known);
  }
  Value Result = readUnknown(Pointer, Type, Site, Hash);
  if (Meter *Timer = T.meter())
    Timer->receive(Result);
  if (const Address First = T.firstOf(Pointer); First.space() == Space::Global)
    Result.From.Loads = Provenance::loadBit(First.bits());
  if (T.Muted == 0 && isExactlyShared(Pointer))
    Owner.Initialized.read({.Site = T.charged(Site), .Warp = Index}, T.Now.Active,
                           Owner.Shared.canonical(Pointer.Bits), Type.Bytes, isPathSure(), Result);
  return Result;
}

Value Warp::readUnknown(const Value &Pointer, Scalar Type, ir::SiteId Site, std::uint64_t Hash) {
  if (Pointer.From.has(Provenance::Scattered) || !Pointer.Bits.isUniformIn(T.Now.Active))
    return scattered(T, Pointer.Bits, Type, Hash, Site);

  Value Result = unknownAt(T, Pointer, Type, Site);
  if (Type.isInteger() && Type.Bytes >= 4 &&
      Pointer.From.has(Provenance::Indexed | Provenance::Counter)) {
    // Rising with the address, as the offsets of a sparse matrix do.
    const std::uint64_t Rank =
        static_cast<std::uint64_t>(T.firstOf(Pointer).offset()) / Type.Bytes % 61;
    Result.Bits = Result.Bits[0] == 1 ? 1 : Result.Bits[0] + Rank * 256;
  }
  T.World.Unknown.name(Result, T.Code.Sites[Site].Name);
  Result.Shape = Form::opaque(Hash);
  Result.From.add(Provenance::Data);
  return Result;
}

void Warp::writeOutside(const Value &Pointer, std::uint64_t Bytes, const Value *New) {
  if (T.Muted != 0)
    return;
  const auto IsIn = [&](const Value &V, Space Where) { return T.firstOf(V).space() == Where; };
  // Such a pointer may come back as data, and nothing would tell where a store through it goes.
  if (New && Bytes == ir::PointerType.Bytes && !New->From.has(Provenance::Data) &&
      IsIn(*New, Space::Shared)) {
    Owner.Shared.abandon();
    Owner.Initialized.doubtAll(Index);
  }
  if (isExactlyShared(Pointer)) {
    Owner.Initialized.write(Index, T.Clock, T.Now.Active, Owner.Shared.canonical(Pointer.Bits),
                            Bytes, New, isPathSure());
    const bool IsKnown =
        New && New->From.isKnown() && T.Now.Path.Mask.isCertain() && !IsIn(*New, Space::Local);
    Owner.Shared.write(Index, T.Now.Active, Pointer.Bits, Bytes, IsKnown ? New : nullptr);
  } else if (!IsIn(Pointer, Space::Global) ||
             (Pointer.From.has(Provenance::Inexact) && !Pointer.From.has(Provenance::Indexed)) ||
             lanesWhere(T.Now.Active, [&](unsigned Lane) {
               return Address(Pointer.Bits[Lane]).space() == Space::Shared;
             }) != 0) {
    Owner.Shared.forgetAll();
    if (IsIn(Pointer, Space::Shared) && !Pointer.From.has(Provenance::Inexact))
      Owner.Initialized.doubt(Index, Owner.Shared.canonical(T.firstOf(Pointer)));
    else
      Owner.Initialized.doubtAll(Index);
  }
}

void Warp::update(const Value &Pointer, unsigned Bytes, ir::SiteId Site) {
  if (T.Muted != 0 || T.firstOf(Pointer).space() != Space::Shared)
    return forget(T, Pointer, Bytes);
  // It gives no value to a word that had none.
  if (!isExactlyShared(Pointer))
    return Owner.Shared.forgetAll();
  Owner.Shared.write(Index, T.Now.Active, Pointer.Bits, Bytes, nullptr);
  const Lanes Words = Owner.Shared.canonical(Pointer.Bits);
  Value Old;
  Owner.Initialized.read({.Site = T.charged(Site), .Warp = Index, .IsUpdate = true}, T.Now.Active,
                         Words, Bytes, isPathSure(), Old);
  if (Old.Undefined != 0)
    Owner.Initialized.write(Index, T.Clock, Old.Undefined, Words, Bytes, &Old, isPathSure());
}

void Warp::tellOfSpan(SpanEvent Event) {
  isExactlyShared(Event.Pointer);
  Event.Pointer.Bits = Owner.Shared.canonical(Event.Pointer.Bits);
  Event.Site = T.charged(Event.Site);
  emit(&Observer::onSpan, Event);
}

void Warp::span(const SpanEvent &Event) {
  if (T.Muted != 0)
    return;
  const Address First(Event.Pointer.Bits[gpu::firstLane(Event.Lanes)]);
  const bool IsShared = First.space() == Space::Shared && T.World.objectAt(First);
  if (IsShared)
    tellOfSpan(Event);
  if (Event.Async)
    emit(&Observer::onGap, ir::GapKind::Access, T.charged(Event.Site),
         llvm::StringRef("only the order of this asynchronous operation is checked"));
  if (Event.Op != Operation::Store || First.space() == Space::Global)
    return;
  Owner.Shared.forgetAll();
  if (IsShared)
    Owner.Initialized.doubt(Index, Owner.Shared.canonical(First));
  else
    Owner.Initialized.doubtAll(Index);
}

Value Warp::readVariable(Value Held, Address At, Scalar Type) {
  // The host may have copied something else there in code that was not run.
  Held.From.add(Provenance::Inexact);
  return Owner.Bound.deviceValue(Held, Type, At.bits(), T.World.objectAt(At)->Name);
}

void Warp::request(const Value &Pointer, const Request &Made) {
  if (T.Muted != 0)
    return;
  bool LeavesRegisters = false;
  const auto SpaceOf = [](std::uint64_t Bits) { return Address(Bits).space(); };
  forEachKey(T.Now.Active & Made.Among, Pointer.Bits, SpaceOf, [&](unsigned Lane, LaneMask Same) {
    const Address At(Pointer.Bits[Lane]);
    Slot *Local = T.slotAt(At);
    const Object *Target = T.World.objectAt(At);
    LeavesRegisters |= At.space() != Space::Local;
    if (Local ? !Local->HoldsArray : !Target || Target->Function)
      return;
    if (Local)
      Local->IsWritten |= Made.Op != Operation::Load;
    // It may be half of a lock or of a counter of arrivals.
    if (Made.Op == Operation::Atomic && At.space() == Space::Shared)
      Owner.Shared.distrust();
    if (At.space() == Space::Shared && !Made.IsForCost)
      tellOfSpan({Made.Op, Made.Site, Pointer, Made.Bytes, Same,
                  Made.IsAsync ? std::optional<AsyncAccess>(
                                     {Owner.Ordered.start(Index, Same, ir::Queue::Copies),
                                      ir::Queue::Copies})
                               : std::nullopt,
                  Made.IsVolatile, Made.IsAtomic, Made.IsCollective, Made.Stored});
    if (const PathCondition &Path = T.Now.Path;
        At.space() == Space::Global && Made.Stored && Path.isLikely() &&
        (Made.Stored->Undefined & Same & Path.Likely) != 0 && Made.Stored->From.Origin != 0)
      emit(&Observer::onUndefined, Made.Stored->From.Origin, T.charged(Made.Site));
    Request Piece = Made;
    Piece.Bytes = std::min(std::bit_floor(Made.Bytes), gpu::WidestAccess);
    emit(&Observer::onAccess,
         AccessEvent{Piece, T.charged(Made.Site), Pointer, Same, At, Target, Local});
  });
  if (!LeavesRegisters)
    return;
  Changes += Made.Op == Operation::Store || Made.Op == Operation::Atomic || Made.IsVolatile ? 1 : 0;
  T.spend(1);
}

/// A value stays wrapped until something cuts it down, as a hash is.
void Warp::computed(Operator How, const Value &A, const Value &B, Scalar Type, Value &Result) {
  if (Type.isInteger() && (isComparison(How) ? Result.From.has(Provenance::Block)
                                             : How == Operator::Rem && !A.From.isKnown()))
    emit(&Observer::onOperation, How, A, B);
  if (How == Operator::And || How == Operator::Xor)
    for (const auto &[Index, Mask] : {std::tie(A, B), std::tie(B, A)})
      if (Index.From.has(Provenance::Thread) && isUnfitMask(Mask.From, T.World.Unknown)) {
        Result.From.add(Provenance::Inexact);
        emit(&Observer::onUnfitMask, Mask.From);
      }
  constexpr unsigned Varying = Provenance::Position | Provenance::Data | Provenance::Scattered;
  Result.From.remove(Provenance::Settled);
  if (Result.From.Loads != 0 && (!A.From.has(Varying) || !B.From.has(Varying)) &&
      llvm::is_contained({Operator::Or, Operator::And, Operator::Min, Operator::Max}, How))
    Result.From.add(Provenance::Settled);
  if (How != Operator::Mul && How != Operator::Add && How != Operator::Sub)
    Result.From.remove(Provenance::Wrapped);
  else if (How == Operator::Mul && Type.Bytes == 4 && Type.isInteger() &&
           Result.From.has(Provenance::Block) && Result.From.isCertain() &&
           lanesWhere(T.Now.Active, [&](unsigned Lane) {
             return A.Bits[Lane] * B.Bits[Lane] != Result.Bits[Lane];
           }) != 0)
    Result.From.add(Provenance::Wrapped);
}

void Warp::widened(const Value &Narrow, const ir::Op &User) {
  if (User.Site && User.From.Bytes == 4 &&
      Narrow.From.has(Provenance::Thread | Provenance::Block) &&
      (User.Code == ir::Opcode::Convert || Narrow.From.has(Provenance::Wrapped) ||
       (Narrow.From.has(Provenance::Block) && !Narrow.From.unknowns().empty())))
    emit(&Observer::onWiden, Narrow, User);
}

/// The compiler unrolls a loop up to a variable that has been clamped.
void Warp::refine(const Refinement &Known) {
  if (Known.Holds != Operator::LessEqual || Known.Number > WarpSize || !Known.Slot ||
      Known.Tested.From.has(Provenance::Counter))
    return;
  if (const Contents *Held = Known.Side.Locals.find(*Known.Slot);
      Held && Held->Cells.size() == 1 && Held->Cells[0].Type.isInteger() &&
      Held->Cells[0].Held.Shape.limit() > Known.Number)
    Known.Side.Locals.amend(*Known.Slot)->Cells[0].Held.Shape.Bound = Known.Number;
}

Value Warp::readRegister(Register Which, unsigned Axis) {
  constexpr unsigned Guessed = Provenance::Assumed | Provenance::Inexact;
  const std::uint64_t Hash = mix(mix('r', static_cast<unsigned>(Which)), Axis);
  switch (Which) {
  case Register::ThreadIdx:
    return Value::runtime(ThreadIndex[Axis], Hash, Provenance::Thread);
  case Register::Lane:
    return Value::runtime(laneNumbers(), Hash, Provenance::Thread);
  case Register::Warp:
    return Value::runtime(Index, Hash, Provenance::Thread);
  case Register::BlockIdx:
    return Value::runtime(Owner.Chosen.Index[Axis], Hash, Provenance::Block);
  case Register::BlockDim:
    // Sure even if assumed: the warp was cut from this shape, and other trials try other shapes.
    return Value::runtime(launch().Block.Size[Axis], Hash,
                          launch().Block.From[Axis].isCertain() ? 0 : Provenance::Assumed);
  case Register::GridDim:
    break;
  }
  Value Size = Value::runtime(launch().Grid.Size[Axis], Hash);
  Size.From = launch().Grid.From[Axis];
  Size.From.remove(~Guessed);
  Size.Unsure = Size.From.isKnown() ? 0 : AllLanes;
  return Size;
}

Value Warp::allocate(const ir::Op &New) {
  return derived(T, Value::runtime(laneNumbers(), 0), ir::PointerType, New.Site);
}

void Warp::missCode() {
  if (T.Muted != 0)
    return;
  Owner.Initialized.doubtAll(Index);
  Owner.IsFaithful = false;
}

void Warp::passedArm(const ArmEvent &Event) {
  // Only a stand-in kept the lanes out of it, and it may store.
  if (!Event.IsTaken && !Event.From.isCertain())
    Owner.Shared.forgetAll();
  if (!Event.IsTaken && !Event.IsConstant &&
      (!Event.From.isCertain() || !launch().Block.provenance().isCertain()))
    missCode();
  emit(&Observer::onArm, Event);
}

void Warp::cutLoop(const CutEvent &Event) {
  if (T.Muted != 0)
    return;
  Owner.Shared.forgetAll();
  Owner.Initialized.doubtWritten(Index, Event.Start);
  if (Event.HasUnrunCode)
    missCode();
  emit(&Observer::onCut, Event);
  // Where the last iteration was run, what follows the loop does follow that.
  if (!Event.Synchronizes || Event.HasRunLast)
    return;
  if (LastSignal > Event.Start)
    return loseOrder(Event.Site);
  Owner.Ordered.synchronize(Index, T.Now.Active);
  if (T.LastBarrier <= Event.Start && !Event.HasUnrunCode)
    return;
  Owner.HasSkippedBarriers = true;
  Owner.Shared.distrust();
  // If all iterations pass the same barriers, the last ends as this one did.
  Stretch &Followed = Owner.Ordered.stretchOf(Index);
  Followed = Event.HasUnrunCode ? Stretch{pointOf(Event.Site)}
                                : Stretch{Followed.Start, Followed.Cuts + 1};
}

void Warp::endedLoop(const LoopEvent &Event) {
  if (!Event.From.isCertain()) {
    Owner.Shared.forgetAll();
    Owner.IsFaithful &= LastSignal <= Event.Start;
  }
  // It may have waited for another thread's flag.
  if (T.LastPolledTest > std::max(Event.Start, LastMeeting) && !Event.IsCounted && T.Muted == 0)
    loseOrder(Event.Site);
  emit(&Observer::onLoop, Event);
}

bool Warp::takesJump() {
  Owner.HasOpenJump |= T.Frames.front()->Code.Holds.HasBarrier;
  return Owner.Chosen.TakesJumps;
}

void Warp::leftKernel() {
  HasReturned |= T.Late == 0 && T.Now.Path.Parted.has(Provenance::Thread | Provenance::Scattered);
}

void Warp::fence() {
  ++Changes;
  emit(&Observer::onFence);
}

void Warp::loseOrderAt(std::uint64_t Point) {
  if (T.Muted != 0)
    return;
  Owner.Shared.distrust();
  Owner.HasSkippedBarriers |= LastSignal != 0;
  Owner.HasPolled = true;
  Owner.IsFaithful = false;
  Owner.Ordered.stretchOf(Index) = {Point};
  HasLostOrder = true;
}

Task Warp::synchronize(Ordering Whom, ir::SiteId Site) {
  if (T.Muted != 0)
    return {};
  if (Whom == Ordering::Exchange || Whom == Ordering::Warp) {
    (Owner.Ordered.*
     (Whom == Ordering::Warp ? &Order::synchronize : &Order::exchange))(Index, T.Now.Active);
    return {};
  }
  fence();
  if (Whom == Ordering::Fence) {
    Owner.Shared.distrust();
    return {};
  }
  T.LastBarrier = T.mark();
  if (Whom == Ordering::Group) {
    LastSignal = T.mark();
    loseOrder(Site);
    return {};
  }
  if (Whom == Ordering::Block) {
    emit(&Observer::onBarrier, T.charged(Site));
  } else {
    // They may write to this block's shared memory, and arrive at its barriers.
    Owner.MeetsOtherBlocks = true;
    Owner.Shared.abandon();
    missCode();
  }
  LastMeeting = T.mark();
  WaitsAt = pointOf(Site);
  return T.pause();
}

void Warp::reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) {
  // What is not understood may have waited.
  loseOrder(Site);
  missCode();
  Owner.HasGap |= Kind != ir::GapKind::Access;
  // A rehearsal may spend the last of the budget, so this is told even then.
  for (Observer *Next : Owner.Observers)
    Next->onGap(*this, Kind, T.charged(Site), Reason);
}

/// Each level of a recursion multiplies the work, and tells little once the kernel is partial.
unsigned Warp::recursionLimit() const {
  return T.isShortOfSteps() && Owner.HasGap ? 1 : tuning::MaxRecursion;
}

Task Warp::callIntrinsic(const Call &C, Value &Result) {
  const ir::Intrinsic &Is = C.intrinsic();
  if (Is.TakesMask && !C.Arguments.empty())
    emit(&Observer::onMask, C);
  if (Is.Does == Effect::MultiplyMatrices)
    mentioned(C.Op.Site, "wmma.mma");
  else if (Is.Does == Effect::Coordinate &&
           Is.detail<ir::Primitive>() >= ir::Primitive::Initialize &&
           Is.detail<ir::Primitive>() <= ir::Primitive::TryParity)
    mentioned(C.Op.Site, "mbarrier");
  if (Is.Does == Effect::Coordinate)
    return callCoordination(*this, C, Result);
  Result = Is.Does == Effect::ReadRegister ? readRegister(Is.which(), Is.Axis)
           : Is.isCollective()             ? callCollective(*this, C)
           : Is.isMemory()                 ? callMemory(*this, C)
                                           : callOpaque(C);
  if (Is.Orders == Ordering::None || Is.Orders == Ordering::Device)
    return {};
  if (Is.Orders == Ordering::Warp)
    fence();
  return synchronize(Is.Orders, C.Op.Site);
}

Value Warp::callOpaque(const Call &C) {
  llvm::SmallVector<Value> Inputs;
  llvm::SmallVector<std::pair<const Value *, const ir::Argument *>> Outputs;
  bool ReachesMemory = false;
  for (const auto [Position, Given] : llvm::enumerate(C.Shape.Arguments)) {
    const Value &Argument =
        C.This ? (Position == 0 ? *C.This : C.Arguments[Position - 1]) : C.Arguments[Position];
    const ir::Type &Type = T.Code.Types[Given.Type];
    if (!Given.IsObject) {
      Inputs.push_back(Argument);
      ReachesMemory |=
          Type.scalar() == ir::PointerType &&
          llvm::is_contained({Space::Global, Space::Shared}, T.firstOf(Argument).space());
      if (Given.Lent != 0)
        forget(T, Argument, Given.Lent);
      continue;
    }
    if (Given.IsRead && Type.Bytes <= tuning::MaxOperandBytes) {
      requestObject(T, Argument, Type, {Given.Site, Operation::Load});
      for (const ir::Leaf &Part : Type.Leaves)
        Inputs.push_back(read(T, advance(Argument, Part.Offset), Part.Type, Given.Site));
    }
    if (Given.IsWritable)
      Outputs.emplace_back(&Argument, &Given);
  }
  // Such as the address of a variable in another block of the cluster. It leads to no object of
  // ours, and must not pass for global memory.
  if (T.Code.Types[C.Shape.Result].scalar() == ir::PointerType && ReachesMemory &&
      !Inputs.empty() && T.firstOf(Inputs.front()).space() == Space::Shared) {
    reportGap(ir::GapKind::Access, C.Op.Site,
              "the accesses through this pointer to shared memory are not followed");
    return Value::runtime(Address(Space::None, 1).bits(), C.Op.Site.key(), Provenance::Assumed);
  }
  if (ReachesMemory && C.Callee && !C.Target->IsInProject && !C.Target->HasBody &&
      (C.intrinsic().Does == Effect::None || C.intrinsic().needsArguments()))
    reportGap(ir::GapKind::Access, C.Op.Site,
              "the accesses of '" + C.Target->Name + "' are not known");

  for (const auto &[Pointer, Given] : Outputs) {
    const ir::Type &Type = T.Code.Types[Given->Type];
    fillDerived(T, *Pointer, Type, Inputs, C.Op.Site);
    if (Type.Bytes <= tuning::MaxOperandBytes)
      requestObject(T, *Pointer, Type, {Given->Site, Operation::Store});
  }
  return C.Shape.ReturnsReference && !Outputs.empty() ? *Outputs.front().first
                                                      : resultOf(T, C, Inputs);
}

void Warp::lent(const Value &Pointer, ir::SiteId Site) {
  if (const Slot *Home = T.slotAt(T.firstOf(Pointer)); Home && Home->HoldsArray)
    emit(&Observer::onEscape, *Home, Site);
}

void Warp::launched(Launch Started, const ir::Op & /*By*/) {
  Started.IsFromDevice = true;
  Started.IsCountKnown = false;
  if (T.Muted == 0 && Launches.size() < tuning::MaxRecordedPerSite)
    Launches.push_back(std::move(Started));
}

} // namespace cudalint::exec
