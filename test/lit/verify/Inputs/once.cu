// Launches a kernel once, which may print. Its fix reorders a sum.
#include <cstdio>

static __global__ void sums(float *__restrict__ out, const float *__restrict__ in, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n) {
    float sum = 0;
    for (int column = 0; column < n; ++column)
      sum += in[row * n + column];
    if (sum < 0)
      printf("row %d is negative\n", row);
    out[row] = sum;
  }
}

int main() {
  constexpr int n = 4096;
  float *in, *out;
  cudaMalloc(&in, sizeof(float) * n * n);
  cudaMalloc(&out, sizeof(float) * n);
  cudaMemset(in, 0x3c, sizeof(float) * n * n);
  sums<<<n / 256, 256>>>(out, in, n);
  float first = 0;
  cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
  printf("first sum: %f\n", first);
}
