// What calls of the runtime do to the host's memory, its events and the GPU's backlog.

#include "analyzer/exec/Memory.h"
#include "analyzer/exec/StandIns.h"
#include "analyzer/exec/host/Host.h"
#include "analyzer/exec/host/Library.h"

namespace cudalint::exec {

using ir::ClockForm;
using ir::Effect;
using ir::SizeType;

namespace {

constexpr std::uint64_t PitchAlignment = 512;

void allocate(Host &H, const Call &C) {
  Thread &T = H.T;
  const auto Kind = C.intrinsic().detail<MemoryKind>();
  const Value Made = T.unknown(mix(T.keyAt(C.Op.Site), C.Arguments[0].Bits[0]), ir::PointerType);
  const Address At(Made.Bits[0]);
  supposeAllocated(T, Made);
  write(T, C.Arguments[0], ir::PointerType, Made);
  const bool HasSize =
      C.intrinsic().Does == Effect::Allocate && Kind != MemoryKind::Heap && C.Arguments.size() > 1;
  H.Heap.add(At,
             {Kind, C.Target->Name, T.charged(C.Op.Site),
              HasSize ? std::optional(scalarArgument(T, C, 1)) : std::nullopt},
             0, T.UnsureDepth, T.mark());
  if (Kind == MemoryKind::Pinned && !llvm::is_contained(H.Managed, At))
    H.Managed.push_back(At);
  if (C.intrinsic().Does == Effect::AllocatePitched) {
    const Value Padded =
        apply(Operator::Add, C.Arguments[2], Value::constant(PitchAlignment - 1), SizeType);
    write(T, C.Arguments[1], SizeType,
          apply(Operator::And, Padded, Value::constant(~(PitchAlignment - 1)), SizeType));
  }
}

void copyToSymbol(Thread &T, const Call &C) {
  const Value Offset = C.Arguments.size() > 3 ? C.Arguments[3] : Value();
  if (C.Arguments[2].From.isKnown() && Offset.From.isKnown())
    copyContents(T, advance(C.Arguments[0], static_cast<std::int64_t>(Offset.Bits[0])),
                 C.Arguments[1], C.Arguments[2].Bits[0]);
  else
    forget(T, C.Arguments[0], ToTheEnd);
}

void transfer(Host &H, const Call &C) {
  const bool IsPitched = C.intrinsic().Does == Effect::TransferPitched;
  const bool IsAsync = C.intrinsic().Orders != ir::Ordering::Device;
  const unsigned Direction = IsPitched ? 6 : 3;
  if (C.Arguments.size() <= Direction)
    return;
  const auto Bytes = !IsPitched && C.Arguments[2].From.isKnown()
                         ? std::optional(C.Arguments[2].Bits[0])
                         : std::nullopt;
  constexpr std::uint64_t DeviceToDevice = 3;
  bool IsPinned = true, IsOnDevice = true;
  for (const unsigned Index : {0U, IsPitched ? 2U : 1U}) {
    const Allocation Memory = H.allocationOf(C.Arguments[Index]);
    const bool IsSure =
        H.allocationOf(C.Arguments[Index], H.T.UnsureDepth).Kind != MemoryKind::Unknown;
    H.Watcher.onTransfer(
        {C.Op.Site, Index == 0, IsAsync, C.Arguments[Direction], Bytes, Memory, IsSure});
    IsPinned &= Memory.isAligned();
    IsOnDevice &= Memory.Kind == MemoryKind::Device;
  }
  enqueue(H, C.Op.Site, C.Arguments.size() > Direction + 1 ? &C.Arguments.back() : nullptr,
          {C.Arguments[0], C.Arguments[IsPitched ? 2 : 1]});
  if (IsOnDevice && C.Arguments[Direction].Bits[0] >= DeviceToDevice)
    return;
  if (!IsAsync || !IsPinned)
    H.mayWait();
  if (!IsAsync)
    joinStreams(H);
}

/// It waits only if the host can see the memory.
void fill(Host &H, const Call &C) {
  const Value Target = scalarArgument(H.T, C, 0);
  const bool IsAsync = C.intrinsic().detail<bool>();
  const Value Stream = C.Arguments.size() > 3 ? scalarArgument(H.T, C, 3) : Value();
  enqueue(H, C.Op.Site, IsAsync ? &Stream : nullptr, Target);
  if (!IsAsync && H.allocationOf(Target).Kind != MemoryKind::Device)
    H.mayWait();
}

void setAttribute(Host &H, const Call &C) {
  constexpr std::uint64_t MaxDynamicSharedMemorySize = 8;
  Thread &T = H.T;
  if (C.Arguments.size() != 3)
    return;
  const Value Kernel = scalarArgument(T, C, 0);
  const Value Which = scalarArgument(T, C, 1);
  const Value Bytes = scalarArgument(T, C, 2);
  if (Which.From.isCertain() && Which.Bits[0] != MaxDynamicSharedMemorySize)
    return;
  // The entry of no kernel stands for all. Of several calls, it is not known which came last.
  const auto [Entry, IsNew] = H.OptIns.try_emplace(
      Kernel.From.isCertain() ? T.World.functionAt(Kernel.Bits[0]) : ir::FunctionId(), 0);
  std::optional<std::uint64_t> &Most = Entry->second;
  Most = Most && (Which.From | Bytes.From).isCertain()
             ? std::optional(std::max(*Most, Bytes.Bits[0]))
             : std::nullopt;
}

void followEvent(Host &H, const Call &C) {
  const Effect Does = C.intrinsic().Does;
  const unsigned Index = Does == Effect::ElapsedTime ? 2 : 0;
  if (C.Arguments.size() <= Index || C.Arguments[Index].From.has(Provenance::Inexact))
    return H.mayWait();
  Recording &Event = H.Events[C.Arguments[Index].Bits[0] >> 1];
  Backlog &Queue = H.T.Now.Queue;
  if (Does == Effect::RecordEvent)
    H.Watcher.onRecord(Event = {H.T.mark(), C.Op.Site});
  else if (Does == Effect::ElapsedTime)
    H.Watcher.onElapsedTime(C.Op.Site, Event, Queue);
  else
    Queue.Waited = Event.When != 0 ? std::max(Queue.Waited, Event.When) : H.T.mark();
}

void readClock(Host &H, const Call &C, const Value &Result) {
  Thread &T = H.T;
  // The program's own call is the one that was made since the launch.
  const auto Outer = llvm::find_if(
      T.Frames, [&](const auto &F) { return F->Site && F->Entered > T.Now.Queue.Launched; });
  const auto Log = [&](const Value &Reading) {
    for (const UnknownId Id : Reading.From.unknowns())
      H.Watcher.onClock(Outer == T.Frames.end() ? C.Op.Site : (*Outer)->Site, Id, T.mark(),
                        T.Now.Queue);
  };
  const auto Form = C.intrinsic().detail<ClockForm>();
  if (Form == ClockForm::Result)
    return Log(Result);
  const unsigned Index = Form == ClockForm::SecondArgument ? 1 : 0;
  const Value *Home = Form == ClockForm::TimePoint ? C.Destination
                      : Index < C.Arguments.size() ? &C.Arguments[Index]
                                                   : nullptr;
  // Ticks, or else seconds and a fraction.
  for (std::int64_t Part = 0; Home && Part < (Form == ClockForm::TimePoint ? 1 : 2); ++Part) {
    const Value Reading = derived(T, {}, ir::LongType, C.Op.Site, Part + 1);
    write(T, advance(*Home, Part * ir::LongType.Bytes), ir::LongType, Reading);
    Log(Reading);
  }
}

} // namespace

Value scalarArgument(Thread &T, const Call &C, unsigned Index) {
  const ir::Type &Type = T.Code.Types[C.described(Index).Type];
  return C.described(Index).IsObject && Type.IsScalar
             ? read(T, C.Arguments[Index], Type.scalar(), C.Op.Site)
             : C.Arguments[Index];
}

bool followRuntime(Host &H, const Call &C, const Value &Result) {
  const Effect Does = C.intrinsic().Does;
  // The state that a loop's last iteration leaves is dropped, so its events must be too.
  if (H.T.Late != 0 && Does >= Effect::RecordEvent && Does <= Effect::ReadClock)
    return true;
  if (Does == Effect::ReadClock) {
    readClock(H, C, Result);
    return true;
  }
  if (Does == Effect::VectorElement && C.This)
    H.Heap.add(Address(Result.Bits[0]), {MemoryKind::Heap, "std::vector", C.Op.Site},
               mix(C.This->Bits[0], 0), H.T.UnsureDepth);
  if (C.intrinsic().Orders == ir::Ordering::Device && Does != Effect::Transfer &&
      Does != Effect::TransferPitched)
    joinStreams(H);
  if (C.Arguments.empty())
    return false;
  switch (Does) {
  case Effect::Fill:
    fill(H, C);
    return true;
  case Effect::JoinStreams:
    followStream(H, C);
    return true;
  case Effect::CreateStream:
  case Effect::Capture:
    followStream(H, C);
    break;
  case Effect::SetAttribute:
    setAttribute(H, C);
    break;
  case Effect::Transfer:
  case Effect::TransferPitched:
    transfer(H, C);
    return true;
  case Effect::RecordEvent:
  case Effect::AwaitEvent:
  case Effect::ElapsedTime:
    followEvent(H, C);
    return true;
  case Effect::AllocateHeap:
    H.Heap.add(Address(Result.Bits[0]), {MemoryKind::Heap, C.Target->Name, C.Op.Site}, 0,
               H.T.UnsureDepth);
    return true;
  case Effect::CopyToSymbol:
    copyToSymbol(H.T, C);
    return false;
  case Effect::Allocate:
  case Effect::AllocatePitched:
    allocate(H, C);
    break;
  case Effect::PinMemory:
    if (H.allocationOf(C.Arguments[0]).Kind == MemoryKind::Unknown)
      H.Heap.loseAll();
    H.Heap.lose(Address(C.Arguments[0].Bits[0]));
    break;
  case Effect::DeviceAttribute:
  case Effect::DeviceProperties:
  case Effect::AskDevice:
    describeDevice(H.T, C);
    break;
  default:
    return false;
  }
  // The driver may wait for the GPU in these.
  H.mayWait();
  return true;
}

} // namespace cudalint::exec
