// RUN: %check-rewrite "into one" %s
// RUN: %fixed | FileCheck %s

static __global__ void plain(float *a);

// CHECK:       void plain(float *a, unsigned blocks);
// CHECK-LABEL: void plain(float *a, unsigned blocks) {
// CHECK:       const unsigned block = blockIdx.x * blockDim.y + threadIdx.y;
// CHECK-NEXT:  if (block >= blocks)
// CHECK:       a[block * 8 + threadIdx.x] = blocks;
// offered: safe
static __global__ void plain(float *a) { a[blockIdx.x * 8 + threadIdx.x] = gridDim.x; }

// offered: safe
static __global__ void square(float *a) {
  a[blockIdx.x * 16 + threadIdx.y * 4 + threadIdx.x] = 1;
}

// held back: each block has its own shared memory
static __global__ void shares(float *a) {
  __shared__ float row[8];
  row[threadIdx.x] = threadIdx.x;
  __syncthreads();
  a[blockIdx.x * 8 + threadIdx.x] = row[7 - threadIdx.x];
}

// held back: its lanes exchange values
static __global__ void shuffles(float *a) {
  a[blockIdx.x * 8 + threadIdx.x] = __shfl_sync(0xff, a[blockIdx.x * 8 + threadIdx.x], 0);
}

// held back: no axis is free
static __global__ void cube(float *a) {
  a[blockIdx.x * 8 + threadIdx.z * 4 + threadIdx.y * 2 + threadIdx.x] = 1;
}

__device__ unsigned own() { return blockIdx.x * 8 + threadIdx.x; }
// held back: a callee reads the indices
static __global__ void callee(float *a) { a[own()] = 1; }

// held back: the new parameter cannot follow a default
static __global__ void defaults(float *a, float value = 1) {
  a[blockIdx.x * 8 + threadIdx.x] = value;
}

// held back: the launches would need different edits
static __global__ void two_blocks(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

void launch(float *a) {
  // CHECK: plain<<<(1000003 + 31) / 32, dim3(8, 32)>>>(a, 1000003);
  plain<<<1000003, 8>>>(a);
  square<<<1000003, dim3(4, 4)>>>(a);
  shares<<<1000003, 8>>>(a);
  shuffles<<<1000003, 8>>>(a);
  cube<<<1000003, dim3(2, 2, 2)>>>(a);
  callee<<<1000003, 8>>>(a);
  defaults<<<1000003, 8>>>(a);
  two_blocks<<<1000003, 8>>>(a);
  two_blocks<<<1003, 512>>>(a);
}
