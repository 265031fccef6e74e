// Adds two vectors. Blocks of one warp end faster than the GPU can start new ones.

#include "sample.cuh"

__global__ void add_slow(float *out, const float *a, const float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + b[i];
}

__global__ void add_fast(float *out, const float *a, const float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = a[i] + b[i];
}

int main() {
  constexpr int n = 1 << 25;
  const float *a = sample::input<float>(n), *b = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { add_slow<<<n / 32, 32>>>(out, a, b); },
      [&] { add_fast<<<n / 256, 256>>>(out, a, b); });
}
