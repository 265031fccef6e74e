// Evaluates series of 32 lengths. With all lengths in one warp, its lanes wait for the longest.

#include "sample.cuh"

constexpr int Lengths = 32, Step = 64;

__device__ float series(float x, int terms) {
  float sum = 0;
  for (int k = 0; k < terms; ++k)
    sum = (sum + 1) * x * 0.5f;
  return sum;
}

__global__ void series_slow(float *out, const float *in, int n) {
  const int point = (blockIdx.x * blockDim.x + threadIdx.x) / Lengths,
            length = threadIdx.x % Lengths;
  __shared__ float staged[Lengths][Lengths + 1];
  staged[length][threadIdx.x / Lengths] = series(in[point], length * Step);
  __syncthreads();
  out[threadIdx.x / Lengths * n + blockIdx.x * Lengths + length] =
      staged[threadIdx.x / Lengths][length];
}

__global__ void series_fast(float *out, const float *in, int n) {
  const int point = blockIdx.x * blockDim.x + threadIdx.x, length = blockIdx.y;
  out[length * n + point] = series(in[point], length * Step);
}

int main() {
  constexpr int n = 1 << 17;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(Lengths * n);
  return sample::compare(
      out, Lengths * n, [&] { series_slow<<<n / Lengths, Lengths * Lengths>>>(out, in, n); },
      [&] { series_fast<<<dim3(n / 256, Lengths), 256>>>(out, in, n); });
}
