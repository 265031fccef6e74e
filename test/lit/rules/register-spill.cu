// REQUIRES: nvcc
// RUN: %check-marks --select=register-spill --ptxas %s
// RUN: cuda-lint --select=register-spill %s | grep 'No findings'
// RUN: cuda-lint --min-impact low --select=low-occupancy --ptxas %s | FileCheck %s
// CHECK: {{[0-9]+}} registers in each thread hold the occupancy to

template <int Count> __device__ void sums(float *out, int n) {
  float sum[Count] = {};
  for (int k = 0; k < n; ++k)
#pragma unroll
    for (int j = 0; j < Count; ++j) sum[j] = sum[j] * out[k] + j;
#pragma unroll
  for (int j = 0; j < Count; ++j) out[j * n + threadIdx.x] = sum[j];
}

// Innocent look-alikes.

__global__ void many_registers(float *out, int n) { sums<96>(out, n); }
__global__ void __launch_bounds__(1024, 2) within_bounds(float *out, int n) { sums<4>(out, n); }
__global__ void local_array(float *out, int n) {
  float values[256];
  for (int k = 0; k < n; ++k) values[k] = out[k];
  out[0] = values[n / 2];
}

// Faults.

__global__ void __launch_bounds__(1024, 2) squeezed(float *out, int n) { sums<96>(out, n); } // expect: register-spill

void run(float *out, int n) { many_registers<<<n, 256>>>(out, n); }
