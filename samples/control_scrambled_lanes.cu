// Looks slow and is not: the lanes are out of order, but they fill the same sectors.

#include "sample.cuh"

__global__ void scale_control(float *out, const float *in) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  const int i = thread / 32 * 32 + thread * 13 % 32;
  out[i] = 2 * in[i];
}

__global__ void scale_fast(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * in[i];
}

int main() {
  constexpr int n = 1 << 26;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { scale_control<<<n / 256, 256>>>(out, in); },
      [&] { scale_fast<<<n / 256, 256>>>(out, in); });
}
