// Sums each block in a tree. Picking the active threads by a modulo keeps every warp busy.

#include "sample.cuh"

constexpr int Threads = 256;

__global__ void sum_slow(float *sums, const float *in) {
  __shared__ float part[Threads];
  const unsigned me = threadIdx.x;
  part[me] = in[blockIdx.x * Threads + me];
  for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
    __syncthreads();
    if (me % (2 * gap) == 0)
      part[me] += part[me + gap];
  }
  if (me == 0)
    sums[blockIdx.x] = part[0];
}

__global__ void sum_fast(float *sums, const float *in) {
  __shared__ float part[Threads];
  const unsigned me = threadIdx.x;
  part[me] = in[blockIdx.x * Threads + me];
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    __syncthreads();
    if (me < gap)
      part[me] += part[me + gap];
  }
  if (me == 0)
    sums[blockIdx.x] = part[0];
}

int main() {
  constexpr int n = 1 << 26, blocks = n / Threads;
  const float *in = sample::input<float>(n);
  float *sums = sample::allocate<float>(blocks);
  return sample::compare(
      sums, blocks, [&] { sum_slow<<<blocks, Threads>>>(sums, in); },
      [&] { sum_fast<<<blocks, Threads>>>(sums, in); });
}
