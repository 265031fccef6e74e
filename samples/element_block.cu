// Sums a potential on a grid of points. A block of 6×6 leaves its second warp nearly empty.

#include "sample.cuh"

constexpr int Charges = 128;

__device__ void potential(float *out, const float2 *charges, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < Charges; ++k) {
    const float2 charge = charges[k];
    const float dx = x - charge.x * n, dy = y - charge.y * n;
    sum += rsqrtf(dx * dx + dy * dy + 1);
  }
  out[y * n + x] = sum;
}

__global__ void potential_slow(float *out, const float2 *charges, int n) {
  potential(out, charges, n);
}

__global__ void potential_fast(float *out, const float2 *charges, int n) {
  potential(out, charges, n);
}

int main() {
  constexpr int n = 3072;
  const auto *charges = reinterpret_cast<const float2 *>(sample::input<float>(2 * Charges));
  float *out = sample::allocate<float>(n * n);
  return sample::compare(
      out, n * n, [&] { potential_slow<<<dim3(n / 6, n / 6), dim3(6, 6)>>>(out, charges, n); },
      [&] { potential_fast<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(out, charges, n); });
}
