// A five-point stencil. With threadIdx.x on the rows, each lane of a warp is in a row of its own.

#include "sample.cuh"

__device__ void relax(float *out, const float *in, int n, int row, int column) {
  const int pitch = n + 2;
  const float *centre = in + (row + 1) * pitch + column + 1;
  out[row * n + column] =
      0.2f * (centre[0] + centre[-1] + centre[1] + centre[-pitch] + centre[pitch]);
}

__global__ void stencil_slow(float *out, const float *in, int n) {
  relax(out, in, n, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
}

__global__ void stencil_fast(float *out, const float *in, int n) {
  relax(out, in, n, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.x * blockDim.x + threadIdx.x);
}

int main() {
  constexpr int n = 8192;
  const float *in = sample::input<float>((n + 2) * (n + 2));
  float *out = sample::allocate<float>(n * n);
  const dim3 grid(n / 32, n / 8), block(32, 8);
  return sample::compare(
      out, n * n, [&] { stencil_slow<<<grid, block>>>(out, in, n); },
      [&] { stencil_fast<<<grid, block>>>(out, in, n); });
}
