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
  T.Now.Statics = launch().Statics;
  T.Now.Locals = Owner.Bound.Parameters;
  for (unsigned Slot = 0; Slot < T.frame().Code.Parameters.size(); ++Slot)
    T.Slots[Slot].IsKernelParameter = true;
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
  const std::uint64_t Hash = mix(Pointer.Shape.hash(), Epoch);
  if (auto Known = isExactlyShared(Pointer)
                       ? Owner.Shared.read(Index, T.Now.Active, Pointer.Bits, Type)
                       : std::nullopt) {
    Owner.PassesValues |= Type.Kind != Scalar::Float;
    Known->Shape = Form::opaque(Hash);
    // With another shape of the block, other threads would have written it.
    Known->From.add((Pointer.From.flags() & Provenance::Position) |
                    (launch().Block.provenance().isCertain() ? 0 : Provenance::Inexact));
    return std::move(*Known);
  }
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
      IsIn(*New, Space::Shared))
    Owner.Shared.abandon();
  if (isExactlyShared(Pointer)) {
    const bool IsKnown =
        New && New->From.isKnown() && T.Now.Path.Mask.isCertain() && !IsIn(*New, Space::Local);
    Owner.Shared.write(Index, T.Now.Active, Pointer.Bits, Bytes, IsKnown ? New : nullptr);
  } else if (!IsIn(Pointer, Space::Global) ||
             (Pointer.From.has(Provenance::Inexact) && !Pointer.From.has(Provenance::Indexed)) ||
             lanesWhere(T.Now.Active, [&](unsigned Lane) {
               return Address(Pointer.Bits[Lane]).space() == Space::Shared;
             }) != 0) {
    Owner.Shared.forgetAll();
  }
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
      order(Ordering::Group, Made.Site);
    Request Piece = Made;
    Piece.Bytes = std::min(std::bit_floor(Made.Bytes), gpu::WidestAccess);
    emit(&Observer::onAccess,
         AccessEvent{Piece, T.charged(Made.Site), Pointer, Same, At, Target, Local});
  });
  if (!LeavesRegisters)
    return;
  Epoch += Made.Op == Operation::Store || Made.Op == Operation::Atomic || Made.IsVolatile ? 1 : 0;
  T.spend(1);
}

/// A value stays wrapped until something cuts it down, as a hash is.
void Warp::computed(Operator How, const Value &A, const Value &B, Scalar Type, Value &Result) {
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
      (User.Code == ir::Opcode::Convert || Narrow.From.has(Provenance::Wrapped)))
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
  const std::uint64_t Hash = mix(static_cast<unsigned>(Which), Axis);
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
                          launch().Block.From[Axis].flags() & Guessed);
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

void Warp::passedArm(const ArmEvent &Event) {
  // Only a stand-in kept the lanes out of it, and it may store.
  if (!Event.IsTaken && !Event.From.isCertain())
    Owner.Shared.forgetAll();
  emit(&Observer::onArm, Event);
}

void Warp::cutLoop(const CutEvent &Event) {
  if (T.Muted != 0)
    return;
  Owner.Shared.forgetAll();
  // The iterations that are left out may end in a barrier.
  if (Event.Synchronizes) {
    Owner.HasSkippedBarriers = true;
    order(Ordering::Group, Event.Site);
  }
  emit(&Observer::onCut, Event);
}

void Warp::endedLoop(const LoopEvent &Event) {
  if (!Event.From.isCertain())
    Owner.Shared.forgetAll();
  if (Event.MayWait)
    order(Ordering::Group, Event.Site);
  emit(&Observer::onLoop, Event);
}

void Warp::leftKernel() {
  HasReturned |= T.Late == 0 && T.Now.Path.Parted.has(Provenance::Thread | Provenance::Scattered);
}

void Warp::fence() {
  ++Epoch;
  emit(&Observer::onFence);
}

void Warp::order(Ordering Whom, ir::SiteId Site) {
  if (T.Muted != 0)
    return;
  if (Whom == Ordering::Group || Whom == Ordering::Fence)
    Owner.Shared.distrust();
  WaitsAt = mix(mix(T.Iterations, T.Copy), Site.key());
  emit(&Observer::onOrder, OrderEvent{Whom, WaitsAt});
}

Task Warp::synchronize(Ordering Whom, ir::SiteId Site) {
  if (Whom == Ordering::Block)
    emit(&Observer::onBarrier, T.charged(Site));
  order(Whom, Site);
  if (Whom == Ordering::Warp || T.Muted != 0)
    return {};
  fence();
  if (Whom != Ordering::Fence)
    T.LastBarrier = T.mark();
  return Whom == Ordering::Block ? T.pause() : Task();
}

void Warp::reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) {
  // What is not understood may have waited.
  order(Ordering::Group, Site);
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
  Result = Is.Does == Effect::ReadRegister ? readRegister(Is.which(), Is.Axis)
           : Is.isCollective()             ? callCollective(*this, C)
           : Is.isMemory()                 ? callMemory(*this, C)
                                           : callOpaque(C);
  if (Is.Orders == Ordering::None || Is.Orders == Ordering::Device)
    return {};
  if (Is.Does == Effect::Barrier && Is.Orders == Ordering::Warp)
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
  if (ReachesMemory && C.Callee && !C.Target->IsInProject && !C.Target->HasBody &&
      C.intrinsic().Does == Effect::None)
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
  if (T.Muted == 0 && Launches.size() < tuning::MaxRecordedPerSite)
    Launches.push_back(std::move(Started));
}

} // namespace cudalint::exec
