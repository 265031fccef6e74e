// RUN: %check-marks --select=missing-restrict %s
// RUN: %check-marks --select=missing-restrict --cuda-path none %s
// RUN: cuda-lint %s | grep 'No findings'
// RUN: %exits 1 cuda-lint --enable=missing-restrict --diff --unsafe-fixes %s | FileCheck %s
// CHECK: {{^}}+__global__ void scaled(float *__restrict__ out, const float *__restrict__ in)

// Innocent look-alikes.

__global__ void declared(float *__restrict__ out, const float *__restrict__ in) {
  out[0] = in[0];
  out[1] = in[0];
}
__global__ void kept(float *out, const float *in) {
  const float value = in[0];
  out[0] = value;
  out[1] = value + in[1];
}
__global__ void no_store_between(float *out, const float *in) { out[0] = in[0] * in[0]; }
__global__ void written_too(float *out, float *both) {
  out[0] = both[0];
  both[1] = both[0];
}
__global__ void streaming(float *out, const float *in, int n) {
  for (int k = threadIdx.x; k < n; k += blockDim.x) out[k] = in[k];
}
__global__ void fenced(float *out, const float *in) {
  out[0] = in[0];
  __syncthreads();
  out[1] = in[0];
}

// Faults.

__global__ void twice(float *out, const float *in) { // expect: missing-restrict
  out[0] = in[0];
  out[1] = in[0];
}
__global__ void in_a_loop(float *out, float *scale, int n) { // expect: missing-restrict
  for (int k = threadIdx.x; k < n; k += blockDim.x) out[k] *= scale[0];
}
__global__ void scaled(float *out, const float *in) { // expect: missing-restrict
  for (int k = threadIdx.x; k < 4096; k += 32) out[k] = in[k + 1] * in[0];
}
void launch(float *out, float *in) { scaled<<<1, 32>>>(out, in); }
