// The probe around a launch. It times it, and writes what the other probes counted to a log:
//   launch PROBE MILLISECONDS THREADS [KERNEL]
//   counts PROBE LAUNCH_PROBE ORDINAL FIRST SECOND THIRD
//   buffer PROBE ARGUMENT DIGEST
//   error TEXT
#pragma once

#include "probe_buffers.cuh"
#include "probe_counts.cuh"

// The probes go by these names, since one may stand in a macro with a parameter `block`.
#define CUDA_LINT_ADDRESS ::cuda_lint::address
#define CUDA_LINT_COPY ::cuda_lint::copy
#define CUDA_LINT_POINTER ::cuda_lint::pointer
#define CUDA_LINT_OBJECT ::cuda_lint::object
#define CUDA_LINT_WAY ::cuda_lint::way
#define CUDA_LINT_BLOCK ::cuda_lint::Launch::block
#define CUDA_LINT_STREAM ::cuda_lint::Launch::stream
#define CUDA_LINT_BUFFER ::cuda_lint::Launch::buffer

#ifdef __CUDACC__
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <tuple>
#include <vector>

namespace cuda_lint {

/// One for the whole program. It is never destroyed, as it is still needed at exit.
struct Session {
  std::recursive_mutex Lock;
  std::FILE *Log = std::fopen(CUDA_LINT_LOG, "a");
  std::vector<const void *> Files; ///< The symbol of each source file's counters.
  unsigned Ordinals[CUDA_LINT_PROBES] = {};
  /// How often a site has launched from one instance of a template, and through one pointer.
  std::map<std::tuple<int, const char *, const void *>, unsigned> Repeats;

  static Session &get() {
    static Session *const Only = new Session;
    return *Only;
  }

  bool succeeds(cudaError_t Status) {
    if (Status != cudaSuccess)
      write("error %s\n", cudaGetErrorString(Status));
    return Status == cudaSuccess;
  }

  template <typename... Fields> void write(const char *Format, Fields... Values) {
    if (Log) {
      std::fprintf(Log, Format, Values...);
      std::fflush(Log);
    }
  }

  /// Logs the counters as those of one launch, or of no particular one, and starts them afresh.
  void collect(int Launch, unsigned Ordinal, bool Pauses = false) {
#ifdef CUDA_LINT_COUNTS
    static Counters Seen;
    for (const void *File : Files) {
      if (!succeeds(cudaMemcpyFromSymbol(&Seen, File, sizeof Seen)))
        return;
      for (int Probe = 0; Probe < CUDA_LINT_PROBES; ++Probe) {
        unsigned long long Sums[CounterKinds] = {};
        for (auto &Copy : Seen.Counts[Probe])
          for (int Kind = 0; Kind < CounterKinds; ++Kind) {
            Sums[Kind] += Copy[Kind];
            Copy[Kind] = 0;
          }
        if (Sums[0] != 0)
          write("counts %d %d %u %llu %llu %llu\n", Probe, Launch, Ordinal, Sums[0], Sums[1],
                Sums[2]);
      }
      Seen.IsPaused = Pauses;
      succeeds(cudaMemcpyToSymbol(File, &Seen, sizeof Seen));
    }
#endif
  }
};

/// Keeps a stream busy while the host queues an event and a launch, so that the time which the host
/// takes for that does not count as the kernel's.
template <typename Count> __global__ void hold(Count Cycles) {
  for (const long long Begin = clock64(); clock64() - Begin < Cycles;)
    ;
}

template <typename Number> __global__ void print(Number Some) {
  if (Some != 0)
    printf("%d", Some);
}

/// The driver makes a larger stack, or the buffer of `printf`, in the first launch that needs it.
/// That takes up to milliseconds, which would count as the kernel's.
inline void prepareDriver(cudaStream_t Stream) {
  const char *Frame = std::getenv("CUDA_LINT_STACK_BYTES");
  const std::size_t Needed = Frame ? std::strtoul(Frame, nullptr, 10) : 0;
  std::size_t Had = 0;
  Session &Run = Session::get();
  if (Run.succeeds(cudaDeviceGetLimit(&Had, cudaLimitStackSize)) && Needed > Had)
    Run.succeeds(cudaDeviceSetLimit(cudaLimitStackSize, Needed));
#ifndef CUDA_LINT_SETS_LIMITS // That is an error once a kernel that prints has run.
  print<<<1, 1, 0, Stream>>>(0);
#endif
}

/// Lives as long as the expression that launches.
class Launch {
public:
  /// \p Kernel is given if the site launches through a pointer. In the body of a macro there is
  /// one for each use, and \p Probe is -1 in those of the others.
  Launch(int Probe, const char *Caller, const void *Kernel = nullptr)
      : Probe(Probe), Caller(Caller), Kernel(Kernel), Guard(Session::get().Lock), Outer(current()) {
    if (Probe >= 0 || !Outer || Outer->Caller != Caller)
      current() = this;
  }

  ~Launch() {
    current() = Outer;
    if (!Start)
      return;
    Session &Run = Session::get();
    const char *Name = "";
#if CUDART_VERSION >= 12030
    if (Kernel)
      Run.succeeds(cudaFuncGetName(&Name, Kernel));
#endif
    float Milliseconds = 0;
    if (Run.succeeds(cudaEventRecord(Stop, Stream)) && Run.succeeds(cudaEventSynchronize(Stop)) &&
        Run.succeeds(cudaEventElapsedTime(&Milliseconds, Start, Stop)))
      Run.write("launch %d %f %u %s\n", Probe, Milliseconds, Threads, Name);
    Run.succeeds(cudaEventDestroy(Start));
    Run.succeeds(cudaEventDestroy(Stop));
    Run.collect(Probe, Ordinal);
    if (!IsFirst || !isCompared())
      return;
    for (const Buffer &Next : Buffers) {
      std::vector<char> Bytes(bytesFrom(Next.Start));
      if (!Bytes.empty() &&
          Run.succeeds(cudaMemcpy(Bytes.data(), Next.Start, Bytes.size(), cudaMemcpyDefault)))
        Run.write("buffer %d %d %s\n", Probe, Next.Argument, digestOf(Next, Bytes).c_str());
    }
  }

  template <typename T> static T *buffer(int Argument, T *Start) {
    current()->Buffers.push_back({const_cast<const typename std::remove_cv<T>::type *>(Start),
                                  Argument, sizeof(T),
                                  Real<typename std::remove_cv<T>::type>::Number});
    return Start;
  }
  /// In another instance of a template, the argument may be no pointer.
  template <typename T> static T buffer(int /*Argument*/, T Other) { return Other; }

  static dim3 block(dim3 Shape) {
    current()->Threads = Shape.x * Shape.y * Shape.z;
    return Shape;
  }

  static cudaStream_t stream(cudaStream_t Stream) {
    current()->begin(Stream);
    return Stream;
  }

private:
  static Launch *&current() {
    static Launch *Innermost = nullptr;
    return Innermost;
  }

  /// The first four launches of a site count, and then the 8th, the 16th and so on.
  static bool isCounted(unsigned Ordinal) { return Ordinal <= 4 || (Ordinal & (Ordinal - 1)) == 0; }

  bool isCompared() const {
    static const std::set<int> Compared{CUDA_LINT_COMPARED};
    return Compared.count(Probe) != 0;
  }

  void begin(cudaStream_t Given) {
    Session &Run = Session::get();
    cudaStreamCaptureStatus Capture = cudaStreamCaptureStatusNone;
    // A launch that is being captured into a graph does not run now, and must not be waited for.
    if (Probe < 0 || !Run.succeeds(cudaStreamIsCapturing(Given, &Capture)) ||
        Capture != cudaStreamCaptureStatusNone)
      return;
    Stream = Given;
    Ordinal = ++Run.Ordinals[Probe];
    const unsigned Repeats = ++Run.Repeats[std::make_tuple(Probe, Caller, Kernel)];
    IsFirst = Repeats == 1;
    Run.collect(-1, 0, !isCounted(Repeats));
    if (!Run.succeeds(cudaEventCreate(&Stop)) || !Run.succeeds(cudaEventCreate(&Start)))
      return;
    if (isCompared() && IsFirst)
      prepareDriver(Stream);
    if (isCompared())
      hold<<<1, 1, 0, Stream>>>(50000);
    Run.succeeds(cudaEventRecord(Start, Stream));
  }

  int Probe;
  const char *Caller;
  const void *Kernel;
  std::lock_guard<std::recursive_mutex> Guard;
  Launch *Outer;
  unsigned Ordinal = 0, Threads = 0;
  bool IsFirst = false;
  std::vector<Buffer> Buffers;
  cudaStream_t Stream = nullptr;
  cudaEvent_t Start = nullptr, Stop = nullptr;
};

#ifdef CUDA_LINT_COUNTS
/// Launches that have no probe leave their counts behind, until the device is reset or we exit.
inline void collectTheRest() {
  Session &Run = Session::get();
  const std::lock_guard<std::recursive_mutex> Guard(Run.Lock);
  if (Run.succeeds(cudaDeviceSynchronize()))
    Run.collect(-1, 0);
}

static const bool IsRegistered = [] {
  Session &Run = Session::get();
  Run.Files.push_back(&FileCounters);
  // The runtime has to start first, so that it ends after us.
  return Run.Files.size() == 1 && Run.succeeds(cudaFree(nullptr)) &&
         std::atexit(collectTheRest) == 0;
}();

inline cudaError_t resetDevice() {
  collectTheRest();
  return cudaDeviceReset();
}
#endif

} // namespace cuda_lint

#ifdef CUDA_LINT_COUNTS
#define cudaDeviceReset() cuda_lint::resetDevice()
#endif
#endif
