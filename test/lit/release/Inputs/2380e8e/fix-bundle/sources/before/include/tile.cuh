#pragma once
__device__ inline float flip(const float *in) {
  __shared__ float tile[SIDE][SIDE];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * SIDE + threadIdx.x];
  __syncthreads();
  return tile[threadIdx.x][threadIdx.y];
}
