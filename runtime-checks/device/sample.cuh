// Runs the two kernels of a sample: checks that they agree, and prints their event times.
#pragma once

#include "statistics.h"

#include <cstdio>
#include <cstdlib>
#include <random>
#include <type_traits>

namespace sample {

inline void check(cudaError_t Status, const char *What) {
  if (Status == cudaSuccess)
    return;
  std::fprintf(stderr, "%s: %s\n", What, cudaGetErrorString(Status));
  std::exit(EXIT_FAILURE);
}

/// Real numbers from 0 to 1, or integers below \p Limit.
template <typename T> std::vector<T> random(std::size_t Count, unsigned Limit = 256) {
  static std::mt19937 Source(1);
  std::vector<T> Values(Count);
  for (T &Value : Values)
    Value = std::is_integral_v<T> ? T(Source() % Limit) : T(Source() / 4294967296.0);
  return Values;
}

template <typename T> T *allocate(std::size_t Count) {
  T *Buffer = nullptr;
  check(cudaMalloc(&Buffer, Count * sizeof(T)), "cudaMalloc");
  return Buffer;
}

template <typename T> const T *upload(const std::vector<T> &Values) {
  T *Buffer = allocate<T>(Values.size());
  check(cudaMemcpy(Buffer, Values.data(), Values.size() * sizeof(T), cudaMemcpyHostToDevice),
        "cudaMemcpy");
  return Buffer;
}

template <typename T> const T *input(std::size_t Count, unsigned Limit = 256) {
  return upload(random<T>(Count, Limit));
}

/// Keeps the stream busy while the host queues a launch, whose latency is then not timed.
static __global__ void hold_stream(long long Cycles) {
  for (const long long Start = clock64(); clock64() - Start < Cycles;) {
  }
}

class Stopwatch {
public:
  Stopwatch() {
    check(cudaDeviceGetAttribute(&CacheBytes, cudaDevAttrL2CacheSize, 0), "cudaDeviceGetAttribute");
    Flush = allocate<char>(2 * std::size_t(CacheBytes));
    check(cudaEventCreate(&Start), "cudaEventCreate");
    check(cudaEventCreate(&Stop), "cudaEventCreate");
  }

  /// In milliseconds, with a cold L2.
  template <typename Launch> double time(Launch Run) {
    check(cudaMemsetAsync(Flush, 0, 2 * std::size_t(CacheBytes)), "cudaMemsetAsync");
    hold_stream<<<1, 1>>>(200'000);
    check(cudaEventRecord(Start), "cudaEventRecord");
    Run();
    check(cudaGetLastError(), "the launch");
    check(cudaEventRecord(Stop), "cudaEventRecord");
    check(cudaEventSynchronize(Stop), "the kernel");
    float Milliseconds = 0;
    check(cudaEventElapsedTime(&Milliseconds, Start, Stop), "cudaEventElapsedTime");
    return Milliseconds;
  }

private:
  int CacheBytes = 0;
  char *Flush = nullptr;
  cudaEvent_t Start = nullptr, Stop = nullptr;
};

template <typename T, typename Launch>
std::vector<T> resultOf(Launch Run, T *Output, std::size_t Count, int Poison) {
  check(cudaMemset(Output, Poison, Count * sizeof(T)), "cudaMemset");
  Run();
  check(cudaGetLastError(), "the launch");
  std::vector<T> Values(Count);
  check(cudaMemcpy(Values.data(), Output, Count * sizeof(T), cudaMemcpyDeviceToHost), "the kernel");
  return Values;
}

inline void print(const char *Label, const std::vector<double> &Times) {
  std::printf("%s", Label);
  for (const double Time : Times)
    std::printf(" %.6f", Time);
  std::printf("\n");
}

/// Both launches must fill all \p Count elements of \p Output. Gives the program's exit status.
template <typename T, typename Suspect, typename Twin>
int compare(T *Output, std::size_t Count, Suspect RunSuspect, Twin RunTwin) {
  // The poisons differ, so what neither writes differs too. These runs are also the warm-up.
  const std::vector<T> First = resultOf(RunSuspect, Output, Count, 0xFF);
  const std::vector<T> Second = resultOf(RunTwin, Output, Count, 0x7E);
  // The two may add in another order.
  constexpr double Tolerance = std::is_integral_v<T> ? 0 : 1e-4;
  for (std::size_t I = 0; I < Count; ++I)
    if (!(std::abs(double(First[I]) - double(Second[I])) <=
          Tolerance * (1 + std::abs(double(Second[I]))))) {
      std::fprintf(stderr, "the kernels disagree at element %zu: %g and %g\n", I, double(First[I]),
                   double(Second[I]));
      return EXIT_FAILURE;
    }

  // In turns, so that a drifting clock slows both alike.
  Stopwatch Watch;
  std::vector<double> SuspectTimes, TwinTimes;
  while (!cudalint::verify::hasSettled(SuspectTimes) || !cudalint::verify::hasSettled(TwinTimes)) {
    SuspectTimes.push_back(Watch.time(RunSuspect));
    TwinTimes.push_back(Watch.time(RunTwin));
  }
  print("suspect", SuspectTimes);
  print("twin", TwinTimes);
  return EXIT_SUCCESS;
}

} // namespace sample
