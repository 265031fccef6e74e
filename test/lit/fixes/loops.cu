// RUN: %check-fixes %s
// RUN: %fixed | FileCheck %s

constexpr int Most = 8;

__global__ void plain(float *a, int n) {
  float kept[Most]; // fix: safe
  //      CHECK: #pragma unroll
  // CHECK-NEXT: for (int k = 0; k < Most; ++k) {
  // CHECK-NEXT:   if (k >= n) break;
  // CHECK-NEXT:   kept[k] = a[k];
  // CHECK-NEXT: }
  for (int k = 0; k < n; ++k)
    kept[k] = a[k];
  // CHECK: if (n > 1) _Pragma("unroll") for (int k = 1; k < Most; k += 2) { if (k > n - 1) break; a[k] = kept[k]; }
  if (n > 1) for (int k = 1; k <= n - 1; k += 2) a[k] = kept[k];
  else a[0] = kept[0];
}
__global__ void some_turns(float *a, int n) {
  float kept[Most]; // fix: unsafe may be longer
  for (int k = 0; k < n; ++k) {
    if (k < Most) kept[k] = a[k];
    a[k] = 0;
  }
  a[n] = kept[0] + kept[7];
}
void launch_some_turns(float *a) { some_turns<<<1024, 256>>>(a, 6); }
__global__ void by_data(int *a, int n) {
  int bins[16] = {}; // fix: none
  for (int k = 0; k < n; ++k) ++bins[a[k]];
  a[0] = bins[3];
}
__global__ void kept_rolled(float *a, int n) {
  float kept[Most]; // fix: none
#pragma unroll 1
  for (int k = 0; k < n; ++k) kept[k] = a[k];
  a[n] = kept[0] + kept[7];
}
__global__ void too_large(float *a, int n) {
  float kept[1024]; // fix: none
  for (int k = 0; k < n; ++k) kept[k] = a[k];
  a[n] = kept[0] + kept[7];
}

__global__ void tree(float *a) {
  __shared__ float part[256];
  const int me = threadIdx.x;
  //      CHECK: for (int gap = blockDim.x / 2; gap > 0; gap /= 2) {
  // CHECK-NEXT:   if (me < gap) part[me] += part[me + gap];
  for (int gap = 1; gap < blockDim.x; gap *= 2) {
    if (me % (2 * gap) == 0) part[me] += part[me + gap]; // fix: unsafe reorders
    __syncthreads();
  }
}
__global__ void not_a_power_of_two(float *a) {
  __shared__ float part[256];
  for (int gap = 1; gap < 192; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += part[threadIdx.x + gap]; // fix: none
    __syncthreads();
  }
}
__global__ void weighs_by_level(float *a) {
  __shared__ float part[256];
  for (int gap = 1; gap < 256; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += gap * part[threadIdx.x + gap]; // fix: none
    __syncthreads();
  }
}
__global__ void subtracts(float *a) {
  __shared__ float part[256];
  for (int gap = 1; gap < 256; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] -= part[threadIdx.x + gap]; // fix: none
    __syncthreads();
  }
}
__global__ void keeps_the_partial_sums(float *a) {
  __shared__ float part[256];
  for (int gap = 1; gap < 256; gap *= 2) {
    if (threadIdx.x % (2 * gap) == 0) part[threadIdx.x] += part[threadIdx.x + gap]; // fix: none
    __syncthreads();
  }
  a[threadIdx.x] = part[threadIdx.x];
}
