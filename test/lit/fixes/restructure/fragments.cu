// RUN: %check-rewrite "by 16 bytes" %s
// RUN: %fixed | FileCheck %s

#include <cuda_fp16.h>
#include <mma.h>

using namespace nvcuda::wmma;
constexpr int K = 64;

struct Product {
  __device__ Product() { fill_fragment(sum, 0); }
  __device__ void add() { mma_sync(sum, left, right, sum); }
  __device__ void store(float *out) {
    store_matrix_sync(out + (blockIdx.x * 4 + threadIdx.x / 32) * 256, sum, 16, mem_row_major);
  }
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, col_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
};

// CHECK-LABEL: void rows(
// CHECK:       __shared__ half tile[16][K + 8];
// CHECK:       load_matrix_sync(p.left, &tile[0][k % 4 * 16], K + 8);
// offered: unsafe within their rows
static __global__ void rows(const half *in, float *out) {
  __shared__ half tile[16][K];
  for (int i = threadIdx.x; i < 16 * K; i += 128)
    tile[i / K][i % K] = in[i];
  __syncthreads();
  Product p;
  for (int k = 0; k < 64; ++k) {
    load_matrix_sync(p.left, &tile[0][k % 4 * 16], K);
    load_matrix_sync(p.right, &tile[0][k / 16 * 16], K);
    p.add();
  }
  p.store(out);
}

// CHECK-LABEL: void flat(
// CHECK:       tile[(i + i / 64 * 8)] = in[i];
// CHECK:       load_matrix_sync(p.left, tile + k % 2 * 16 * (K + 8), K + 8);
// offered: unsafe within their rows
static __global__ void flat(const half *in, float *out) {
  extern __shared__ half tile[];
  for (int i = threadIdx.x; i < 32 * K; i += 128)
    tile[i] = in[i];
  __syncthreads();
  Product p;
  for (int k = 0; k < 64; ++k) {
    load_matrix_sync(p.left, tile + k % 2 * 16 * K, K);
    load_matrix_sync(p.right, tile + k / 16 * 16, K);
    p.add();
  }
  p.store(out);
}

// held back: a wide copy runs on from row to row, as the run shows
static __global__ void wide(const int4 *in, float *out) {
  __shared__ alignas(16) half tile[16][K];
  reinterpret_cast<int4 *>(tile)[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  Product p;
  for (int k = 0; k < 64; ++k) {
    load_matrix_sync(p.left, &tile[0][k % 4 * 16], K);
    load_matrix_sync(p.right, &tile[0][k / 16 * 16], K);
    p.add();
  }
  p.store(out);
}

// held back: a pointer steps through the tile
static __global__ void steps(const half *in, float *out) {
  __shared__ half tile[16][K];
  for (int i = threadIdx.x; i < 16 * K; i += 128)
    tile[i / K][i % K] = in[i];
  __syncthreads();
  Product p;
  const half *next = &tile[0][0];
  for (int k = 0; k < 4; ++k, next += 16) {
    load_matrix_sync(p.left, next, K);
    load_matrix_sync(p.right, next, K);
    p.add();
  }
  p.store(out);
}

void launch(half *in, int4 *raw, float *out) {
  // CHECK: cudaFuncAttributeMaxDynamicSharedMemorySize, 4096 * (64 + 8) / 64);
  // CHECK: flat<<<4096, 128, 4096 * (64 + 8) / 64>>>
  cudaFuncSetAttribute(flat, cudaFuncAttributeMaxDynamicSharedMemorySize, 4096);
  rows<<<4096, 128>>>(in, out);
  flat<<<4096, 128, 4096>>>(in, out);
  wide<<<4096, 128>>>(raw, out);
  steps<<<4096, 128>>>(in, out);
}
