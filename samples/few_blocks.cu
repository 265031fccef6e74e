// Scales a vector in a grid-stride loop. With 32 blocks, most multiprocessors have none.

#include "sample.cuh"

__global__ void scale_slow(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 2 * in[i];
}

__global__ void scale_fast(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 2 * in[i];
}

int main() {
  constexpr int n = 1 << 25;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { scale_slow<<<32, 256>>>(out, in, n); },
      [&] { scale_fast<<<8192, 256>>>(out, in, n); });
}
