// A slow kernel that local-array-spill reports, and its fast twin.

__global__ void centre_slow(float *values, int planes, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float kept[16], sum = 0;
  for (int p = 0; p < planes; ++p)
    sum += kept[p] = values[p * n + i];
  for (int p = 0; p < planes; ++p)
    values[p * n + i] = kept[p] - sum / planes;
}

__global__ void centre_fast(float *values, int planes, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float kept[16], sum = 0;
#pragma unroll
  for (int p = 0; p < 16; ++p)
    if (p < planes)
      sum += kept[p] = values[p * n + i];
#pragma unroll
  for (int p = 0; p < 16; ++p)
    if (p < planes)
      values[p * n + i] = kept[p] - sum / planes;
}
