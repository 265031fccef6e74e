// RUN: %check-marks --select=divergent-branch %s

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__device__ float slow(float v) {
  for (int k = 0; k < 16; ++k) v = v * v + 0.25f;
  return v;
}

// Innocent look-alikes.

__global__ void guard(float *a, int n) { if (INDEX < n) a[INDEX] = slow(a[INDEX]); }
__global__ void known_guard(float *a) { if (threadIdx.x < 100) a[INDEX] = slow(a[INDEX]); }
__global__ void leader(float *a) { if (threadIdx.x % 32 == 0) a[INDEX] = slow(a[INDEX]); }
__global__ void row_leader(float *a) { if (threadIdx.x == 0) a[threadIdx.y] = slow(a[threadIdx.y]); }
__global__ void interior(float *a) {
  if (threadIdx.x % 32 > 0 && threadIdx.x % 32 < 31) a[INDEX] = slow(a[INDEX]);
}
__global__ void prefix(float *a) {
  for (unsigned s = blockDim.x / 2; s > 0; s /= 2)
    if (threadIdx.x < s) a[INDEX] = slow(a[INDEX + s]);
}
__global__ void by_warp(float *a) {
  if (threadIdx.x / 32 % 2) a[INDEX] = slow(a[INDEX]); else a[INDEX] = slow(-a[INDEX]);
}
__global__ void by_block(float *a) {
  if (blockIdx.x % 2) a[INDEX] = slow(a[INDEX]); else a[INDEX] = slow(-a[INDEX]);
}
__global__ void by_flag(float *a, const int *flag) {
  if (*flag) a[INDEX] = slow(a[INDEX]); else a[INDEX] = slow(-a[INDEX]);
}
__global__ void short_select(float *a) {
  float v = a[INDEX];
  if (threadIdx.x % 2) v += 1; else v -= 1;
  if (v < 0) v = 0;
  a[INDEX] = v;
}
__global__ void group_leaders(float *a) {
  float v = a[INDEX];
  v += __shfl_down_sync(~0u, v, 1);
  if (threadIdx.x % 2 == 0) a[INDEX / 2] += v;
}
__global__ void strided_tail(float *a) { for (int i = threadIdx.x; i < 1000; i += 256) a[i] = slow(a[i]); }
__global__ void voted(float *a) { if (__any_sync(~0u, a[INDEX] > 0)) a[INDEX] = slow(a[INDEX]); }

// Faults.

__global__ void by_parity(float *a) {
  if (threadIdx.x % 2) a[INDEX] = slow(a[INDEX]); // expect: divergent-branch
  else a[INDEX] = slow(-a[INDEX]);
}
__global__ void half_warps(float *a) {
  if (threadIdx.x % 32 < 16) a[INDEX] = slow(a[INDEX]); // expect: divergent-branch
  else a[INDEX] = slow(-a[INDEX]);
}
__global__ void minority(float *a) {
  if (threadIdx.x % 4 == 0) a[INDEX] = slow(a[INDEX]); // expect: divergent-branch
}
__global__ void by_case(float *a) {
  switch (threadIdx.x % 3) { // expect: divergent-branch
  case 0: a[INDEX] = slow(a[INDEX]); break;
  case 1: a[INDEX] = slow(-a[INDEX]); break;
  default: a[INDEX] = slow(2 * a[INDEX]);
  }
}
__global__ void uneven_trips(float *a) {
  float v = a[INDEX];
  for (int k = 0; k < threadIdx.x % 32 * 8; ++k) v = v * v + 1; // expect: divergent-branch
  a[INDEX] = v;
}

// What may well be harmless.

__global__ void by_data(float *a) {
  if (a[INDEX] > 1) a[INDEX] = slow(a[INDEX]); // expect-note: divergent-branch
}
__global__ void trips_by_data(float *a, const int *count) {
  for (int k = 0; k < count[INDEX]; ++k) a[INDEX] = slow(a[INDEX]); // expect-note: divergent-branch
}

void launch(float *a) { row_leader<<<64, dim3(8, 32)>>>(a); }
