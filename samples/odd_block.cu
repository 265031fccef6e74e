// A slow kernel that block-size reports, and its fast twin.

__global__ void scale_slow(float *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= 2;
}

void run_slow(float *values, int n) { scale_slow<<<(n + 99) / 100, 100>>>(values, n); }

__global__ void scale_fast(float *values, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= 2;
}

void run_fast(float *values, int n) { scale_fast<<<(n + 127) / 128, 128>>>(values, n); }
