// Counts values into bins of each thread's own. Indexed by data, they cannot be registers.

#include "sample.cuh"

constexpr int Bins = 32, Threads = 256;

__global__ void count_slow(int *counts, const int *values, int turns, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int bins[Bins] = {};
  for (int turn = 0; turn < turns; ++turn)
    ++bins[values[turn * n + i]];
  for (int bin = 0; bin < Bins; ++bin)
    counts[bin * n + i] = bins[bin];
}

__global__ void count_fast(int *counts, const int *values, int turns, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  __shared__ int bins[Bins][Threads];
  for (int bin = 0; bin < Bins; ++bin)
    bins[bin][threadIdx.x] = 0;
  for (int turn = 0; turn < turns; ++turn)
    ++bins[values[turn * n + i]][threadIdx.x];
  for (int bin = 0; bin < Bins; ++bin)
    counts[bin * n + i] = bins[bin][threadIdx.x];
}

int main() {
  constexpr int n = 1 << 19, turns = 256;
  const int *values = sample::input<int>(turns * n, Bins);
  int *counts = sample::allocate<int>(Bins * n);
  return sample::compare(
      counts, Bins * n, [&] { count_slow<<<n / Threads, Threads>>>(counts, values, turns, n); },
      [&] { count_fast<<<n / Threads, Threads>>>(counts, values, turns, n); });
}
