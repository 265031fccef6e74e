#include "analyzer/exec/host/Host.h"

#include "analyzer/exec/Calls.h"
#include "analyzer/exec/Intrinsics.h"
#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"
#include "analyzer/exec/host/Library.h"

namespace cudalint::exec {
namespace {

constexpr Traits HostTraits{.Outside = Space::Static,
                            .IsOptimized = false,
                            .HasLanes = false,
                            .SeparatesCalls = true,
                            .PrefersDefaults = true,
                            .VariesFlags = false};

/// Takes the certainty from all that is not a constant in the launch itself.
void doubt(Launch &Start, const ir::Op &By) {
  for (const auto &[Shape, Fixed] :
       {std::pair(&Start.Grid, ir::Op::FixedGrid), {&Start.Block, ir::Op::FixedBlock}})
    for (Provenance &Side : Shape->From)
      Side.add(By.has(Fixed) ? 0 : Provenance::Inexact);
  for (ContentsRef &Argument : Start.Arguments)
    for (Cell &C : makeWritable(Argument).Cells)
      C.Held.From.add(Provenance::Inexact);
  Start.SharedBytes.reset();
}

llvm::SmallVector<Value> pointersIn(const Launch &Start) {
  llvm::SmallVector<Value> Pointers;
  for (const ContentsRef &Argument : Start.Arguments)
    for (const Cell &C : Argument ? llvm::ArrayRef(Argument->Cells) : llvm::ArrayRef<Cell>())
      if (C.Type == ir::PointerType)
        Pointers.push_back(C.Held);
  return Pointers;
}

void runToEnd(Thread &T) {
  T.Now.Active = 1;
  T.start(runOutermost(T));
  T.resume();
  assert(T.hasEnded() && "the host has no barriers");
}

} // namespace

Host::Host(Program &World, Policy Rules, Scenario Case, HostObserver &Watcher, bool StartsAtMain)
    : T(World, *this, HostTraits, Rules, Case), Watcher(Watcher), StartsAtMain(StartsAtMain) {}

Value Host::readOutside(const Value &Pointer, Scalar Type, ir::SiteId Site) {
  return unknownAt(T, Pointer, Type, Site);
}

Value Host::readVariable(Value Held, Address At, Scalar Type) {
  const Contents *Whole = contentsAt(T, At);
  const Stamp Written = Whole->overlapping(At.offset(), Type.Bytes).front().Changed;
  const bool IsExported = T.Code.Variables[T.World.objectAt(At)->Variable].IsExported;
  if (Missed != 0 || (Written < MissedStore && Type != ir::PointerType))
    Held.From.add(Provenance::Inexact);
  // Code that we did not run may have replaced the value.
  if ((!StartsAtMain && Whole == T.World.InitialStatics[At.object()].get()) ||
      (Type != ir::PointerType && Written < (IsExported ? Missed : MissedHere)))
    Held.weaken(At.bits());
  return Held;
}

Allocation Host::allocationOf(const Value &Pointer, unsigned Depth) {
  const Address At(Pointer.Bits[0]);
  if (Pointer.From.has(Provenance::Inexact) || IsUnreliable)
    return {};
  const Object *Home = At.space() == Space::Static ? T.World.objectAt(At) : nullptr;
  const ir::VariableId Id = Home           ? Home->Variable
                            : T.slotAt(At) ? T.slotAt(At)->Variable
                                           : ir::VariableId();
  if (!Id)
    return Heap.find(At, Depth) ? *Heap.find(At, Depth) : Allocation();
  const ir::Variable &Variable = T.Code.Variables[Id];
  if (Variable.Home == ir::Storage::Constant || !Variable.IsInProject || Depth > 0 ||
      Heap.isLost(At))
    return {};
  return {MemoryKind::Variable, Variable.Name};
}

void Host::request(const Value &Pointer, const Request &Made) {
  const Address At(Pointer.Bits[0]);
  if (At.space() != Space::Static || Pointer.From.has(Provenance::Inexact) || T.Muted != 0 ||
      T.frame().Charged || Made.IsModelled)
    return;
  if (const Allocation *Memory = Heap.find(At, T.UnsureDepth))
    Watcher.onAccess(Made.Site, *Memory);
}

void Host::computed(Operator How, const Value &A, const Value &B, Scalar Type, Value &Result) {
  if (Type.isInteger())
    Sizes.note(How, A, B, Result);
  if ((How == Operator::Div || How == Operator::Shr) && Type.isInteger() && A.Shape.Offset == 0)
    Guards.Floored.insert(A.From.unknowns().begin(), A.From.unknowns().end());
  if (How == Operator::Sub && T.Muted == 0)
    Watcher.onDifference(A.From, B.From);
  if (isComparison(How) && !isEquality(How) && A.From.isKnown() != B.From.isKnown()) {
    const auto &[Known, Size] = A.From.isKnown() ? std::tie(A, B) : std::tie(B, A);
    Guarded.insert(Known.Bits[0]);
    if (Type.isInteger() && Known.Bits[0] >= tuning::LeastLimit &&
        !Known.From.has(Provenance::Counter))
      for (const UnknownId Id : Size.From.unknowns()) {
        std::uint64_t &Limit = Guards.Limits.try_emplace(Id, Known.Bits[0]).first->second;
        Limit = std::min(Limit, Known.Bits[0]);
      }
  }
}

void Host::refine(const Refinement &Known) { Sizes.apply(Known, T.Case); }

Value Host::readRegister(ir::Register Which, unsigned Axis) {
  return T.unknown(mix(static_cast<unsigned>(Which), Axis), ir::UnsignedType);
}

Value Host::allocate(const ir::Op &New) {
  Value Pointer = derived(T, {}, ir::PointerType, New.Site);
  supposeAllocated(T, Pointer);
  if (New.has(ir::Op::Heap))
    Heap.add(Address(Pointer.Bits[0]), {MemoryKind::Heap, "new", New.Site}, 0, T.UnsureDepth);
  return Pointer;
}

void Host::passedArm(const ArmEvent &Event) {
  if (!Event.IsTaken && Event.From.has(Provenance::Counter))
    Watcher.onSkip(T.frame().Id);
}

void Host::cutLoop(const CutEvent &Event) {
  if (Event.Loop.Body.MayWait) {
    mayWait();
    joinStreams(*this);
  }
  if (Event.Loop.Body.UsesRuntime)
    Heap.forgetSizes(Event.Start);
  if (Event.HasUnrunCode && Event.Loop.Body.MaySetGlobal)
    MissedStore = T.mark();
}

void Host::missCode(bool IsInThisFile) {
  Missed = T.mark();
  MissedHere = IsInThisFile ? Missed : MissedHere;
}

void Host::reportGap(ir::GapKind Kind, ir::SiteId Site, llvm::StringRef Reason) {
  if (Kind == ir::GapKind::Expression)
    missCode(/*IsInThisFile=*/false);
  if (T.frame().Charged && Kind == ir::GapKind::Expression)
    return;
  mayWait();
  IsUnreliable |= Kind == ir::GapKind::Syntax;
  Watcher.onGap(Kind, T.charged(Site), Reason);
}

bool Host::follows(const Call &C) {
  const ir::Function &Target = *C.Target;
  if (!Target.IsInProject)
    return Target.IsWorthFollowing;
  const ir::Summary &Holds = T.World.Source.define(C.Callee).Holds;
  if (Holds.HasLaunch)
    Watcher.onLauncher(C.Op.Site, C.Callee);
  if (!T.isShortOfSteps() || !Holds.HasLoop || Holds.HasLaunch)
    return true;
  if (Holds.UsesRuntime)
    reportGap(ir::GapKind::Control, Target.Site, "the budget of steps ran out");
  return false;
}

Task Host::callIntrinsic(const Call &C, Value &Result) {
  auto Known = T.World.Given.Arguments ? callLibrary(*this, C) : std::nullopt;
  Result = Known ? std::move(*Known) : callOpaque(C);
  return {};
}

Value Host::callOpaque(const Call &C) {
  for (const auto [Index, Given] : llvm::enumerate(C.Shape.Arguments)) {
    const Value &Pointer =
        C.This ? (Index == 0 ? *C.This : C.Arguments[Index - 1]) : C.Arguments[Index];
    const ir::Type &Type = T.Code.Types[Given.Type];
    // It may call a lambda that it is given.
    if (Type.IsClosure)
      missCode(/*IsInThisFile=*/false);
    for (const ir::Capture &Lent : Type.Captures)
      forget(T, read(T, advance(Pointer, Lent.Offset), ir::PointerType, Given.Site), Lent.Bytes);
    if (Given.IsWritable || Given.Lent != 0)
      forget(T, Pointer, Given.IsWritable ? Type.Bytes : Given.Lent);
  }
  Value Result = T.World.Given.Arguments && C.Target->ReturnsStatus ? Value() : resultOf(T, C, {});
  if (C.intrinsic().Does == ir::Effect::AllocateHeap)
    supposeAllocated(T, Result);
  if (T.Muted != 0 || !T.Now.isLive())
    return Result;
  if (!C.Callee || C.Target->IsInProject) {
    // Code of the program that is not run may wait, pin what it is given, and set any global.
    for (const Value &Argument :
         C.Target->HasBody ? llvm::ArrayRef<Value>() : llvm::ArrayRef(C.Arguments))
      Heap.lose(Address(Argument.Bits[0]));
    missCode(/*IsInThisFile=*/!C.Callee);
    mayWait();
    joinStreams(*this);
  } else if (!followRuntime(*this, C, Result) && !C.Target->ReturnsAtOnce) {
    mayWait();
  }
  return Result;
}

/// A kernel may change what it can reach, at any time from its launch on.
void Host::shareWithDevice(const Launch &Started) {
  std::vector<Address> Reached = Managed;
  for (const Value &Pointer : pointersIn(Started))
    if (const Object *Target = T.World.objectAt(Address(Pointer.Bits[0]));
        Target && !Target->Variable && !allocationOf(Pointer).isPageable())
      Reached.emplace_back(Pointer.Bits[0]);
  const auto IsKnown = [](const Cell &C) {
    return C.Type != ir::PointerType && C.Held.Unsure == 0;
  };
  for (const Address At : Reached)
    if (const Contents *Held =
            At.space() == Space::Static ? T.Now.Statics.find(At.object()) : nullptr;
        Held && llvm::any_of(Held->Cells, IsKnown))
      for (Cell &C : llvm::make_filter_range(T.Now.Statics.amend(At.object())->Cells, IsKnown)) {
        C.Held.weaken(mix(At.base().bits() + C.Offset, T.mark()));
        C.Held.From.add(Provenance::Inexact);
      }
}

/// Of a site that is run again and again, only a new shape can still tell something.
bool Host::keeps(const Launch &Started) {
  std::uint64_t Shape =
      mix(mix(Started.Site.key(), Started.Kernel.key()), Started.SharedBytes.value_or(1));
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Shape = mix(mix(Shape, Started.Grid.Size[Axis]), Started.Block.Size[Axis]);
  const auto [Last, IsNew] = LaunchShapes.try_emplace(Shape >> 1);
  const bool IsKept = ++LaunchCounts[Started.Site] <= tuning::MaxRecordedPerSite || IsNew;
  if (IsKept)
    Last->second = Launches.size();
  else
    Launches[Last->second].Count += Started.Count;
  return IsKept;
}

/// An unknown may keep a launch from a size, and a sweep from some of its shapes.
void Host::noteGuards(Launch &Started) const {
  const auto Note = [&](std::uint64_t Size) {
    if (Size != 0 && Guarded.contains(Size))
      Started.GuardedSizes.push_back(Size);
  };
  for (Extent *Shape : {&Started.Grid, &Started.Block})
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Note(Shape->Size[Axis]);
      if (T.Now.Path.IsCounterGuarded && Shape->From[Axis].has(Provenance::Counter))
        Shape->From[Axis].add(Provenance::Inexact);
    }
  Note(Started.Block.Size.volume());
  Note(Started.SharedBytes.value_or(0));
}

/// Those about the unknowns that \p Started rests on. A long run has thousands of others.
SizeGuards Host::guardsOf(const Launch &Started) const {
  SizeGuards Own;
  const auto Add = [&](const Provenance &From) {
    for (const UnknownId Id : From.unknowns()) {
      if (Guards.Rejected.contains(Id) ||
          llvm::is_contained(T.Now.Path.Contradicted.unknowns(), Id))
        Own.Rejected.insert(Id);
      if (Guards.Floored.contains(Id))
        Own.Floored.insert(Id);
      if (const auto Limit = Guards.Limits.find(Id); Limit != Guards.Limits.end())
        Own.Limits.insert(*Limit);
    }
  };
  llvm::for_each(Started.Grid.From, Add);
  for (const ContentsRef &Argument : Started.Arguments)
    for (const Cell &C : Argument ? llvm::ArrayRef(Argument->Cells) : llvm::ArrayRef<Cell>())
      Add(C.Held.From);
  return Own;
}

void Host::launched(Launch Started, const ir::Op &By) {
  // Who times a kernel that takes nothing and does nothing is timing the launch itself.
  if (!T.Code.Functions[Started.Kernel].IsEmpty && !Started.IsGraphNode && !Capture)
    T.Now.Queue = {T.Now.Queue.Waited, T.mark(), By.Site};
  if (Started.Stream && !IsUnreliable)
    enqueue(*this, By.Site, &*Started.Stream, pointersIn(Started));
  shareWithDevice(Started);
  if (T.Muted != 0 || !keeps(Started))
    return;
  if (IsUnreliable)
    doubt(Started, By);
  Started.IsCountKnown &= !Capture;
  Started.OwnCall = T.frame().OwnCall;
  noteGuards(Started);
  Started.Guards = guardsOf(Started);
  Started.OptedIn = OptIns.contains({}) ? std::nullopt : OptIns.lookup(Started.Kernel);
  for (const Value &Pointer : pointersIn(Started))
    if (Allocation Memory = allocationOf(Pointer); Memory.Kind != MemoryKind::Unknown) {
      Memory.Offset = Address(Pointer.Bits[0]).offset();
      Started.Pointees[Pointer.Bits[0]] = std::move(Memory);
    }
  Launches.push_back(std::move(Started));
}

std::vector<Launch> runHost(Program &World, Policy Rules, Scenario Case, ir::FunctionId Root,
                            HostObserver &Watcher, bool IsAside) {
  Host Side(World, Rules, Case, Watcher, World.Code.Functions[Root].IsMain);
  Side.T.enter(Root).This = Side.T.unknown(Root.key(), ir::PointerType);
  Side.T.Occasion = Root.key();
  const bool IsTheRun = World.Code.Functions[Root].IsMain && !IsAside;
  if (World.Given.Arguments) {
    Side.T.ScarceSteps = tuning::ProgramSteps;
    if (IsTheRun)
      passArguments(Side.T, *World.Given.Arguments);
  }
  runToEnd(Side.T);
  for (const auto [Index, Started] : llvm::enumerate(Side.Launches)) {
    Started.Position = IsTheRun ? Index + 1 : 0;
    Started.IsCountKnown &= IsTheRun && !Started.IsGraphNode;
  }
  return std::move(Side.Launches);
}

ContentsRef initialContents(const Thread &User, ir::FunctionId Initializer) {
  HostObserver Nobody;
  Host Startup(User.World, User.Rules, User.Case, Nobody, /*StartsAtMain=*/true);
  Thread &T = Startup.T;
  T.Slots.push_back({.Key = Initializer.key()});
  T.enter(Initializer).Destination = Value::constant(Address(Space::Local, 0).bits());
  runToEnd(T);
  T.World.TabledFunctions.insert_range(T.TakenFunctions);
  if (!T.Now.Locals.find(0))
    return nullptr;
  Contents &First = *T.Now.Locals.amend(0);
  First.HasGaps = true;
  First.Changed = 0;
  // What rests on a stand-in would be stale in the next scenario.
  llvm::erase_if(First.Cells, [](const Cell &C) {
    return !C.Held.From.isKnown() || Address(C.Held.Bits[0]).space() == Space::Local;
  });
  for (Cell &C : First.Cells)
    C.Changed = 0;
  return &First;
}

} // namespace cudalint::exec
