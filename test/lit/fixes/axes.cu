// RUN: %check-fixes %s
// RUN: %fixed | FileCheck %s

#define ROW (blockIdx.x * blockDim.x + threadIdx.x)

static __global__ void plain(float *a) {
  // CHECK: row = blockIdx.y * blockDim.y + threadIdx.y, column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
  a[row * 1024 + column] = 0; // fix: safe
}
__global__ void exported(float *a) {
  a[threadIdx.x * 1024 + threadIdx.y] = 0; // fix: unsafe another file
}
static __global__ void any_size(float *a) {
  a[(blockIdx.x * 32 + threadIdx.x) * 1024 + threadIdx.y] = 0; // fix: unsafe 65,535
}
static __global__ void with_atomics(float *a) {
  atomicAdd(&a[threadIdx.x * 1024 + threadIdx.y], 1); // fix: unsafe cooperate
}
static __global__ void too_wide(float *a) {
  a[threadIdx.x * 1024 + threadIdx.y] = 0; // fix: none
}
static __global__ void transposes(float *a, const float *b) {
  a[threadIdx.x * 1024 + threadIdx.y] = b[threadIdx.y * 1024 + threadIdx.x]; // fix: none
}
static __global__ void in_macro(float *a) { a[ROW * 1024 + threadIdx.y] = 0; } // fix: none
__device__ int column() { return threadIdx.y; }
static __global__ void in_callee(float *a) { a[threadIdx.x * 1024 + column()] = 0; } // fix: none
static __global__ void escapes(float *a) { a[threadIdx.x * 1024 + threadIdx.y] = 0; } // fix: none

static __global__ void one_row(float *a) { a[threadIdx.x * 4] = 0; } // fix: none

void *launch(float *a, int n) {
  const dim3 block(32, 16);
  // CHECK:      plain<<<dim3(64, 32), dim3(block.y, block.x, block.z)>>>(a);
  // CHECK-NEXT: plain<<<dim3(1, 4), dim3(32, 8)>>>(a);
  plain<<<dim3(32, 64), block>>>(a);
  plain<<<4, dim3(8, 32)>>>(a);
  exported<<<1, block>>>(a);
  any_size<<<n, block>>>(a);
  with_atomics<<<1, block>>>(a);
  too_wide<<<70000, block>>>(a);
  transposes<<<1, block>>>(a, a);
  in_macro<<<1, block>>>(a);
  in_callee<<<1, block>>>(a);
  escapes<<<1, block>>>(a);
  one_row<<<1, n>>>(a);
  return (void *)escapes;
}
