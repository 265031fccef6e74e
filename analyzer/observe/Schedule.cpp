#include "analyzer/observe/Schedule.h"

#include "analyzer/nvcc/Instructions.h"

namespace cudalint::observe {

using exec::Value;
using gpu::Operation;
using ir::Operator;

namespace {

/// Each takes a register until it arrives, so the compiler starts no more of them together.
constexpr std::size_t LoadsInFlight = 16;
/// In latencies of an instruction: from a comparison to the first instruction behind its branch.
constexpr double BranchSteps = 3;
/// The steps between two looks at the variables.
constexpr exec::Stamp CountingSteps = 200;

bool isLogic(Operator How) {
  return How == Operator::And || How == Operator::Or || How == Operator::Xor;
}

} // namespace

float Schedule::start(float Ready) {
  const float Start = std::max(Ready, Floor);
  if (Start <= Horizon)
    return Start;
  // The time up to the arrival of a load that missed is that load's.
  float Waited = 0;
  for (const float Arrival : Missing)
    if (Arrival <= Start)
      Waited = std::max(Waited, std::min<float>(Arrival - Horizon, Gpu.MemoryLatency));
  Done.ChainMisses += weight() * Waited / Gpu.MemoryLatency;
  Done.ChainCycles += weight() * (Start - Horizon - Waited);
  return Horizon = Start;
}

void Schedule::compute(const gpu::Work &Code, Value &Result, bool HasSlowPath) {
  if (Result.isConstant())
    return;
  const auto [Entry, IsNew] = Computed.try_emplace(Result.Shape.Root >> 1);
  if (IsNew) {
    Done += Code * weight();
    Entry->second = start(Result.From.Ready) + static_cast<float>(nvcc::latencyOf(Gpu, Code));
    if (HasSlowPath)
      Floor = start(Entry->second);
  }
  Result.From.Ready = std::max(Result.From.Ready, Entry->second);
}

void Schedule::operate(Operator How, const Value &A, const Value &B, ir::Scalar Type,
                       Value &Result) {
  if (Result.Shape.Root == A.Shape.Root || Result.Shape.Root == B.Shape.Root)
    return;
  const bool IsNew = !Computed.contains(Result.Shape.Root >> 1);
  if (Type.Kind == ir::Scalar::Float && How <= Operator::Div && !Result.isConstant() && IsNew)
    (Type.Bytes == 8 ? Done.DoubleFlops : Done.Flops) += weight() * gpu::laneCount(W->T.Now.Active);
  const bool IsSum = How == Operator::Add || How == Operator::Sub;
  const auto KeyOf = [](const Value &V, bool OfLogic) {
    return (V.Shape.Root >> 2) * 2 + (OfLogic ? 1 : 0);
  };
  for (const Value *Operand : {&A, &B})
    Done.Instructions += Absorbed.erase(Operand->Shape.Root >> 1) ? weight() : 0;
  const auto Absorbs = [&](const Value &V) { return Fusable.contains(KeyOf(V, !IsSum)); };
  if ((IsSum || isLogic(How)) && (Absorbs(A) || Absorbs(B))) {
    // The first of the two has counted the instruction, and its latency.
    const float Other = (Absorbs(A) ? B : A).From.Ready;
    const Value &Inner = Absorbs(A) ? A : B;
    Fusable.erase(KeyOf(Inner, !IsSum));
    if (Type.Kind == ir::Scalar::Float)
      Absorbed.insert(Inner.Shape.Root >> 1);
    Result.From.Ready = std::max<float>(
        Result.From.Ready,
        start(Other) + (Type == ir::DoubleType ? Gpu.DoubleLatency : Gpu.FloatLatency));
    Computed.try_emplace(Result.Shape.Root >> 1, Result.From.Ready);
    return;
  }
  if (IsNew && (How == Operator::Mul || (How == Operator::Shl && B.isConstant()) || isLogic(How)))
    Fusable.insert(KeyOf(Result, isLogic(How)));
  const gpu::Work Code =
      nvcc::costOfOperator(How, Type, B.isConstant() ? std::optional(B.Bits[0]) : std::nullopt);
  compute(Code, Result, /*HasSlowPath=*/Type.Kind == ir::Scalar::Float && Code.Specials > 0);
}

void Schedule::convert(ir::Scalar From, ir::Scalar To, Value &Result) {
  if (const gpu::Work Code = nvcc::costOfConversion(From, To); From != To && Code.Instructions > 0)
    compute(Code, Result);
}

void Schedule::index(Value &Pointer) { compute({.Instructions = 1}, Pointer); }

void Schedule::call(const exec::Call &C, Value &Result) {
  const ir::Type &Type = W->T.Code.Types[C.Shape.Result];
  const gpu::Work Code = nvcc::costOfCall(*C.Target, C.Shape, Type.scalar());
  if (C.intrinsic().Does == ir::Effect::Atomic)
    return receive(Result);
  if (Code.Instructions == 0)
    return;
  for (const Value &Argument : C.Arguments)
    Result.From.Ready = std::max(Result.From.Ready, Argument.From.Ready);
  if (C.intrinsic().isComputed())
    return compute(Code, Result, nvcc::hasSlowPath(*C.Target, Type.scalar()));
  Done += Code * weight();
  Result.From.Ready = start(Result.From.Ready) + static_cast<float>(nvcc::latencyOf(Gpu, Code));
}

void Schedule::issue(std::uint64_t Instructions, unsigned TensorFlops) {
  Done += gpu::Work{.Instructions = static_cast<double>(Instructions),
                    .TensorFlops = static_cast<double>(TensorFlops)} *
          weight();
}

void Schedule::receive(Value &Loaded) { Loaded.From.Ready = LastLoad; }

void Schedule::branch(const Value &Condition) {
  if (Condition.isConstant())
    return;
  // Half of all branches become predicates.
  Done.Instructions += weight() / 2;
  Floor = start(Condition.From.Ready);
}

void Schedule::repeat() {
  Done.Instructions += weight() * 2;
  Floor = start(Horizon + static_cast<float>(BranchSteps * Gpu.FloatLatency));
  countRegisters();
}

void Schedule::meet() {
  Floor = start(Horizon + static_cast<float>(Gpu.BarrierLatency));
  countRegisters();
}

void Schedule::request(const AccessEvent &Event, bool Misses) {
  const bool IsShared = Event.First.space() == Space::Shared;
  float &Stored = LastStore[IsShared ? 1 : 0];
  float Ready = Event.Pointer.From.Ready;
  if (Event.Made.Op == Operation::Store || Event.Made.Op == Operation::Atomic) {
    // A struct is stored from the registers that the latest loads filled.
    const float Data = Event.Made.IsAsync  ? 0
                       : Event.Made.Stored ? Event.Made.Stored->From.Ready
                                           : LastLoad;
    Stored = Ready = start(std::max(Ready, Data));
    LastStoreTo[Event.First.base().bits()] = {Ready, Event.Pointer.Shape.Root};
    countRegisters();
    if (Event.Made.Op == Operation::Atomic)
      LastLoad = Ready + static_cast<float>(IsShared ? 2 * Gpu.SharedLatency : Gpu.L2Latency);
    return;
  }
  if (Event.Made.IsAsync)
    return;
  if (!Event.Target->IsRestrict)
    Ready = std::max(Ready, Stored);
  else if (const auto [When, Root] = LastStoreTo.lookup(Event.First.base().bits());
           Root != Event.Pointer.Shape.Root)
    Ready = std::max(Ready, When);
  if (Misses && Missing.size() == LoadsInFlight)
    Ready = std::max(Ready, Missing.front());
  const float Arrival = start(Ready) + static_cast<float>(IsShared ? Gpu.SharedLatency
                                                          : Misses ? Gpu.MemoryLatency
                                                                   : Gpu.L1Latency);
  // A hit on a line that is still on its way arrives with it.
  LastLoad = IsShared || Missing.empty() ? Arrival : std::max(Arrival, Missing.back());
  if (Misses && Missing.size() == LoadsInFlight)
    Missing.pop_front();
  if (Misses)
    Missing.push_back(Arrival);
}

/// Each element of an array is taken to be alive, and every other scalar.
void Schedule::countRegisters() {
  const exec::Thread &T = W->T;
  if (LastCount != 0 && T.Clock - LastCount < CountingSteps)
    return;
  LastCount = T.Clock;
  double Bytes = 0;
  for (const auto [Index, Home] : llvm::enumerate(T.Slots))
    if (const exec::Contents *Held = T.Now.Locals.find(Index); Held && !Home.IsKernelParameter)
      for (const exec::Cell &C : Held->Cells)
        if (!C.Held.isConstant() && C.Held.From.has(Provenance::Thread | Provenance::Scattered))
          Bytes += std::max<double>(C.Type.Bytes, 2) / (Home.HoldsArray ? 1 : 2);
  Registers = std::max(Registers, static_cast<unsigned>(Bytes / gpu::BankBytes));
}

} // namespace cudalint::observe
