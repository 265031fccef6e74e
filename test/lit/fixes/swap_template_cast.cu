// Exchanging x and y must change every read of an index, those under a cast to a template's type too.
#include <cstdio>

template <typename Index>
static __global__ void twice(const float *in, float *out, Index rows, Index columns) {
  const Index row = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
  const Index column = static_cast<Index>(blockIdx.y) * blockDim.y + threadIdx.y;
  if (row < rows && column < columns)
    out[row * columns + column] = 2 * in[row * columns + column]; // expect: uncoalesced-access
}

int main() {
  const int count = 16384;
  float *in, *out;
  cudaMallocManaged(&in, count * sizeof(float));
  cudaMallocManaged(&out, count * sizeof(float));
  for (int i = 0; i < count; ++i) in[i] = i % 97, out[i] = 0;
  twice<int><<<dim3(8, 2), dim3(32, 32)>>>(in, out, 256, 64);
  const int status = cudaGetLastError() | cudaDeviceSynchronize();
  double sum = 0;
  for (int i = 0; i < count; ++i) sum += out[i] * (i % 251 + 1.0);
  printf("status %d checksum %.1f\n", status, sum);
}

// RUN: cp %s %t.cu && cuda-lint --fix %t.cu && sed 's|//.*||' %t.cu | FileCheck %s
// CHECK: row = static_cast<Index>(blockIdx.y) * blockDim.y + threadIdx.y;
// CHECK: column = static_cast<Index>(blockIdx.x) * blockDim.x + threadIdx.x;
// CHECK: <<<dim3(2, 8), dim3(32, 32)>>>
