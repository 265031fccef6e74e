// RUN: %check-rewrite "combine the atomics" %s
// RUN: %fixed | FileCheck %s

// CHECK-LABEL: void sum(
// CHECK:       float partial = 0;
// CHECK-NEXT:  if (i < n) {
// CHECK-NEXT:    partial += a[i];
// CHECK-NEXT:  }
// CHECK:       __syncthreads();
// CHECK:       if (partial != 0)
// CHECK-NEXT:    atomicAdd(total, partial);
// offered: unsafe reorders a floating-point sum
static __global__ void sum(const float *a, float *total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  atomicAdd(total, a[i]);
}

// CHECK-LABEL: void extremes(
// CHECK:       int partial = 0x7fffffff;
// CHECK-NEXT:  int partial2 = -0x7fffffff - 1;
// offered: safe
static __global__ void extremes(const int *__restrict__ a, int *__restrict__ range, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicMin(&range[0], a[i]);
    atomicMax(&range[1], a[i]);
  }
}

// held back: the old value is used
static __global__ void ticket(float *a, float *total) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = atomicAdd(total, 1.5f);
}

// held back: the threads of a block have several addresses
static __global__ void by_warp(const float *a, float *totals) {
  atomicAdd(&totals[threadIdx.x / 64], a[blockIdx.x * blockDim.x + threadIdx.x]);
}

// held back: the address moves with the loop
static __global__ void by_step(const float *a, float *totals) {
  for (int k = 0; k < 4; ++k)
    atomicAdd(&totals[k], a[blockIdx.x * blockDim.x + threadIdx.x]);
}

// held back: the loop reads the sum as it goes
static __global__ void watches(const float *a, float *total) {
  for (int k = 0; k < 4; ++k)
    atomicAdd(total, a[blockIdx.x * blockDim.x + threadIdx.x] + *total * 0.5f);
}

// held back: a fence orders it before what follows
static __global__ void fenced(const float *a, float *total, int *done, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    atomicAdd(total, a[i]);
    __threadfence();
    done[i] = 1;
  }
}

// held back: some threads would not come to the barrier
static __global__ void returns(const float *a, float *total, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(total, a[i]);
    if (i == 77777)
      return;
  }
}

// held back: the last warp is not whole
static __global__ void odd_block(const float *a, float *total) {
  atomicAdd(total, a[blockIdx.x * blockDim.x + threadIdx.x]);
}

void launch(float *a, float *b, int *p, int *q) {
  sum<<<65536, 256>>>(a, b, (1 << 24) - 7);
  extremes<<<1024, 256>>>(p, q, 1 << 24);
  ticket<<<65536, 256>>>(a, b);
  by_warp<<<65536, 256>>>(a, b);
  by_step<<<65536, 256>>>(a, b);
  watches<<<65536, 256>>>(a, b);
  fenced<<<65536, 256>>>(a, b, p, 1 << 24);
  returns<<<1024, 256>>>(a, b, 1 << 24);
  odd_block<<<65536, 100>>>(a, b);
}
