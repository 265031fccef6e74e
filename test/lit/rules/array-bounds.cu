// RUN: %check-marks --select=array-bounds %s
// RUN: %check-marks --select=array-bounds --cuda-path none %s

__constant__ float weights[8];

// Innocent look-alikes.

__global__ void guarded(float *out) {
  __shared__ float s[100];
  if (threadIdx.x < 100) s[threadIdx.x] = 1;
  out[threadIdx.x] = threadIdx.x > 0 && threadIdx.x <= 100 ? s[threadIdx.x - 1] : 0;
}
__global__ void guarded_by_unknown(float *out, int n) {
  __shared__ float s[100];
  if (threadIdx.x < n) s[threadIdx.x] = 1;
  float few[4];
#pragma unroll
  for (int k = 0; k < 8; ++k)
    if (k < n) few[k] = out[k];
  out[0] = few[0] + s[n];
}
__global__ void after_return(float *out, int n) {
  __shared__ float s[16];
  if (threadIdx.x >= n) return;
  s[threadIdx.x] = 0;
}
__global__ void by_data(float *out, const int *bin) {
  __shared__ float s[16];
  s[bin[threadIdx.x]] = 1;
  if (bin[threadIdx.x] > 0) s[threadIdx.x] = 2;
}
__global__ void flat_view(float *out) {
  __shared__ float tile[4][32];
  (&tile[0][0])[threadIdx.x] = 1;
  const float *end = &tile[4][0];
  out[0] = end[-1];
}
__global__ void by_block(float *out) { out[0] = weights[blockIdx.x]; }
__global__ void never_launched(float *out) {
  __shared__ float s[2];
  s[threadIdx.x] = 1;
}
int count = 100;
void configure();
__global__ void counted(float *out, int n) {
  for (int k = 0; k < n; ++k) out[k] = weights[k];
}

// Faults.

__global__ void last_warp(float *out) {
  __shared__ float s[128];
  s[threadIdx.x] = 1;
  out[threadIdx.x] = s[threadIdx.x + 1]; // expect-error: array-bounds
  out[threadIdx.x] = s[(int)threadIdx.x - 1]; // expect-error: array-bounds
}
__global__ void one_turn_too_many(float *out) {
  float sums[4];
  for (int k = 0; k <= 4; ++k) sums[k] = out[k]; // expect-error: array-bounds
  out[0] = sums[1];
}
__global__ void last_block(float *out) {
  out[0] = weights[blockIdx.x]; // expect-error: array-bounds
}

void run(float *out, int *bin, int n) {
  guarded<<<n, 128>>>(out);
  guarded_by_unknown<<<n, 128>>>(out, n);
  after_return<<<n, 128>>>(out, n);
  by_data<<<n, 128>>>(out, bin);
  flat_view<<<n, 128>>>(out);
  by_block<<<n, 128>>>(out);
  by_block<<<8, 128>>>(out);
  last_warp<<<n, 128>>>(out);
  last_block<<<9, 128>>>(out);
}
int main() {
  configure();
  counted<<<1, 32>>>(nullptr, count);
}
