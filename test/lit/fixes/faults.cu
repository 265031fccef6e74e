// RUN: %check-fixes --select=missing-barrier,index-overflow,wrong-stream %s
// RUN: %fixed | FileCheck %s
#define TX threadIdx.x

// CHECK-LABEL: void straight(
// CHECK:      s[TX] = out[TX];
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: if (TX < 100)
__global__ void straight(float *out, int n) {
  __shared__ float s[128];
  if (blockIdx.x >= n) return;
  s[TX] = out[TX];
  if (TX < 100) out[TX] = s[127 - TX]; // fix: safe
}
// CHECK-LABEL: void next_turn(
// CHECK:      k += gridDim.x) {
// CHECK-NEXT: __syncthreads();
// CHECK-NEXT: s[TX] = out[k];
__global__ void next_turn(float *out, int n) {
  __shared__ float s[128];
  for (int k = blockIdx.x; k < n * 64; k += gridDim.x) {
    s[TX] = out[k];
    __syncthreads();
    out[TX] += s[127 - TX]; // fix: safe
  }
}
// CHECK-LABEL: void before_a_pragma(
// CHECK:      __syncthreads();
// CHECK-NEXT: #pragma unroll
__global__ void before_a_pragma(float *out) {
  __shared__ float s[128];
  s[TX] = out[TX];
#pragma unroll
  for (int k = 0; k < 4; ++k) out[TX] += s[32 * k]; // fix: safe
}
// CHECK-LABEL: void in_a_warp(
// CHECK: __syncwarp();
__global__ void in_a_warp(float *out) {
  __shared__ float s[128];
  s[TX] = out[TX];
  out[TX] = s[TX ^ 1]; // fix: safe
}

// A barrier in any of these places might hang.
// CHECK-LABEL: void under_a_guard(
// CHECK-NOT: __sync
__global__ void under_a_guard(float *out, int n) {
  __shared__ float s[128];
  if (TX < n) {
    s[TX] = out[TX];
    out[TX] = s[127 - TX]; // fix: none
  }
}
__global__ void after_a_return(float *out, int n) {
  __shared__ float s[128];
  if (TX >= n) return;
  s[TX] = out[TX];
  out[TX] = s[127 - TX]; // fix: none
}
__global__ void uneven_bound(float *out, int n) {
  __shared__ float s[128];
  int turns = 1;
  if (TX >= n) turns = 2;
  for (int k = 0; k < turns; ++k) {
    s[TX] = out[TX];
    out[TX] = s[127 - TX]; // fix: none
  }
}
__global__ void before_a_break(float *out, int n) {
  __shared__ float s[128];
  for (int k = 0; k < 2; ++k) {
    s[TX] = out[TX];
    out[TX] = s[127 - TX]; // fix: none
    if (TX >= n) break;
  }
}
__device__ void helper(float *out) {
  __shared__ float s[128];
  s[TX] = out[TX];
  out[TX] = s[127 - TX]; // fix: none
}
__global__ void in_a_helper(float *out) { helper(out); }

// CHECK-LABEL: void rows(
// CHECK: out[static_cast<long long>(row) * pitch] = 0;
// CHECK: out[static_cast<size_t>(blockIdx.x) * pitch + 1] = 0;
__global__ void rows(char *out, int pitch) {
  const int row = blockIdx.x;
  out[row * pitch] = 0; // fix: safe
  out[blockIdx.x * pitch + 1] = 0; // fix: unsafe wrap
}

// CHECK-LABEL: void on_a_stream(
// CHECK: in_a_warp<<<1, 128, 0, queue>>>(out);
// CHECK: cudaMemsetAsync(out, 0, 4, queue);
// CHECK: in_a_warp<<<2, 128, 0, queue>>>(out);
void on_a_stream(float *out, cudaStream_t queue) {
  in_a_warp<<<1, 128>>>(out); // fix: unsafe default stream
  cudaMemsetAsync(out, 0, 4); // fix: unsafe default stream
  in_a_warp<<<2, 128, 0, 0>>>(out); // fix: unsafe default stream
}

void run(float *out, int n) {
  straight<<<1, 128>>>(out, n);
  next_turn<<<1, 128>>>(out, n);
  before_a_pragma<<<1, 128>>>(out);
  under_a_guard<<<1, 128>>>(out, n);
  after_a_return<<<1, 128>>>(out, n);
  uneven_bound<<<1, 128>>>(out, n);
  before_a_break<<<1, 128>>>(out, n);
  in_a_helper<<<1, 128>>>(out);
  rows<<<1 << 23, 256>>>((char *)out, 4096);
}
