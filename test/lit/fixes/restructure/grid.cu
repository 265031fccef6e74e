// RUN: %check-rewrite "as many blocks" %s
// RUN: %fixed | FileCheck %s

// offered: safe
static __global__ void plain(float *a, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x, step = gridDim.x * blockDim.x;
  for (int i = first; i < n; i += step)
    a[i] *= 2;
}

// held back: each thread keeps a sum
static __global__ void sums(const float *a, float *b, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += a[i];
  b[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// held back: the body knows its thread
static __global__ void seeded(float *a, int n) {
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n; i += gridDim.x * blockDim.x)
    a[i] += first;
}

// held back: the step is not the grid's
static __global__ void fixed_step(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += 4096)
    a[i] *= 2;
}

// held back: an iteration reads what the thread stored in the one before
static __global__ void chained(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    a[i + 4096] += a[i];
}

// held back: some threads do not come to the loop
static __global__ void some(float *a, int n) {
  if (blockIdx.x != 3)
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
      a[i] *= 2;
}

void launch(float *a, float *b) {
  // CHECK: plain<<<16 * 64, 256>>>
  plain<<<16, 256>>>(a, 1 << 24);
  sums<<<16, 256>>>(a, b, 1 << 26);
  seeded<<<16, 256>>>(a, 1 << 24);
  fixed_step<<<16, 256>>>(a, 1 << 24);
  chained<<<16, 256>>>(a, 1 << 24);
  some<<<16, 256>>>(a, 1 << 24);
}
