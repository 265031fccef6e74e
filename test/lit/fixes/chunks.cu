// RUN: %check-fixes %s
// RUN: %fixed | FileCheck %s

__global__ void by_offset(float *a, int n) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
  for (int k = 0; k < 8; ++k)
    // CHECK: if (first / 8 + k * (gridDim.x * blockDim.x) < n) a[first / 8 + k * (gridDim.x * blockDim.x)] = 0;
    if (first + k < n) a[first + k] = 0; // fix: unsafe another thread
}
__global__ void by_range(float *a, int chunk, int n) {
  const int thread = threadIdx.x + blockDim.x * blockIdx.x;
  const int begin = thread * chunk, end = min(begin + chunk, n);
  // CHECK: for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (gridDim.x * blockDim.x) * chunk && i < n; i += (gridDim.x * blockDim.x))
  for (int i = begin; i < end; ++i) a[i] = 0; // fix: unsafe another thread
}
__global__ void sum_of_each_chunk(float *sums, const float *a) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int k = 0; k < 8; ++k) sum += a[thread * 8 + k]; // fix: none
  sums[thread] = sum;
}
__global__ void uses_the_offset(float *a) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; ++k) a[thread * 8 + k] = k; // fix: none
}
__global__ void uses_the_thread(float *a) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; ++k) a[thread * 8 + k] = thread; // fix: none
}
__global__ void guards_the_thread(float *a, int threads) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;
  for (int k = 0; k < 8; ++k) a[thread * 8 + k] = 0; // fix: none
}
__global__ void leaves_gaps(float *a) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 6; ++k) a[thread * 8 + k] = 0; // fix: none
}
__global__ void running_sum(float *a, int chunk) {
  const int begin = (threadIdx.x + blockDim.x * blockIdx.x) * chunk;
  for (int i = begin; i < begin + chunk; ++i) a[i + 1] += a[i]; // fix: none
}
