// RUN: %check-fixes --ignore=atomic-contention %s
// RUN: %fixed | FileCheck %s

#define INDEX const int i = blockIdx.x * blockDim.x + threadIdx.x
#define LAUNCH(kernel) kernel<<<(n + 99) / 100, 100>>>(a, n)

__global__ void guarded(float *a, int n) { INDEX; if (i < n) a[i] = 0; }
__global__ void returns(float *a, int n) { INDEX; if (i >= n) return; a[i] = 0; }
__global__ void counts(float *a, int n) { INDEX; if (i < n) atomicAdd(a + i, 1); }
__global__ void unguarded(float *a, int n) { INDEX; a[i] = 0; }
__global__ void after_guard(float *a, int n) { INDEX; if (i < n) a[i] = 0; a[i + n] = 1; }
__global__ void loads_first(float *a, int n) { INDEX; const float v = a[i]; if (i < n) a[i] = -v; }
__global__ void by_block(float *a, int n) { INDEX; if (i < n) a[i] = blockIdx.x; }
__global__ void keeps_its_lane(float *a, int n) {
  const int lane = threadIdx.x, i = blockIdx.x * blockDim.x + lane;
  if (i < n) a[i] = lane;
}
__global__ void __launch_bounds__(100) bounded(float *a, int n) { INDEX; if (i < n) a[i] = 0; }

void launch(float *a, int n, int m) {
  // CHECK: guarded<<<(n + 127) / 128, 128>>>(a, n);
  guarded<<<(n + 99) / 100, 100>>>(a, n); // fix: safe
  const int threads = 48;
  const dim3 grid((2 * n + threads - 1) / threads), block(threads);
  // CHECK: returns<<<((2 * n) + 63) / 64, 64>>>(a, 2 * n);
  returns<<<grid, block>>>(a, 2 * n); // fix: unsafe leave 'grid' unused
  [&] { guarded<<<10000, 100>>>(a, 1000000); }(); // fix: safe
  guarded<<<n / 100, 100>>>(a, n); // fix: unsafe cover just the guarded range
  const int blocks = (m + 99) / 100;
  ++m;
  guarded<<<blocks, 100>>>(a, m); // fix: unsafe cover just the guarded range
  counts<<<(n + 39) / 40, 40>>>(a, n); // fix: unsafe atomics
  unguarded<<<n / 100, 100>>>(a, n); // fix: none
  after_guard<<<(n + 99) / 100, 100>>>(a, n); // fix: none
  loads_first<<<(n + 99) / 100, 100>>>(a, n); // fix: none
  by_block<<<(n + 99) / 100, 100>>>(a, n); // fix: none
  keeps_its_lane<<<(n + 99) / 100, 100>>>(a, n); // fix: none
  bounded<<<(n + 99) / 100, 100>>>(a, n); // fix: none
  LAUNCH(guarded); // fix: none
}
