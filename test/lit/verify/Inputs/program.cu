// Has a finding of each kind. Its argument is the step between the indices that it gathers.
#include "program.cuh"

#include <cstdio>
#include <cstdlib>

#define CLEAR_TWO(at) (out[(at) * 2] = 0, out[(at) * 2 + 1] = 0)

__global__ void gather(float *out, const float *in, const int *index) {
  int evaluations = 0;
  out[INDEX] = in[index[INDEX] + evaluations++];
  if (evaluations != 1) __trap();
}
__global__ void scatter(float *out) { atomicAdd(&out[INDEX * STRIDE], 1.0f); }
__global__ void hidden(float *out) { CLEAR_TWO(INDEX); }
__global__ void never(float *out) { out[INDEX * 32] = 0; }
__global__ void parity(float *out) {
  float v = out[INDEX];
  if (INDEX % 2) for (int k = 0; k < 32; ++k) v = v * v * 0.25f;
  else for (int k = 0; k < 32; ++k) v = v * 0.5f + 1;
  for (int k = 0; k < INDEX % 32 * 4; ++k) v = v * 0.5f + 0.25f;
  out[INDEX] = v;
}
__global__ void local(double *out, int pick) {
  double kept[16];
  for (int k = 0; k < 16; ++k) kept[k] = out[k * 64 + INDEX];
  out[INDEX] = kept[pick];
}

int main(int argc, char **argv) {
  constexpr int n = 1024;
  int index[n];
  for (int i = 0; i < n; ++i) index[i] = i * atoi(argv[1]);
  float *in, *out, sum[n];
  int *indices;
  cudaMalloc(&in, 64 * n * sizeof(float));
  cudaMalloc(&out, 64 * n * sizeof(float));
  cudaMalloc(&indices, sizeof index);
  cudaMemset(in, 0, 64 * n * sizeof(float));
  cudaMemset(out, 0, 64 * n * sizeof(float));
  cudaMemcpy(indices, index, sizeof index, cudaMemcpyHostToDevice);
  cudaStream_t stream;
  cudaStreamCreate(&stream);

  gather<<<n / 256, 256>>>(out, in, indices);
  void (*pointer)(float *) = scatter;
  pointer<<<n / 256, 256, 0>>>(out);
  hidden<<<n / 256, 256, 0, stream>>>(in);
  if (argc > 2) never<<<n / 256, 256>>>(out);
  void *arguments[] = {&out};
  cudaLaunchKernel((void *)parity, n / 256, 256, arguments);
  flip<float><<<1, dim3(32, 32)>>>(out);
  [&] { local<<<1, 48>>>((double *)in, argc); }();
  cudaMemcpy(sum, out, sizeof sum, cudaMemcpyDeviceToHost);
  printf("%s: %f %f\n", argv[0], sum[0], sum[n - 1]);
  return cudaDeviceReset();
}
