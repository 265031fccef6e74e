// Evaluates a polynomial for each of 32 channels. Constant memory serves one address at a time.

#include "sample.cuh"

constexpr int Channels = 32, Degree = 16;

__constant__ float coefficients[Degree][Channels];

__global__ void evaluate_slow(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  float sum = 0;
  for (int k = 0; k < Degree; ++k)
    sum = sum * x + coefficients[k][i % Channels];
  out[i] = sum;
}

__global__ void evaluate_fast(float *out, const float *in, const float *table) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float x = in[i];
  float sum = 0;
  for (int k = 0; k < Degree; ++k)
    sum = sum * x + table[k * Channels + i % Channels];
  out[i] = sum;
}

int main() {
  constexpr int n = 1 << 24;
  const std::vector<float> values = sample::random<float>(Degree * Channels);
  sample::check(cudaMemcpyToSymbol(coefficients, values.data(), sizeof coefficients), "the table");
  const float *table = sample::upload(values), *in = sample::input<float>(n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { evaluate_slow<<<n / 256, 256>>>(out, in); },
      [&] { evaluate_fast<<<n / 256, 256>>>(out, in, table); });
}
