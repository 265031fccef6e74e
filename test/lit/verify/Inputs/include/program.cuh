#pragma once

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

template <typename T> __global__ void flip(T *out) {
  __shared__ T tile[32][32];
  tile[threadIdx.y][threadIdx.x] = out[threadIdx.y * 32 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = threadIdx.x ? tile[threadIdx.x][threadIdx.y]:tile[0][threadIdx.y];
}
