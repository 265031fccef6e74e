// Each thread sums a window of samples in shared memory. Windows of 16 words start in two banks.

#include "sample.cuh"

constexpr int Threads = 256, Window = 16, Filters = 8;

template <int Pitch> __device__ void filter(float *out, const float *in) {
  __shared__ float samples[Threads * Pitch];
  for (int k = threadIdx.x; k < Threads * Window; k += Threads)
    samples[k % Threads * Pitch + k / Threads] = in[blockIdx.x * Threads * Window + k];
  __syncthreads();
  float best = 0;
#pragma unroll 1
  for (int shift = 0; shift < Filters; ++shift) {
    float sum = 0;
    for (int k = 0; k < Window / 2; ++k)
      sum += (k + 1) * samples[threadIdx.x * Pitch + shift + k];
    best = fmaxf(best, sum);
  }
  out[blockIdx.x * Threads + threadIdx.x] = best;
}

__global__ void filter_slow(float *out, const float *in) { filter<Window>(out, in); }

__global__ void filter_fast(float *out, const float *in) { filter<Window + 1>(out, in); }

int main() {
  constexpr int n = 1 << 22;
  const float *in = sample::input<float>(n * Window);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { filter_slow<<<n / Threads, Threads>>>(out, in); },
      [&] { filter_fast<<<n / Threads, Threads>>>(out, in); });
}
