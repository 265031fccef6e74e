// Iterates a map on each element. A block of 33 threads takes two warps.

#include "sample.cuh"

__device__ float iterate(float v) {
  for (int k = 0; k < 1024; ++k)
    v = v * v * 0.5f + 0.25f;
  return v;
}

__global__ void settle_slow(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + iterate(in[i]);
}

__global__ void settle_fast(float *out, const float *in, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = in[i] + iterate(in[i]);
}

int main() {
  constexpr int n = 1 << 23;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { settle_slow<<<(n + 32) / 33, 33>>>(out, in, n); },
      [&] { settle_fast<<<n / 64, 64>>>(out, in, n); });
}
