// Measures the constants of the time model on the GPU at hand, and prints a card for `--gpu FILE`.
//
//   nvcc -O3 -arch=native bench/calibrate.cu -o calibrate && ./calibrate NAME > NAME.json
//
// Each constant has a kernel that is bound by it alone.

#include <cuda_fp16.h>
#include <mma.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <vector>

namespace {

constexpr int Threads = 256, WarpSize = 32, Turns = 4096, Chains = 8, Rounds = 16;
constexpr std::size_t BufferBytes = std::size_t{1} << 30;

void check(cudaError_t Status) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "calibrate: %s\n", cudaGetErrorString(Status));
  std::exit(EXIT_FAILURE);
}

__device__ std::size_t threadNumber() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }

__global__ void spin(long long Cycles) {
  for (const long long Start = clock64(); clock64() - Start < Cycles;) {
  }
}

__global__ void nothing() {}

/// The median time of \p Launch in nanoseconds, after \p Prepare and without the launch's latency.
template <typename Fn, typename PrepareFn> double timeOf(Fn Launch, PrepareFn Prepare) {
  cudaEvent_t Start = nullptr, Stop = nullptr;
  check(cudaEventCreate(&Start));
  check(cudaEventCreate(&Stop));
  std::vector<float> Times(7);
  for (float &Milliseconds : Times) {
    Prepare();
    spin<<<1, 1>>>(200'000);
    check(cudaEventRecord(Start));
    Launch();
    check(cudaGetLastError());
    check(cudaEventRecord(Stop));
    check(cudaEventSynchronize(Stop));
    check(cudaEventElapsedTime(&Milliseconds, Start, Stop));
  }
  std::sort(Times.begin(), Times.end());
  return 1e6 * Times[Times.size() / 2];
}

template <typename Fn> double timeOf(Fn Launch) {
  return timeOf(Launch, [] {});
}

/// \p Count independent chains of \p Step in each thread.
template <int Count, typename T, typename Fn> __global__ void repeat(T *Out, T Seed, Fn Step) {
  T Values[Count];
  for (int Chain = 0; Chain < Count; ++Chain)
    Values[Chain] = Seed + T(threadIdx.x + Chain) / T(1024);
#pragma unroll 16
  for (int Turn = 0; Turn < Turns; ++Turn)
    for (T &Value : Values)
      Value = Step(Value, Seed);
  for (const T Value : Values)
    if (Value == T(-7))
      *Out = Value;
}

struct MultiplyAdd {
  template <typename T> __device__ T operator()(T X, T Y) const { return X * Y + Y; }
};
struct Rotate {
  __device__ unsigned operator()(unsigned X, unsigned Y) const { return __funnelshift_l(X, Y, X); }
};
struct Logarithm {
  __device__ float operator()(float X, float /*Unused*/) const {
    asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(X));
    return X;
  }
};
struct Barrier {
  __device__ unsigned operator()(unsigned X, unsigned /*Unused*/) const {
    __syncthreads();
    return X;
  }
};

__constant__ unsigned Table[WarpSize];
struct Lookup {
  __device__ unsigned operator()(unsigned X, unsigned /*Unused*/) const {
    return Table[(X + threadIdx.x) % WarpSize];
  }
};

__global__ void multiplyMatrices(float *Out) {
#if __CUDA_ARCH__ >= 700
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, half, row_major> A;
  fragment<matrix_b, 16, 16, 16, half, col_major> B;
  fragment<accumulator, 16, 16, 16, float> Sums[4];
  fill_fragment(A, __float2half(*Out));
  fill_fragment(B, __float2half(*Out));
  for (int Index = 0; Index < 4; ++Index)
    fill_fragment(Sums[Index], Out[Index]);
  for (int Turn = 0; Turn < Turns; ++Turn)
    for (auto &Sum : Sums)
      mma_sync(Sum, A, B, Sum);
  for (const auto &Sum : Sums)
    for (const float Element : Sum.x)
      if (Element == -7)
        *Out = Element;
#endif
}

__global__ void chase(const unsigned *Next, unsigned *Out, int Steps) {
  unsigned At = 0;
  for (int Step = 0; Step < Steps; ++Step)
    At = Next[At];
  *Out = At;
}

__global__ void chaseShared(unsigned *Out, int Steps) {
  __shared__ unsigned Next[WarpSize];
  Next[threadIdx.x] = (threadIdx.x + 1) % WarpSize;
  __syncthreads();
  unsigned At = threadIdx.x;
  for (int Step = 0; Step < Steps; ++Step)
    At = Next[At];
  *Out = At;
}

template <typename T> __global__ void copy(T *Out, const T *In) {
  Out[threadNumber()] = In[threadNumber()];
}

/// The thread's item in a \p Round. The rounds are far apart, so that L1 cannot join their
/// requests.
__device__ unsigned itemOf(unsigned Thread, unsigned Round) {
  return Thread + Round * 677 * Threads;
}

/// Reads \p Count vectors past L1, again and again.
__global__ void sweep(const uint4 *In, unsigned *Out, unsigned Count) {
  unsigned Sum = 0;
#pragma unroll 8
  for (int Round = 0; Round < Turns; ++Round) {
    const uint4 Next = __ldcg(&In[itemOf(threadNumber(), Round) & (Count - 1)]);
    Sum += Next.x ^ Next.y ^ Next.z ^ Next.w;
  }
  if (Sum == 7)
    *Out = Sum;
}

/// Each lane stores one word, \p Stride words from the next, within \p Count.
__global__ void scatter(unsigned *Out, unsigned Stride, unsigned Count) {
  for (unsigned Round = 0; Round < Rounds; ++Round)
    Out[(itemOf(threadNumber(), Round) * Stride) & (Count - 1)] = Round;
}

/// The same with atomics.
template <typename T> __global__ void add(T *Sums, unsigned Stride, unsigned Count) {
  for (unsigned Round = 0; Round < Rounds; ++Round)
    atomicAdd(&Sums[(itemOf(threadNumber(), Round) * Stride) & (Count - 1)], T(Round));
}

__global__ void addShared(float *Out) {
  __shared__ float Sums[Threads];
  Sums[threadIdx.x] = 0;
  __syncthreads();
  for (int Turn = 0; Turn < Rounds; ++Turn)
    atomicAdd(&Sums[threadIdx.x / WarpSize * WarpSize], 1.0F);
  __syncthreads();
  Out[threadIdx.x] = Sums[threadIdx.x];
}

void print(const char *Key, double Number) { std::printf(",\n  \"%s\": %.4g", Key, Number); }

class Bench {
public:
  Bench() {
    check(cudaGetDeviceProperties(&Card, 0));
    check(cudaMalloc(&In, BufferBytes));
    check(cudaMalloc(&Out, BufferBytes));
    check(cudaMemset(In, 0, BufferBytes));
    check(cudaMemset(Out, 0, BufferBytes));
    constexpr double Cycles = 2e7;
    Gigahertz = Cycles / timeOf([&] { spin<<<1, 1>>>(Cycles); });
    Empty = timeOf([] { nothing<<<1, 1>>>(); });
    while (4 * CachedBytes <= static_cast<unsigned>(Card.l2CacheSize))
      CachedBytes *= 2;
    CachedBytes /= 2;
  }

  void describe(const char *Name) {
    std::printf("{\n  \"name\": \"%s\",\n  \"arch\": \"sm_%d%d\"", Name, Card.major, Card.minor);
    print("multiprocessors", Card.multiProcessorCount);
    print("gigahertz", Gigahertz);
    print("memory_gib", Card.totalGlobalMem / double(1 << 30));
    print("l2_mib", Card.l2CacheSize / double(1 << 20));
  }

  void arithmetic() {
    print("float_lanes", lanes(1.0F, MultiplyAdd()));
    print("integer_lanes", lanes(3U, Rotate()));
    print("double_lanes", lanes(1.0, MultiplyAdd()));
    print("special_lanes", lanes(1.0F, Logarithm()));
    const double Flops = 2.0 * 16 * 16 * 16 * 4 * Turns * 8 * Threads / WarpSize;
    print("tensor_flops",
          Card.major < 7 ? 0 : Flops / cyclesOf([&] {
                                 multiplyMatrices<<<8 * Card.multiProcessorCount, Threads>>>(
                                     as<float>());
                               }));
    print("constant_cycles", 1 / lanes(0U, Lookup()));
    print("float_latency", latency(1.0F, MultiplyAdd(), WarpSize));
    print("double_latency", latency(1.0, MultiplyAdd(), WarpSize));
    print("special_latency", latency(1.0F, Logarithm(), WarpSize));
    print("barrier_latency", latency(1U, Barrier(), Threads));
  }

  void latencies() {
    constexpr int Steps = 1 << 14;
    print("shared_latency",
          cyclesOf([&] { chaseShared<<<1, WarpSize>>>(as<unsigned>(), Steps); }) / Steps);
    print("l1_latency", chaseThrough(8 << 10, Steps, /*IsCold=*/false));
    print("l2_latency", chaseThrough(2 << 20, Steps, /*IsCold=*/false));
    MemoryLatency = chaseThrough(BufferBytes / 4, Steps, /*IsCold=*/true);
    print("memory_latency", MemoryLatency);
    check(cudaMemset(In, 0, BufferBytes));
  }

  void bandwidths() {
    const unsigned Blocks = BufferBytes / sizeof(uint4) / Threads;
    print("memory_gbs",
          2 * BufferBytes /
              (timeOf([&] { copy<<<Blocks, Threads>>>(as<uint4>(), static_cast<uint4 *>(In)); }) -
               Empty));
    const auto Sweep = [&](int Count, int Size) {
      return double(sizeof(uint4)) * Turns * Count * Size / cyclesOf([&] {
               sweep<<<Count, Size>>>(static_cast<uint4 *>(In), as<unsigned>(),
                                      CachedBytes / sizeof(uint4));
             });
    };
    print("l2_gbs", Sweep(8 * Card.multiProcessorCount, Threads) * Gigahertz);
    print("port_bytes", Sweep(1, 1024));
    const auto Scatter = [&](unsigned Stride) {
      return perLane(Many,
                     [&] { scatter<<<Many, Threads>>>(as<unsigned>(), Stride, CachedBytes / 4); });
    };
    print("line_store_ns", Scatter(WarpSize + 1));
    print("sector_store_ns", 8 * Scatter(1));
  }

  void atomics() {
    const auto Add = [&](int Blocks, unsigned Stride, unsigned Count) {
      return perLane(Blocks, [&] { add<<<Blocks, Threads>>>(as<float>(), Stride, Count); });
    };
    print("atomic_ns", Add(Many, WarpSize + 1, CachedBytes / 4));
    print("hot_atomic_ns", Add(512, 0, 1));
    print("hot_integer_atomic_ns",
          perLane(512, [&] { add<<<512, Threads>>>(as<unsigned>(), 0, 1); }));
    print("shared_atomic_cycles",
          cyclesOf([&] { addShared<<<8 * Card.multiProcessorCount, Threads>>>(as<float>()); }) /
              (8.0 * Threads * Rounds));
  }

  void blocks() {
    constexpr int Count = 1 << 20;
    print("block_start_ns", (timeOf([] { nothing<<<Count, WarpSize>>>(); }) - Empty) / Count);
    // So few bytes leave the memory idle, and a wave takes one load and the change of its blocks.
    constexpr int Size = 512;
    const double Waves = double(Count) * Size / Card.multiProcessorCount /
                         (Card.maxThreadsPerMultiProcessor / Size * Size);
    const double Wave =
        cyclesOf([&] { copy<<<Count, Size>>>(as<char>(), static_cast<char *>(In)); }) / Waves;
    print("block_latency", Wave - MemoryLatency);
    constexpr int Launches = 100;
    print("launch_ns", (timeOf(
                            [] {
                              for (int Launch = 0; Launch <= Launches; ++Launch)
                                nothing<<<1, 1>>>();
                            },
                            [] { spin<<<1, 1>>>(4'000'000); }) -
                        Empty) /
                           Launches);
  }

private:
  static constexpr int Many = 1 << 14;

  template <typename T> T *as() const { return static_cast<T *>(Out); }
  template <typename Fn> double cyclesOf(Fn Launch) const {
    return (timeOf(Launch) - Empty) * Gigahertz;
  }

  /// The nanoseconds for each lane and round of a launch of \p Blocks.
  template <typename Fn> double perLane(int Blocks, Fn Launch) const {
    return (timeOf(Launch) - Empty) / Rounds / Blocks / Threads;
  }

  /// The results that one multiprocessor gives in a cycle.
  template <typename T, typename Fn> double lanes(T Seed, Fn Step) const {
    return 8.0 * Threads * Chains * Turns / cyclesOf([&] {
             repeat<Chains><<<8 * Card.multiProcessorCount, Threads>>>(as<T>(), Seed, Step);
           });
  }

  template <typename T, typename Fn> double latency(T Seed, Fn Step, int Size) const {
    return cyclesOf([&] { repeat<1><<<1, Size>>>(as<T>(), Seed, Step); }) / Turns;
  }

  /// Follows a random cycle through the lines of \p Bytes.
  double chaseThrough(std::size_t Bytes, int Steps, bool IsCold) const {
    constexpr unsigned LineWords = 32;
    std::vector<unsigned> Next(Bytes / sizeof(unsigned)), Lines(Next.size() / LineWords);
    std::iota(Lines.begin(), Lines.end(), 0);
    std::shuffle(Lines.begin(), Lines.end(), std::mt19937(1));
    for (std::size_t Index = 0; Index < Lines.size(); ++Index)
      Next[Lines[Index] * LineWords] = Lines[(Index + 1) % Lines.size()] * LineWords;
    check(cudaMemcpy(In, Next.data(), Bytes, cudaMemcpyHostToDevice));
    return (timeOf([&] { chase<<<1, 1>>>(static_cast<unsigned *>(In), as<unsigned>(), Steps); },
                   [&] { check(cudaMemsetAsync(Out, 0, IsCold ? BufferBytes : 4)); }) -
            Empty) *
           Gigahertz / Steps;
  }

  cudaDeviceProp Card{};
  void *In = nullptr, *Out = nullptr;
  double Gigahertz = 0, MemoryLatency = 0;
  double Empty = 0;               ///< The nanoseconds between two events around an empty kernel.
  unsigned CachedBytes = 1 << 20; ///< A power of two that L2 is sure to hold.
};

} // namespace

int main(int Count, char **Arguments) {
  if (Count != 2) {
    std::fprintf(stderr, "usage: calibrate NAME\n");
    return EXIT_FAILURE;
  }
  Bench Card;
  Card.describe(Arguments[1]);
  Card.arithmetic();
  Card.latencies();
  Card.bandwidths();
  Card.atomics();
  Card.blocks();
  std::printf("\n}\n");
}
