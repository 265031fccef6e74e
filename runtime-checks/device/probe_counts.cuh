// The probes that count what a warp's accesses and branches cost. Each passes its operand through.
#pragma once

namespace cuda_lint {

/// The same order as gpu::Operation.
enum Operation { Load, Store, Atomic };
enum Space { Global, Shared };

#if defined(__CUDACC__) && defined(CUDA_LINT_COUNTS)

/// For an access: requests, their cost, and their ideal. For a branch: tests, splits, and lanes.
constexpr int CounterKinds = 3;
/// Multiprocessors add to different copies, so that they do not queue.
constexpr int CounterCopies = 32;

struct Counters {
  unsigned long long Counts[CUDA_LINT_PROBES][CounterCopies][CounterKinds];
  int IsPaused;
};

/// Each source file has its own, since the files are not linked on the device.
static __device__ Counters FileCounters;

#endif
#if defined(__CUDA_ARCH__) && defined(CUDA_LINT_COUNTS)

// All of this is inlined. After a loop with a call in it, a warp that has split does not come
// together again, and every later probe would see single lanes.

static __device__ __forceinline__ unsigned laneId() {
  unsigned Lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(Lane));
  return Lane;
}

static __device__ __forceinline__ unsigned long long *countsOf(int Probe) {
  unsigned Multiprocessor;
  asm("mov.u32 %0, %%smid;" : "=r"(Multiprocessor));
  return FileCounters.Counts[Probe][Multiprocessor % CounterCopies];
}

/// How many executions this one counts for, or 0. Of a large grid about 512 blocks count, spread by
/// a hash. Once there is plenty, executions are drawn at random and weighted, which keeps the mean.
static __device__ __forceinline__ unsigned weightOf(int Probe, unsigned Mask) {
  constexpr unsigned Plenty = 20000;
  constexpr unsigned Scramble = 2654435761u;
  const unsigned Rank = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned Every = gridDim.x * gridDim.y * gridDim.z / 512;
  if (Probe < 0 || FileCounters.IsPaused || (Every > 1 && (Rank * Scramble >> 8) % Every != 0))
    return 0;
  const unsigned Weight = __ldcg(countsOf(Probe)) / Plenty + 1;
  return __shfl_sync(Mask, ((unsigned)clock() * Scramble >> 8) % Weight == 0 ? Weight : 0,
                     __ffs(Mask) - 1);
}

static __device__ __forceinline__ void tally(int Probe, unsigned long long Weight, unsigned Mask,
                                             unsigned Second, unsigned Third) {
  if (laneId() == __ffs(Mask) - 1) {
    unsigned long long *Counts = countsOf(Probe);
    atomicAdd(Counts, Weight);
    atomicAdd(Counts + 1, Weight * Second);
    atomicAdd(Counts + 2, Weight * Third);
  }
  __syncwarp(Mask);
}

/// The lanes of \p Mask that have this lane's \p Key.
static __device__ __forceinline__ unsigned matching(unsigned Mask, unsigned long long Key) {
#if __CUDA_ARCH__ >= 700
  return __match_any_sync(Mask, Key);
#else
  unsigned Same = 0;
  for (unsigned Left = Mask; Left != 0; Left &= Left - 1)
    Same |= __shfl_sync(Mask, Key, __ffs(Left) - 1) == Key ? Left & -Left : 0;
  return Same;
#endif
}

static __device__ __forceinline__ bool isFirstOf(unsigned Lanes) {
  return laneId() == __ffs(Lanes) - 1;
}

static __device__ __forceinline__ unsigned groupOf(unsigned Size) {
  return Size == 32 ? ~0u : ((1u << Size) - 1) << (laneId() / Size * Size);
}

/// The passes that this lane's \p Group needs. A unit is as wide as the access, or as a bank.
static __device__ __forceinline__ unsigned
passesOf(unsigned Mask, unsigned Group, unsigned SameUnit, unsigned SameBank, bool Broadcasts) {
  const unsigned Wanting = __ballot_sync(Mask, !Broadcasts || isFirstOf(SameUnit & Group));
  const unsigned Queue = __popc(SameBank & Wanting & Group);
  unsigned Passes = 0;
  for (unsigned Level = 1, Longer; (Longer = __ballot_sync(Mask, Queue >= Level)) != 0; ++Level)
    Passes += (Longer & Group) != 0;
  return Passes;
}

/// Follows gpu::wavefronts().
static __device__ __forceinline__ unsigned wavefronts(unsigned Mask, unsigned long long Address,
                                                      unsigned Bytes, int Kind) {
  const unsigned Unit = Bytes < 4 ? 4 : Bytes;
  const unsigned Size = 128 / Unit;
  const unsigned SameUnit = matching(Mask, Address / Unit);
  const unsigned SameBank = matching(Mask, Address / Unit % Size);
  unsigned Group = groupOf(Size);
  unsigned Passes = passesOf(Mask, Group, SameUnit, SameBank, Kind != Atomic);
  if (Size < 32 && Kind == Load) {
    const unsigned Agreeing = SameUnit | ~Mask;
    const bool PairsWithNext = __all_sync(Mask, Agreeing >> (laneId() ^ 1) & 1);
    const bool PairsWithSecond = __all_sync(Mask, Agreeing >> (laneId() ^ 2) & 1);
    if (passesOf(Mask, groupOf(2 * Size), SameUnit, SameBank, true) == 1 &&
        (PairsWithNext || PairsWithSecond)) {
      Group = groupOf(2 * Size);
      Passes = 1;
    }
  }
  unsigned Total = 0;
  for (unsigned Leaders = __ballot_sync(Mask, isFirstOf(Mask & Group)); Leaders != 0;
       Leaders &= Leaders - 1)
    Total += __shfl_sync(Mask, Passes, __ffs(Leaders) - 1);
  return Total;
}

static __device__ __forceinline__ void countAccess(int Probe, const void *Pointer, unsigned Bytes,
                                                   int Where, int Kind, unsigned Lanes = 32) {
  const unsigned Active = __activemask();
  const unsigned Weight = weightOf(Probe, Active);
  if (Weight == 0)
    return;
  const bool IsThere =
      laneId() < Lanes && (Where == Shared ? __isShared(Pointer) : __isGlobal(Pointer));
  const unsigned Mask = __ballot_sync(Active, IsThere);
  if (IsThere) {
    const auto Address = reinterpret_cast<unsigned long long>(Pointer);
    const unsigned Actual =
        Where == Shared ? wavefronts(Mask, Address, Bytes, Kind)
                        : __popc(__ballot_sync(Mask, isFirstOf(matching(Mask, Address / 32))));
    const unsigned PerPass = Where == Shared ? 128 : 32;
    const unsigned Needed = (__popc(Mask) * Bytes + PerPass - 1) / PerPass;
    tally(Probe, Weight, Mask, Actual, Needed < Actual ? Needed : Actual);
  }
  __syncwarp(Active);
}

/// Follows gpu::copyWavefronts().
static __device__ __forceinline__ unsigned copyWavefronts(unsigned Mask, unsigned long long To,
                                                          unsigned long long From, unsigned Bytes,
                                                          bool IsCached) {
  const unsigned Size = 128 / Bytes;
  const unsigned Group = groupOf(Size) & Mask;
  const auto Count = [&](unsigned Peers, unsigned long long Key) {
    return __popc(__ballot_sync(Mask, isFirstOf(matching(Mask, Key) & Peers)) & Peers);
  };
  unsigned Peers = Group, Passes = 0;
  if (IsCached) {
    // The lanes that store in one round: the last address of each bank, then the one before it.
    const unsigned Same = matching(Mask, To) & Group;
    const unsigned Lasts = __ballot_sync(Mask, laneId() == 31 - __clz(Same));
    const unsigned Rivals = matching(Mask, To / Bytes % Size) & Group & Lasts;
    Peers &= matching(Mask, __popc(Rivals >> (31 - __clz(Same))));
    Passes = passesOf(Mask, Peers, matching(Mask, From / Bytes),
                      matching(Mask, From / Bytes % Size), true);
  } else {
    const unsigned Target = To % 128 / 16, Source = From % 128 / 16;
    Peers &= matching(Mask, To / 128) & matching(Mask, From / 128);
    const unsigned Exchanges = Count(Peers, Target ^ Source);
    const unsigned Rotations =
        Count(Peers, (Target / 2 - Source / 2) % 4 * 2 + (Target ^ Source) % 2);
    Passes = Exchanges < Rotations ? Exchanges : Rotations;
  }
  unsigned Total = 0;
  for (unsigned Leaders = __ballot_sync(Mask, isFirstOf(Peers)); Leaders != 0;
       Leaders &= Leaders - 1)
    Total += __shfl_sync(Mask, Passes, __ffs(Leaders) - 1);
  return Total;
}

/// PTX has an address as a pointer, as a number, or as a number within shared memory.
template <typename T> static __device__ __forceinline__ const void *generic(T Address, int Where) {
  const auto Number = (unsigned long long)Address;
  return Where == Shared && Number >> 32 == 0 ? __cvta_shared_to_generic(Number)
                                              : (const void *)Number;
}

static __device__ __forceinline__ void countCopy(int Probe, const void *To, const void *From,
                                                 unsigned Bytes, bool IsCached) {
  const unsigned Mask = __activemask();
  if (const unsigned Weight = weightOf(Probe, Mask)) {
    const unsigned Actual =
        copyWavefronts(Mask, (unsigned long long)To, (unsigned long long)From, Bytes, IsCached);
    const unsigned Needed = (__popc(Mask) * Bytes + 127) / 128;
    tally(Probe, Weight, Mask, Actual, Needed < Actual ? Needed : Actual);
  }
}

static __device__ __forceinline__ void countBranch(int Probe, unsigned long long Way) {
  const unsigned Mask = __activemask();
  if (const unsigned Weight = weightOf(Probe, Mask))
    tally(Probe, Weight, Mask, matching(Mask, Way) != Mask, __popc(Mask));
}

#define CUDA_LINT_COUNT(CALL) CALL
#else
#define CUDA_LINT_COUNT(CALL)
#endif

#ifdef __CUDACC__
#define CUDA_LINT_ANYWHERE static __host__ __device__ __forceinline__
#else
#define CUDA_LINT_ANYWHERE static inline
#endif

/// A struct moves in pieces of its alignment. \p Merged is the width of the instruction, if the
/// compiler joins this access with its neighbours.
template <typename T>
CUDA_LINT_ANYWHERE T *pointer(int Probe, int Where, int Kind, unsigned Merged, T *Target) {
  CUDA_LINT_COUNT(countAccess(Probe, (const void *)Target,
                              Merged > alignof(T) ? Merged
                              : alignof(T) < 16   ? alignof(T)
                                                  : 16,
                              Where, Kind));
  return Target;
}

template <typename T>
CUDA_LINT_ANYWHERE T &&object(int Probe, int Where, int Kind, unsigned Merged, T &&Target) {
  pointer(Probe, Where, Kind, Merged, __builtin_addressof(Target));
  return static_cast<T &&>(Target);
}

/// For the operand of inline PTX, whose first \p Lanes lanes give an address.
template <typename T>
CUDA_LINT_ANYWHERE T address(int Probe, int Where, int Kind, unsigned Bytes, unsigned Lanes,
                             T Address) {
  CUDA_LINT_COUNT(countAccess(Probe, generic(Address, Where), Bytes, Where, Kind, Lanes));
  return Address;
}

/// The same for the destination of a `cp.async`.
template <typename S, typename T>
CUDA_LINT_ANYWHERE T copy(int Probe, unsigned Bytes, bool IsCached, S From, T To) {
  CUDA_LINT_COUNT(countCopy(Probe, generic(To, Shared), generic(From, Global), Bytes, IsCached));
  return To;
}

/// A probe in the body of a macro counts only for the use on these lines.
CUDA_LINT_ANYWHERE constexpr int within(int Probe, int Line, int First, int Last) {
  return First <= Line && Line <= Last ? Probe : -1;
}

template <typename T> CUDA_LINT_ANYWHERE T way(int Probe, T Way) {
  CUDA_LINT_COUNT(countBranch(Probe, (unsigned long long)Way));
  return Way;
}

#undef CUDA_LINT_ANYWHERE
#undef CUDA_LINT_COUNT

} // namespace cuda_lint
