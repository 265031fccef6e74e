// The README's example: a kernel with a race, and a slow one.

__global__ void reverse(float *values) {
  __shared__ float row[256];
  row[threadIdx.x] = values[threadIdx.x];
  values[threadIdx.x] = row[255 - threadIdx.x];
}

__global__ void row_sums(float *sums, const float *matrix, int width) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int column = 0; column < width; ++column)
    sum += matrix[row * width + column];
  sums[row] = sum;
}

int main() {
  constexpr int rows = 1 << 18, width = 512;
  float *matrix, *sums;
  cudaMalloc(&matrix, sizeof(float) * rows * width);
  cudaMalloc(&sums, sizeof(float) * rows);
  cudaMemset(matrix, 0, sizeof(float) * rows * width);
  row_sums<<<rows / 256, 256>>>(sums, matrix, width);
  reverse<<<1, 256>>>(sums);
  return cudaDeviceSynchronize();
}
