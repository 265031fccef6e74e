// A slow kernel that divergent-branch reports, and its fast twin.

__global__ void settle_slow(float *values) {
  float v = values[blockIdx.x * blockDim.x + threadIdx.x];
  if (threadIdx.x % 2 == 0)
    for (int k = 0; k < 64; ++k)
      v = v * v + 0.2f;
  else
    for (int k = 0; k < 64; ++k)
      v = v * 0.5f - 1;
  values[blockIdx.x * blockDim.x + threadIdx.x] = v;
}

__global__ void settle_fast(float *evens, float *odds) {
  const int i = (blockIdx.x * blockDim.x + threadIdx.x) / 64 * 32 + threadIdx.x % 32;
  if (threadIdx.x / 32 % 2 == 0)
    for (int k = 0; k < 64; ++k)
      evens[i] = evens[i] * evens[i] + 0.2f;
  else
    for (int k = 0; k < 64; ++k)
      odds[i] = odds[i] * 0.5f - 1;
}
