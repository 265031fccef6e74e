// Sums the rows of a matrix, with a thread for each row and with a warp for each.

#include "sample.cuh"

__global__ void row_sums_slow(float *sums, const float *matrix, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int column = 0; column < width; ++column)
    sum += matrix[row * width + column];
  sums[row] = sum;
}

__global__ void row_sums_fast(float *sums, const float *matrix, int width) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int column = lane; column < width; column += 32)
    sum += matrix[row * width + column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (lane == 0)
    sums[row] = sum;
}

int main() {
  constexpr int rows = 1 << 18, width = 512;
  const float *matrix = sample::input<float>(rows * width);
  float *sums = sample::allocate<float>(rows);
  return sample::compare(
      sums, rows, [&] { row_sums_slow<<<rows / 256, 256>>>(sums, matrix, width); },
      [&] { row_sums_fast<<<rows / 8, 256>>>(sums, matrix, width); });
}
