// Runs eight filters over one signal. Each store may have changed it, so it is loaded eight times.

#include "sample.cuh"

constexpr int Filters = 8, Taps = 32, Length = 1 << 23;

__constant__ float weights[Filters][Taps];

__device__ void filter(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
#pragma unroll
  for (int f = 0; f < Filters; ++f) {
    float sum = 0;
#pragma unroll
    for (int t = 0; t < Taps; ++t)
      sum += weights[f][t] * in[i + t];
    out[f * Length + i] = sum;
  }
}

__global__ void filter_slow(float *out, const float *in) { filter(out, in); }

__global__ void filter_fast(float *__restrict__ out, const float *__restrict__ in) {
  filter(out, in);
}

int main() {
  const std::vector<float> values = sample::random<float>(Filters * Taps);
  sample::check(cudaMemcpyToSymbol(weights, values.data(), sizeof weights), "the weights");
  const float *in = sample::input<float>(Length + Taps);
  float *out = sample::allocate<float>(Filters * Length);
  return sample::compare(
      out, Filters * Length, [&] { filter_slow<<<Length / 256, 256>>>(out, in); },
      [&] { filter_fast<<<Length / 256, 256>>>(out, in); });
}
