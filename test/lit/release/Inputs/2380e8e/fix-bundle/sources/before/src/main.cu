#include "tile.cuh"

#include <cstdio>

__constant__ float table[32];

__global__ void transpose(float *out, const float *in) { out[threadIdx.y * SIDE + threadIdx.x] = flip(in); }

__global__ void twins(float *out) {
  out[8 * threadIdx.x] = 1;
  __syncthreads();
  out[8 * threadIdx.x] = 2;
}

__global__ void gather(float *out, const float *in, int n) {
  float kept[16];
  for (int k = 0; k < n; ++k) kept[k] = in[k * 64 + threadIdx.x];
  for (int k = 0; k < n; ++k) out[k * 64 + threadIdx.x] = kept[k] * table[threadIdx.x % 32];
}

__global__ void tree(float *out) {
  __shared__ float part[256];
  part[threadIdx.x] = out[threadIdx.x];
  for (unsigned gap = 1; gap < 256; gap *= 2) {
    __syncthreads();
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += part[threadIdx.x + gap];
  }
  if (threadIdx.x == 0) out[0] = part[0];
}

int main(int count, char **) {
  float *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  transpose<<<1, dim3(SIDE, SIDE)>>>(out, in);
  twins<<<1, 32>>>(out);
  gather<<<4, 48>>>(out, in, count);
  tree<<<1, 256>>>(out);
  std::printf("%d\n", cudaDeviceSynchronize());
}
