// Looks slow and is not: a stride of 33 words still gives each lane a bank of its own.

#include "sample.cuh"

constexpr int Threads = 256, Length = 33;

template <int ByThread, int ByElement>
__device__ void sweep(float *out, const float *in, int sweeps) {
  __shared__ float state[Threads * Length];
  const int i = blockIdx.x * Threads + threadIdx.x;
  for (int k = 0; k < Length; ++k)
    state[threadIdx.x * ByThread + k * ByElement] = in[i] * k;
  float sum = 0;
#pragma unroll 1
  for (int turn = 0; turn < sweeps * Length; ++turn)
    sum += state[threadIdx.x * ByThread + turn % Length * ByElement];
  out[i] = sum;
}

__global__ void sweep_control(float *out, const float *in, int sweeps) {
  sweep<Length, 1>(out, in, sweeps);
}

__global__ void sweep_fast(float *out, const float *in, int sweeps) {
  sweep<1, Threads>(out, in, sweeps);
}

int main() {
  constexpr int n = 1 << 22;
  const float *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { sweep_control<<<n / Threads, Threads>>>(out, in, 8); },
      [&] { sweep_fast<<<n / Threads, Threads>>>(out, in, 8); });
}
