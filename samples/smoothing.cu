// Smooths a short profile for each point. Loops to a run-time bound put it in local memory.

#include "sample.cuh"

constexpr int MaxLevels = 16, Sweeps = 16;

__global__ void smooth_slow(float *out, const float *in, int levels, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float profile[MaxLevels];
  for (int k = 0; k < levels; ++k)
    profile[k] = in[k * n + i];
  for (int sweep = 0; sweep < Sweeps; ++sweep)
    for (int k = 1; k < levels; ++k)
      profile[k] = 0.5f * (profile[k] + profile[k - 1]);
  for (int k = 0; k < levels; ++k)
    out[k * n + i] = profile[k];
}

__global__ void smooth_fast(float *out, const float *in, int levels, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float profile[MaxLevels];
#pragma unroll
  for (int k = 0; k < MaxLevels; ++k)
    profile[k] = k < levels ? in[k * n + i] : 0;
  for (int sweep = 0; sweep < Sweeps; ++sweep)
#pragma unroll
    for (int k = 1; k < MaxLevels; ++k)
      profile[k] = 0.5f * (profile[k] + profile[k - 1]);
#pragma unroll
  for (int k = 0; k < MaxLevels; ++k)
    if (k < levels)
      out[k * n + i] = profile[k];
}

int main() {
  constexpr int n = 1 << 22, levels = 14;
  const float *in = sample::input<float>(levels * n);
  float *out = sample::allocate<float>(levels * n);
  return sample::compare(
      out, levels * n, [&] { smooth_slow<<<n / 256, 256>>>(out, in, levels, n); },
      [&] { smooth_fast<<<n / 256, 256>>>(out, in, levels, n); });
}
