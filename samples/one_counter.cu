// Sums a vector. Every thread adds to the same word, and L2 serves them one after another.

#include "sample.cuh"

constexpr int Threads = 256;

__global__ void sum_slow(float *sum, const int *values) {
  atomicAdd(sum, static_cast<float>(values[blockIdx.x * blockDim.x + threadIdx.x]));
}

__global__ void sum_fast(float *sum, const int *values) {
  __shared__ float parts[Threads / 32];
  float own = static_cast<float>(values[blockIdx.x * blockDim.x + threadIdx.x]);
  for (int offset = 16; offset > 0; offset /= 2)
    own += __shfl_down_sync(~0U, own, offset);
  if (threadIdx.x % 32 == 0)
    parts[threadIdx.x / 32] = own;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  for (int part = 1; part < Threads / 32; ++part)
    own += parts[part];
  atomicAdd(sum, own);
}

int main() {
  constexpr int n = 1 << 23;
  const int *values = sample::input<int>(n, 2);
  float *sum = sample::allocate<float>(1);
  const auto clear = [&] { sample::check(cudaMemsetAsync(sum, 0, sizeof(float)), "the fill"); };
  return sample::compare(
      sum, 1,
      [&] {
        clear();
        sum_slow<<<n / Threads, Threads>>>(sum, values);
      },
      [&] {
        clear();
        sum_fast<<<n / Threads, Threads>>>(sum, values);
      });
}
