// Gives two halves of the data a job each. Choosing by lane makes every warp do both jobs.

#include "sample.cuh"

__device__ float square(float v) {
  for (int k = 0; k < 512; ++k)
    v = v * v * 0.5f + 0.25f;
  return v;
}

__device__ float damp(float v) {
  for (int k = 0; k < 512; ++k)
    v = v * (1 - v) + 0.125f;
  return v;
}

__global__ void settle_slow(float *out, const float *in, int half) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int i = thread / 2 + thread % 2 * half;
  if (thread % 2 == 0)
    out[i] = in[i] + square(in[i]);
  else
    out[i] = in[i] + damp(in[i]);
}

__global__ void settle_fast(float *out, const float *in, int half) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < half)
    out[i] = in[i] + square(in[i]);
  else
    out[i] = in[i] + damp(in[i]);
}

int main() {
  constexpr int n = 1 << 23;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { settle_slow<<<n / 256, 256>>>(out, in, n / 2); },
      [&] { settle_fast<<<n / 256, 256>>>(out, in, n / 2); });
}
