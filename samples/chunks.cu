// Scales a vector. With a contiguous chunk for each thread, neighbouring lanes are a chunk apart.

#include "sample.cuh"

constexpr int Chunk = 16;

__global__ void scale_slow(float *out, const float *in) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * Chunk;
  for (int k = 0; k < Chunk; ++k)
    out[first + k] = 2 * in[first + k];
}

__global__ void scale_fast(float *out, const float *in) {
  const int first = blockIdx.x * blockDim.x * Chunk + threadIdx.x;
  for (int k = 0; k < Chunk; ++k)
    out[first + k * blockDim.x] = 2 * in[first + k * blockDim.x];
}

int main() {
  constexpr int n = 1 << 26, blocks = n / Chunk / 256;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { scale_slow<<<blocks, 256>>>(out, in); },
      [&] { scale_fast<<<blocks, 256>>>(out, in); });
}
