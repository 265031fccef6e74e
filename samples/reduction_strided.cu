// Sums each block in a tree. Doubling the stride between active threads crowds them into few banks.

#include "sample.cuh"

constexpr int Threads = 256;

__global__ void sum_slow(float *sums, const float *in) {
  __shared__ float part[2 * Threads];
  const unsigned me = threadIdx.x;
  part[me] = in[blockIdx.x * 2 * Threads + me];
  part[me + Threads] = in[blockIdx.x * 2 * Threads + Threads + me];
  for (unsigned gap = 1; gap <= Threads; gap *= 2) {
    __syncthreads();
    if (me < Threads / gap)
      part[2 * gap * me] += part[2 * gap * me + gap];
  }
  if (me == 0)
    sums[blockIdx.x] = part[0];
}

__global__ void sum_fast(float *sums, const float *in) {
  __shared__ float part[2 * Threads];
  const unsigned me = threadIdx.x;
  part[me] = in[blockIdx.x * 2 * Threads + me];
  part[me + Threads] = in[blockIdx.x * 2 * Threads + Threads + me];
  for (unsigned gap = Threads; gap > 0; gap /= 2) {
    __syncthreads();
    if (me < gap)
      part[me] += part[me + gap];
  }
  if (me == 0)
    sums[blockIdx.x] = part[0];
}

int main() {
  constexpr int n = 1 << 26, blocks = n / (2 * Threads);
  const float *in = sample::input<float>(n);
  float *sums = sample::allocate<float>(blocks);
  return sample::compare(
      sums, blocks, [&] { sum_slow<<<blocks, Threads>>>(sums, in); },
      [&] { sum_fast<<<blocks, Threads>>>(sums, in); });
}
