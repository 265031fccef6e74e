// A finding names what it rests on, and nothing else.
// RUN: %exits 1 cuda-lint --min-impact low --min-severity note %s | FileCheck %s --implicit-check-not=assumes
#include <cstdlib>

__global__ void row(float *a, int width, int half, int offset) {
  if (threadIdx.x < half) a[offset + threadIdx.x * width] = 0;
}
// CHECK: :[[@LINE-2]]:{{.*}} warning
// CHECK: = assume{{s}}: 'size' is large{{$}}

__global__ void pairs(float *a, int width) { a[blockIdx.x * width + 2 * threadIdx.x] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} warning

__global__ void gather(float *a, int *index) { a[index[threadIdx.x]] = 0; }
// CHECK: :[[@LINE-1]]:{{.*}} note
// CHECK: = assume{{s}}: the block is 256; the data is in no particular order

int main(int, char **argv) {
  const int size = atoi(argv[1]);
  row<<<1, 32>>>(nullptr, size, size / 2, atoi(argv[2]));
  pairs<<<8, 32>>>(nullptr, size);
}
