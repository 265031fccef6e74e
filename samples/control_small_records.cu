// Writes the four floats of a record one by one. Each store is strided, but L1 joins the four.

#include "sample.cuh"

__global__ void fill_control(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  for (int k = 0; k < 4; ++k)
    out[4 * i + k] = x * (k + 1);
}

__global__ void fill_fast(float4 *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  out[i] = make_float4(x, x * 2, x * 3, x * 4);
}

int main() {
  constexpr int n = 1 << 24;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(4 * n);
  return sample::compare(
      out, 4 * n, [&] { fill_control<<<n / 256, 256>>>(out, in); },
      [&] { fill_fast<<<n / 256, 256>>>(reinterpret_cast<float4 *>(out), in); });
}
