// Multiplies A by the transpose of B through tiles. The lanes read a column of the tile of B.

#include "sample.cuh"

constexpr int Side = 32;

__global__ void multiply_slow(float *c, const float *a, const float *b, int n) {
  __shared__ float left[Side][Side], right[Side][Side];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += Side) {
    left[y][x] = a[(blockIdx.y * Side + y) * n + k0 + x];
    right[y][x] = b[(blockIdx.x * Side + y) * n + k0 + x];
    __syncthreads();
    for (int k = 0; k < Side; ++k)
      sum += left[y][k] * right[x][k];
    __syncthreads();
  }
  c[(blockIdx.y * Side + y) * n + blockIdx.x * Side + x] = sum;
}

__global__ void multiply_fast(float *c, const float *a, const float *b, int n) {
  __shared__ float left[Side][Side], right[Side][Side + 4];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += Side) {
    left[y][x] = a[(blockIdx.y * Side + y) * n + k0 + x];
    right[y][x] = b[(blockIdx.x * Side + y) * n + k0 + x];
    __syncthreads();
    for (int k = 0; k < Side; ++k)
      sum += left[y][k] * right[x][k];
    __syncthreads();
  }
  c[(blockIdx.y * Side + y) * n + blockIdx.x * Side + x] = sum;
}

int main() {
  constexpr int n = 2048;
  const float *a = sample::input<float>(n * n), *b = sample::input<float>(n * n);
  float *c = sample::allocate<float>(n * n);
  const dim3 grid(n / Side, n / Side), block(Side, Side);
  return sample::compare(
      c, n * n, [&] { multiply_slow<<<grid, block>>>(c, a, b, n); },
      [&] { multiply_fast<<<grid, block>>>(c, a, b, n); });
}
