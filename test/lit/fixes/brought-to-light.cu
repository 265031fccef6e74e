// A fix makes its kernel faster, and so may bring a finding to light that it has not caused.
// RUN: %check-fixes %s
// RUN: %fixed > %t.fixed.cu
// RUN: not cuda-lint --min-impact low %t.fixed.cu | FileCheck %s

// CHECK: warning: narrow access
static __global__ void invert(const unsigned char *__restrict__ in, unsigned char *out) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * 8192 + column] = 255 - in[row * 8192 + column]; // fix: safe
}

// The next round of fixes then combines the atomics.
// CHECK-NOT: contended atomic
static __global__ void sum_planes(const float *planes, float *total) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int plane = 0; plane < 1024; ++plane)
    sum += planes[(plane * 512 + row) * 512 + column]; // fix: unsafe cooperate
  atomicAdd(total, sum);
}

// Here the exchange would itself put the lanes on one address.
static __global__ void sum_rows(const float *matrix, float *sums) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  atomicAdd(&sums[row], matrix[row * 8192 + column]); // fix: none
}

int main() {
  unsigned char *in, *out;
  float *planes, *total;
  cudaMalloc(&in, 1 << 26);
  cudaMalloc(&out, 1 << 26);
  cudaMalloc(&planes, 1 << 30);
  cudaMalloc(&total, 8192 * sizeof(float));
  invert<<<dim3(256, 256), dim3(32, 32)>>>(in, out);
  sum_planes<<<dim3(16, 16), dim3(32, 32)>>>(planes, total);
  sum_rows<<<dim3(256, 256), dim3(32, 32)>>>(planes, total);
  return cudaDeviceSynchronize();
}
