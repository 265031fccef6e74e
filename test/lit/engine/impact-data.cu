// What only some lanes do, or only a few times, weighs less. The array 'minor' is not shown in full.
// RUN: %exits 1 cuda-lint %s | FileCheck %s --implicit-check-not=warning:

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ float distance(const float *points, int k, int n) {
  float sum = 0;
#pragma unroll
  for (int axis = 0; axis < 24; ++axis)
    sum += points[(k * 24 + axis) * n + index()];
  return sum;
}
__global__ void keep_all(float *all, const float *points, int n) {
  for (int k = 0; k < 64; ++k)
    all[(index() * 64 + k) * 8] = distance(points, k, n);
}
// CHECK: warning: uncoalesced access writing 'all'
__global__ void keep_near(float *minor, const float *points, float limit, int n) {
  for (int k = 0; k < 64; ++k)
    if (const float d = distance(points, k, n); d < limit)
      minor[(index() * 64 + k) * 8] = d;
}

// 'rows' is at most 16, so the loop that fills the array cannot outweigh the rest.
__global__ void short_fill(float *out, const float *in, int rows, int n) {
  float minor[16], x = in[index()];
  for (int row = 0; row < rows; ++row)
    minor[row] = x + row;
  for (int turn = 0; turn < 1000; ++turn)
    x = x * x + 0.25f;
  out[index()] = x + minor[rows / 2];
}
// CHECK: 2 findings of low impact

void run(float *out, const float *in, float limit, int rows, int n, int kind) {
  if (kind == 0)
    keep_all<<<n / 256, 256>>>(out, in, n);
  else if (kind == 1)
    keep_near<<<n / 256, 256>>>(out, in, limit, n);
  else
    short_fill<<<n / 256, 256>>>(out, in, rows, n);
}
