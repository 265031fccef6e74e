// Follows what calls on the host do to its memory, its events and the GPU's backlog.

#include "analyzer/warp/Interpreter.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSwitch.h>

namespace cudalint::warp {

using namespace clang;

namespace {

/// Of a function that gives the pointer through its first argument.
MemoryKind kindAllocatedBy(llvm::StringRef Name) {
  return llvm::StringSwitch<MemoryKind>(Name)
      .Cases({"cudaMalloc", "cudaMallocAsync", "cudaMallocPitch"}, MemoryKind::Device)
      .Cases({"cudaMallocHost", "cudaHostAlloc", "cudaMallocManaged"}, MemoryKind::Pinned)
      .Case("posix_memalign", MemoryKind::Heap)
      .Default(MemoryKind::Unknown);
}

/// A `std::vector` with the usual allocator.
bool isPlainVector(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || plainName(Instance) != "vector" || !Instance->isInStdNamespace() ||
      Instance->getTemplateArgs().size() != 2)
    return false;
  const CXXRecordDecl *Allocator = Instance->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return plainName(Allocator) == "allocator" && Allocator->isInStdNamespace();
}

/// Whether a call that is not followed is sure not to wait for the GPU.
bool returnsAtOnce(const FunctionDecl *Function) {
  const llvm::StringRef Name = plainName(Function);
  if (Name.starts_with("cuda"))
    return llvm::is_contained({"cudaGetLastError", "cudaPeekAtLastError", "cudaGetErrorString",
                               "cudaGetErrorName", "cudaMemsetAsync", "cudaStreamWaitEvent"},
                              Name) ||
           isLaunchFunction(Function);
  // The standard library may call back into the program.
  if (isInNamespace(Function, "std"))
    return !llvm::is_contained({"join", "get", "wait", "for_each", "invoke", "reset"}, Name) &&
           Function->getOverloadedOperator() != OO_Call;
  return Function->getBuiltinID() != 0 || Function->isConstexpr();
}

} // namespace

Allocation Interpreter::allocationOf(const Value &Pointer, unsigned Depth) const {
  const Address At(Pointer.Bits[0]);
  if (Pointer.From.has(Origin::Shaky) || Host.IsUnreliable)
    return {};
  const Object *Home = At.space() == Space::Static ? Code.objectAt(At) : nullptr;
  const ValueDecl *Variable = Home ? Home->Declaration
                              : At.space() == Space::Local && At.object() < Slots.size()
                                  ? Slots[At.object()].Declaration
                                  : nullptr;
  if (!Variable)
    return Host.allocationAt(At, Depth);
  const auto IsWritten = [](const Attr *A) { return A && !A->isImplicit(); };
  const bool IsOnDevice = IsWritten(Variable->getAttr<CUDAConstantAttr>()) ||
                          IsWritten(Variable->getAttr<CUDADeviceAttr>()) ||
                          !Code.isInProject(Variable);
  if (IsOnDevice || Depth > 0 || Host.isLost(At))
    return {};
  return {MemoryKind::Variable, Variable->getNameAsString()};
}

void Interpreter::touchOnHost(const Value &Pointer, const Expr *Site) {
  if (Address(Pointer.Bits[0]).space() != Space::Static || Pointer.From.has(Origin::Shaky) ||
      Muted != 0 || Frames.empty() || frame().Charged || !Site || !Now.isLive())
    return;
  if (Allocation Memory = Host.allocationAt(Address(Pointer.Bits[0]), UnsureDepth);
      Memory.Kind == MemoryKind::Device)
    Host.add({HostFact::DeviceMemoryTouched, Site->IgnoreParens(), nullptr, std::move(Memory)});
}

void Interpreter::followCopy(const Call &C) {
  const llvm::StringRef Name = plainName(C.Function);
  const bool IsPitched = Name.contains("2D");
  const unsigned Direction = IsPitched ? 6 : 3;
  if (C.Arguments.size() <= Direction)
    return;
  const Value &Kind = C.Arguments[Direction];
  bool IsPinned = true;
  for (const unsigned Index : {0U, IsPitched ? 2U : 1U}) {
    // In a cudaMemcpyKind below cudaMemcpyDefault, bit 0 puts the destination on the device and bit
    // 1 the source.
    const bool SaysDevice = (Kind.Bits[0] >> (Index == 0 ? 0 : 1) & 1) != 0;
    const Allocation Sure = allocationOf(C.Arguments[Index], UnsureDepth);
    if (Kind.From.isCertain() && Kind.Bits[0] < 4 &&
        (SaysDevice ? Sure.isPageable() : Sure.Kind == MemoryKind::Device))
      Host.add({Index == 0 ? HostFact::WrongDestination : HostFact::WrongSource, C.Site,
                C.Written[Index], Sure});
    const Allocation Memory = allocationOf(C.Arguments[Index]);
    IsPinned &= Memory.isAligned();
    if (Memory.Kind == MemoryKind::Heap && Name.ends_with("Async") && Kind.Bits[0] != 0)
      Host.add({HostFact::PageableCopy, C.Site, C.Written[Index], Memory,
                !IsPitched && C.Arguments[2].From.isKnown() ? std::optional(C.Arguments[2].Bits[0])
                                                            : std::nullopt});
  }
  if (!Name.ends_with("Async") || !IsPinned)
    Now.Queue.Waited = mark();
}

bool Interpreter::followEvent(const Call &C) {
  const llvm::StringRef Name = plainName(C.Function);
  const bool IsElapsed = Name.starts_with("cudaEventElapsedTime");
  const unsigned Index = IsElapsed ? 2 : 0;
  if (!Name.starts_with("cudaEvent") || C.Arguments.size() <= Index ||
      C.Arguments[Index].From.has(Origin::Shaky))
    return false;
  const std::uint64_t Event = C.Arguments[Index].Bits[0];
  const auto [When, Record] = Host.recordOf(Event);
  if (Name.starts_with("cudaEventRecord"))
    Host.recordEvent(Event, mark(), C.Site);
  else if (Name == "cudaEventSynchronize" && When != 0)
    Now.Queue.Waited = std::max(Now.Queue.Waited, When);
  else if (!IsElapsed)
    return false;
  else if (When > Now.Queue.Waited)
    Host.add({HostFact::EventNotAwaited, C.Site, Record});
  return true;
}

bool Interpreter::followClock(const Call &C, const Value &Result) {
  const llvm::StringRef Name = plainName(C.Function);
  std::optional<Value> Home;
  if (Name == "now" && isInNamespace(C.Function, "chrono") && C.Destination)
    Home = *C.Destination;
  else if (Name == "gettimeofday" && !C.Arguments.empty())
    Home = C.Arguments[0];
  else if (Name == "clock_gettime" && C.Arguments.size() == 2)
    Home = C.Arguments[1];
  else if (!llvm::is_contained({"clock", "omp_get_wtime", "MPI_Wtime"}, Name))
    return false;
  // The program's own call is the one that was made since the launch.
  const auto Outer = llvm::find_if(
      Frames, [&](const Frame *F) { return F->Site && F->Entered > Now.Queue.Launched; });
  const Expr *Site = Outer == Frames.end() ? C.Site : (*Outer)->Site;
  const auto Log = [&](const Value &Reading) {
    for (const UnknownId Id : Reading.From.unknowns())
      Host.readClock(Id, mark(), Now.Queue, Site);
  };
  if (!Home) {
    Log(Result);
    return true;
  }
  // Ticks, or else seconds and a fraction.
  for (std::int64_t Part = 0; Part < (Name == "now" ? 1 : 2); ++Part) {
    const Value Reading = derived({}, LongType, C.Site, Part + 1);
    write(advance(*Home, Part * LongType.Bytes), LongType, Reading);
    Log(Reading);
  }
  return true;
}

void Interpreter::followAllocation(const Call &C, const Value &Result) {
  const llvm::StringRef Name = plainName(C.Function);
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Function);
  if (Method && C.This && isPlainVector(Method->getParent()) &&
      (llvm::is_contained({"data", "front", "at"}, Name) ||
       Method->getOverloadedOperator() == OO_Subscript)) {
    Host.allocate(Address(Result.Bits[0]), {MemoryKind::Heap, "std::vector", C.Site},
                  mix(C.This->Bits[0], 0), UnsureDepth);
  } else if (llvm::is_contained({"malloc", "calloc", "aligned_alloc", "memalign"}, Name)) {
    Host.allocate(Address(Result.Bits[0]), {MemoryKind::Heap, Name.str(), C.Site}, 0, UnsureDepth);
  } else if (const MemoryKind Kind = kindAllocatedBy(Name);
             Kind != MemoryKind::Unknown && !C.Arguments.empty()) {
    const Value Made = unknown(mix(mix(keyOf(C.Site), Copy), C.Arguments[0].Bits[0]), PointerType);
    write(C.Arguments[0], PointerType, Made);
    Host.allocate(Address(Made.Bits[0]), {Kind, Name.str(), C.Site}, 0, UnsureDepth);
  }
}

void Interpreter::followOpaqueCall(const Call &C, const Value &Result) {
  if (Muted != 0 || !Now.isLive())
    return;
  if (!C.Function || (Code.isInProject(C.Function) && C.Function->getBuiltinID() == 0)) {
    // Code of the program that is not run may wait, pin what it is given, and set any global.
    if (!C.Function || !C.Function->hasBody())
      for (const Value &Argument : C.Arguments)
        Host.lose(Address(Argument.Bits[0]));
    HasMissedCode = true;
    Now.Queue.Waited = mark();
    return;
  }
  const llvm::StringRef Name = plainName(C.Function);
  if (Name.contains("HostRegister") && !C.Arguments.empty()) {
    if (allocationOf(C.Arguments[0]).Kind == MemoryKind::Unknown)
      Host.loseAll();
    Host.lose(Address(C.Arguments[0].Bits[0]));
  }
  if (llvm::is_contained({"cudaMemcpy", "cudaMemcpyAsync", "cudaMemcpy2D", "cudaMemcpy2DAsync"},
                         Name)) {
    followCopy(C);
    return;
  }
  if (followEvent(C) || followClock(C, Result))
    return;
  followAllocation(C, Result);
  if (!returnsAtOnce(C.Function))
    Now.Queue.Waited = mark();
}

} // namespace cudalint::warp
