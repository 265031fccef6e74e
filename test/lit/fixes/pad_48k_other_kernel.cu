// A second kernel that calls the helper already fills 48 KiB, so padding the helper's tile must not be offered.
#include <cstdio>

__device__ float flip(const float *in) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  return tile[threadIdx.x][threadIdx.y]; // expect: bank-conflict
}
__global__ void small(const float *in, float *out) { out[threadIdx.y * 32 + threadIdx.x] = flip(in); }
__global__ void large(const float *in, float *out, bool flips) {
  __shared__ float stage[11][1024];
  const int t = threadIdx.y * 32 + threadIdx.x;
  for (int k = 0; k < 11; ++k) stage[k][t] = in[t] + k;
  __syncthreads();
  float sum = flips ? flip(in) : 0;
  for (int k = 0; k < 11; ++k) sum += stage[k][1023 - t];
  out[t] += sum;
}

int main() {
  const int count = 4096;
  float *in, *out;
  cudaMallocManaged(&in, count * sizeof(float));
  cudaMallocManaged(&out, count * sizeof(float));
  for (int i = 0; i < count; ++i) in[i] = i % 97, out[i] = 0;
  small<<<1, dim3(32, 32)>>>(in, out);
  large<<<1, dim3(32, 32)>>>(in, out, false);
  const int status = cudaGetLastError() | cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += out[i] * (i % 251 + 1.0);
  printf("status %d checksum %.1f\n", status, sum);
}

// A swizzle takes no room.
// RUN: cp %s %t.cu && cuda-lint --fix %t.cu && sed 's|//.*||' %t.cu | FileCheck %s
// CHECK: float tile[32][32];
// CHECK: tile[threadIdx.y][threadIdx.x ^ (threadIdx.y & 31)]
// CHECK: tile[threadIdx.x][threadIdx.y ^ (threadIdx.x & 31)]
