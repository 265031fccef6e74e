// RUN: %check-fixes --select=bank-conflict %s
// RUN: %fixed | FileCheck %s

#define TX threadIdx.x
#define SECOND(i) e[(i) + 1]

__global__ void flat(float *out) {
  __shared__ float a[4096];
  // CHECK: a[TX ^ ((TX >> 5) & 31)] = out[TX];
  a[TX] = out[TX];
  __syncthreads();
  // CHECK: a[(16 * TX) ^ (((16 * TX) >> 5) & 31)] + a[0];
  out[TX] = a[16 * TX] + a[0]; // fix: safe
}
__global__ void dynamic(double *out) {
  extern __shared__ double b[];
  // CHECK: b[(16 * TX) ^ (((16 * TX) >> 4) & 15)];
  out[TX] = b[16 * TX]; // fix: unsafe multiple of 128 bytes
}
__global__ void ragged(float *out) {
  __shared__ float c[1000];
  out[TX] = c[2 * TX]; // fix: none
}
__global__ void side_effect(float *out) {
  __shared__ float d[1024];
  int i = 2 * TX;
  out[TX] = d[i++]; // fix: none
}
__global__ void in_macro(float *out) {
  __shared__ float e[1024];
  SECOND(TX) = 1;
  out[TX] = e[2 * TX]; // fix: none
}
__global__ void stepped_from(float *out) {
  __shared__ float f[1024];
  const float *p = &f[TX];
  out[TX] = p[1] + f[2 * TX]; // fix: none
}
__global__ void would_spoil_another(float *out) {
  __shared__ float g[1024];
  g[33 * (TX % 31)] = 1;
  __syncthreads();
  out[TX] = g[2 * TX]; // fix: none
}
__global__ void read_as_vectors(float *out) {
  __shared__ float v[1024];
  v[TX] = out[TX];
  __syncthreads();
  float sum = 0;
  for (int i = 0; i < 8; ++i) sum += v[32 * (TX % 32) + i]; // fix: none
  out[TX] = sum;
}
template <bool Extra> __global__ void discarded_use(float *out) {
  __shared__ float h[1024];
  if constexpr (Extra) h[TX + 64] = 1;
  out[TX] = h[2 * TX]; // fix: none
}
template __global__ void discarded_use<false>(float *);
template <int Pitch> __device__ float corner() {
  __shared__ float k[32 * Pitch];
  return k[TX % 31 * Pitch]; // fix: none
}
__global__ void would_gain(float *out) { out[TX] = corner<32>(); }
__global__ void would_lose(float *out) { out[TX] = corner<33>(); }
