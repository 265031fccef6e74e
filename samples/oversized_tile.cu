// Reverses each run of 128 values. A buffer sized for the worst case crowds the other blocks out.

#include "sample.cuh"

constexpr int Run = 128;

template <int Capacity> __device__ void reverse(float *out, const float *in) {
  __shared__ float buffer[Capacity];
  const int i = blockIdx.x * Run + threadIdx.x;
  buffer[threadIdx.x] = in[i];
  __syncthreads();
  out[i] = buffer[Run - 1 - threadIdx.x];
}

__global__ void reverse_slow(float *out, const float *in) { reverse<12'000>(out, in); }

__global__ void reverse_fast(float *out, const float *in) { reverse<Run>(out, in); }

int main() {
  constexpr int n = 1 << 25;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { reverse_slow<<<n / Run, Run>>>(out, in); },
      [&] { reverse_fast<<<n / Run, Run>>>(out, in); });
}
