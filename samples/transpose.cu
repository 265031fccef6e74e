// Transposes a matrix through a tile. Without padding, a column of the tile lies in one bank.

#include "sample.cuh"

constexpr int Side = 32;
constexpr int Rows = 8;

__global__ void transpose_slow(float *out, const float *in, int n) {
  __shared__ float tile[Side][Side];
  const int x0 = blockIdx.x * Side, y0 = blockIdx.y * Side;
  for (int j = 0; j < Side; j += Rows)
    tile[threadIdx.y + j][threadIdx.x] = in[(y0 + threadIdx.y + j) * n + x0 + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < Side; j += Rows) {
    const float value = tile[threadIdx.x][threadIdx.y + j];
    out[(x0 + threadIdx.y + j) * n + y0 + threadIdx.x] = value;
  }
}

__global__ void transpose_fast(float *out, const float *in, int n) {
  __shared__ float tile[Side][Side + 1];
  const int x0 = blockIdx.x * Side, y0 = blockIdx.y * Side;
  for (int j = 0; j < Side; j += Rows)
    tile[threadIdx.y + j][threadIdx.x] = in[(y0 + threadIdx.y + j) * n + x0 + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < Side; j += Rows) {
    const float value = tile[threadIdx.x][threadIdx.y + j];
    out[(x0 + threadIdx.y + j) * n + y0 + threadIdx.x] = value;
  }
}

int main() {
  constexpr int n = 8192;
  const float *in = sample::input<float>(n * n);
  float *out = sample::allocate<float>(n * n);
  const dim3 grid(n / Side, n / Side), block(Side, Rows);
  return sample::compare(
      out, n * n, [&] { transpose_slow<<<grid, block>>>(out, in, n); },
      [&] { transpose_fast<<<grid, block>>>(out, in, n); });
}
