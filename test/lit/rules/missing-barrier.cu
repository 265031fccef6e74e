// RUN: %check-marks --select=missing-barrier %s
// RUN: %check-marks --select=missing-barrier --cuda-path none %s

// Innocent look-alikes.

__global__ void with_barriers(float *out, int n) {
  __shared__ float s[128];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = out[k];
    __syncthreads();
    out[threadIdx.x] += s[127 - threadIdx.x];
    __syncthreads();
  }
}
__global__ void double_buffered(float *out, int n) {
  __shared__ float s[2][128];
  for (int k = 0; k < n; ++k) {
    s[k % 2][threadIdx.x] = out[k];
    __syncthreads();
    out[threadIdx.x] += s[k % 2][127 - threadIdx.x];
  }
}
__global__ void own_words(float *out) {
  __shared__ float s[128], same;
  __shared__ char bytes[128];
  __shared__ int count;
  s[threadIdx.x] = 1;
  bytes[threadIdx.x] = 1;
  same = 2;
  out[threadIdx.x] = s[threadIdx.x] + bytes[threadIdx.x] + same;
  atomicAdd(&count, 1);
}
__global__ void either_or(float *out, bool fills) {
  __shared__ float s[128];
  if (fills) s[threadIdx.x] = 1;
  if (!fills) out[threadIdx.x] = s[127 - threadIdx.x];
}
__global__ void within_warps(float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 1;
  __syncwarp();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}
__global__ void named_barrier(float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 1;
  asm volatile("bar.sync 1, 128;");
  out[threadIdx.x] = s[127 - threadIdx.x];
}

// Faults.

__global__ void reversed(float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 1;
  __syncwarp();
  out[threadIdx.x] = s[127 - threadIdx.x]; // expect: missing-barrier
}
// RUN: %exits 1 cuda-lint --select=missing-barrier %s | FileCheck %s
// CHECK: [[@LINE+4]]:{{.*}} by another warp
__global__ void neighbour(float *out) {
  __shared__ float s[129];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x + 1]; // expect: missing-barrier
}
__global__ void next_turn(float *out, int n) {
  __shared__ float s[128];
  for (int k = 0; k < n; ++k) {
    s[threadIdx.x] = out[k];
    __syncthreads();
    out[threadIdx.x] += s[127 - threadIdx.x]; // expect: missing-barrier
  }
}
__global__ void last_warp(float *out) {
  __shared__ volatile float s[128];
  s[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x < 32) {
    s[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 32];
    s[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 16]; // expect: missing-barrier
    s[threadIdx.x] = s[threadIdx.x] + s[threadIdx.x + 8];
  }
}

void run(float *out, int *index, int n) {
  with_barriers<<<n, 128>>>(out, n);
  double_buffered<<<n, 128>>>(out, n);
  own_words<<<n, 128>>>(out);
  either_or<<<n, 128>>>(out, n > 5);
  within_warps<<<n, 128>>>(out);
  named_barrier<<<n, 128>>>(out);
  reversed<<<n, 128>>>(out);
  next_turn<<<n, 128>>>(out, n);
  last_warp<<<n, 128>>>(out);
}

// No launch of the instance for 16 is reached, and it is made for one warp.
template <int K> __global__ void one_warp_only(float *out) {
  extern __shared__ float parts[];
  if (threadIdx.x % 32 == 0) {
    parts[threadIdx.x / 32 * K] = 1; // expect-note: missing-barrier
    parts[K + threadIdx.x / 32 * K] = 2;
  }
  __syncthreads();
  out[threadIdx.x] = parts[0] + parts[K];
}
template <int K> void launch_small(float *out) {
  if constexpr (K == 16)
    return;
  one_warp_only<K><<<1, 32, 8 * K>>>(out);
}
void launch_both(float *out) {
  launch_small<8>(out);
  launch_small<16>(out);
}
