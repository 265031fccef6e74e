// Sums the powers of a series. Launch bounds that ask for full occupancy leave too few registers.

#include "sample.cuh"

constexpr int Powers = 40, Threads = 1 << 20;

__device__ void moments(float *out, const float *in, int length) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sums[Powers] = {};
#pragma unroll 1
  for (int k = 0; k < length; ++k) {
    const float x = in[k * Threads + i];
    float power = 1;
#pragma unroll
    for (int p = 0; p < Powers; ++p)
      sums[p] += power *= x;
  }
#pragma unroll
  for (int p = 0; p < Powers; ++p)
    out[p * Threads + i] = sums[p];
}

__global__ void __launch_bounds__(256, 8) moments_slow(float *out, const float *in, int length) {
  moments(out, in, length);
}

__global__ void __launch_bounds__(256) moments_fast(float *out, const float *in, int length) {
  moments(out, in, length);
}

int main() {
  constexpr int length = 64;
  const float *in = sample::input<float>(length * Threads);
  float *out = sample::allocate<float>(Powers * Threads);
  return sample::compare(
      out, Powers * Threads, [&] { moments_slow<<<Threads / 256, 256>>>(out, in, length); },
      [&] { moments_fast<<<Threads / 256, 256>>>(out, in, length); });
}
