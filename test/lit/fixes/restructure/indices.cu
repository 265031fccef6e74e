// RUN: %check-rewrite "exchange the" %s
// RUN: %fixed | FileCheck %s

constexpr int N = 4096;

// CHECK-LABEL: void by_total(
// CHECK:       const int column = i % w, row = i / w;
// offered: unsafe cover the guarded range
static __global__ void by_total(float *a, int w, int h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= w * h)
    return;
  const int column = i / h, row = i % h;
  a[row * w + column] += row;
}

// CHECK-LABEL: void by_quotient(
// CHECK:       const int column = i % w, row = i / w;
// CHECK-NEXT:  if (row < h)
// offered: unsafe cover the guarded range
static __global__ void by_quotient(float *a, int w, int h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = i / h, row = i % h;
  if (column < w)
    a[row * w + column] += row;
}

// offered: unsafe different elements
static __global__ void striding(float *a, int w, int h) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < w * h; i += gridDim.x * blockDim.x)
    a[i % h * w + i / h] = 1;
}

// CHECK-LABEL: void transposes(
// CHECK:       a[i / w * w + i % w] = b[i % w * h + i / w];
// offered: unsafe cover the guarded range
static __global__ void transposes(float *a, const float *b, int w, int h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w * h)
    a[i % h * w + i / h] = b[i];
}

// held back: the flat index is a value as well
static __global__ void numbers(float *a, int w, int h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w * h)
    a[i % h * w + i / h] = i;
}

// held back: the total is not seen to be a product
static __global__ void any_total(float *a, int w, int h, int total) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < total)
    a[i % h * w + i / h] = 1;
}

// held back: the two divisors differ
static __global__ void two_divisors(float *a, int w, int h) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < w * h)
    a[i % h * w + i / w] = 1;
}

// CHECK-LABEL: void by_block(
// CHECK:       const unsigned block = rank % gridDim.x, thread = rank / gridDim.x;
// CHECK-NEXT:  a[thread * 65536 + block] += thread;
// offered: safe
static __global__ void by_block(float *a) {
  a[threadIdx.x * 65536 + blockIdx.x] += threadIdx.x;
}

// held back: the threads of a block cooperate
static __global__ void block_shares(float *a) {
  __shared__ float first;
  if (threadIdx.x == 0)
    first = a[blockIdx.x];
  __syncthreads();
  a[threadIdx.x * 65536 + blockIdx.x] = first;
}

int main() {
  float *a, *b;
  cudaMalloc(&a, sizeof(float) * N * N);
  cudaMalloc(&b, sizeof(float) * N * N);
  by_total<<<N * N / 256, 256>>>(a, N, N - 1);
  by_quotient<<<N * N / 256, 256>>>(a, N, N - 1);
  striding<<<4096, 256>>>(a, N, N - 1);
  transposes<<<N * N / 256, 256>>>(a, b, N, N);
  numbers<<<N * N / 256, 256>>>(a, N, N);
  any_total<<<N * N / 256, 256>>>(a, N, N, N * N - 5);
  two_divisors<<<N * N / 256, 256>>>(a, N, N);
  by_block<<<65536, 256>>>(a);
  block_shares<<<65536, 256>>>(a);
}
