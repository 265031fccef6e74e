// Relaxes each value toward a fixed point. Literals without an f turn each step into a double one.

#include "sample.cuh"

constexpr int Steps = 256;

__global__ void relax_slow(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  for (int k = 0; k < Steps; ++k)
    x = 0.99 * x + 0.003;
  out[i] = x;
}

__global__ void relax_fast(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = in[i];
  for (int k = 0; k < Steps; ++k)
    x = 0.99f * x + 0.003f;
  out[i] = x;
}

int main() {
  constexpr int n = 1 << 24;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { relax_slow<<<n / 256, 256>>>(out, in); },
      [&] { relax_fast<<<n / 256, 256>>>(out, in); });
}
