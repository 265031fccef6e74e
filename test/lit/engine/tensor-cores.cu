// RUN: %check-marks --arch sm_90a --select bank-conflict %s
// RUN: cuda-lint inspect --arch sm_90a %s | FileCheck %s

#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

__device__ unsigned shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

// A cached copy passes through the banks twice: those of L1, and those of shared memory.
// CHECK-LABEL: copies
// CHECK: shared store {{.*}} 4 wavefronts, ideal 4 {{.*}} by cp.async
// CHECK: shared store {{.*}} 32 wavefronts, ideal 4 {{.*}} by cp.async
// cuda-lint: assume blockDim=32
__global__ void copies(const float4 *in) {
  __shared__ float4 rows[32], columns[32], far[32];
  const unsigned lane = threadIdx.x;
  asm("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(shared(rows + lane)), "l"(in + lane));
  // clang-format off
  asm("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(shared(columns + lane)), "l"(in + 128 * lane)); // expect: bank-conflict = 32/4
  asm("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared(far + lane)), "l"(in + 128 * lane)); // expect: bank-conflict = 32/4
  // clang-format on
  asm("cp.async.wait_all;");
  asm("cp.async.cg.shared.global [%0], [%1], 16, 0;" ::"r"(shared(rows + lane)), "l"(in));
  asm("cp.async.wait_all;");
}

// CHECK-LABEL: matrices
// CHECK: shared ldmatrix {{.*}} 4 wavefronts, ideal 4
// CHECK: shared store {{.*}} 32 wavefronts, ideal 4 {{.*}} by stmatrix
// CHECK: {{[0-9]}} mma
// cuda-lint: assume blockDim=32
__global__ void matrices() {
  __shared__ __align__(16) half padded[32][72], plain[32][64];
  unsigned a, b, c, d;
  asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
      : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
      : "r"(shared(padded[threadIdx.x])));
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%3}, {%0, %1};"
      : "+r"(a), "+r"(b)
      : "r"(c), "r"(d));
  // clang-format off
  asm("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(shared(plain[threadIdx.x])), "r"(a), "r"(b), "r"(c), "r"(d)); // expect: bank-conflict = 32/4
  // clang-format on
}

// CHECK-LABEL: fragments
// CHECK: by wmma
// CHECK: {{[0-9]}} wmma
// cuda-lint: assume blockDim=32
__global__ void fragments() {
  __shared__ __align__(32) half tile[16][64], padded[16][72];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, half> c;
  wmma::load_matrix_sync(a, tile[0], 64); // expect: bank-conflict = 32/4
  wmma::load_matrix_sync(b, padded[0], 72);
  wmma::mma_sync(c, a, b, c);
  __syncwarp();
  wmma::store_matrix_sync(tile[0], c, 64, wmma::mem_row_major); // expect: bank-conflict = 8/1
  wmma::store_matrix_sync(padded[0], c, 72, wmma::mem_row_major);
}

// CHECK-LABEL: engines
// CHECK: mbarrier.init
// CHECK: cp.async.bulk
// CHECK: wgmma
// cuda-lint: assume blockDim=128
__global__ void engines(const void *map, unsigned long a, unsigned long b) {
  __shared__ __align__(128) half tile[64][64];
  __shared__ unsigned long full;
  if (threadIdx.x == 0) {
    asm("mbarrier.init.shared.b64 [%0], 1;" ::"r"(shared(&full)));
    asm("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1, {0, 0}], [%2];" ::"r"(shared(tile)),
        "l"(map), "r"(shared(&full)));
  }
  unsigned c = 0, d = 0;
  asm("wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%0, %1}, %2, %3, 1, 1, 1, 0, 0;"
      : "+r"(c), "+r"(d)
      : "l"(a), "l"(b));
}

// The index of the warp, as CUTLASS and generated code make it uniform.
// cuda-lint: assume blockDim=128
__global__ void uniform(float *out) {
  __shared__ float tile[32][32];
  int warp;
  asm("shfl.sync.idx.b32 %0, %1, 0, 0x1F, 0xFFFFFFFF;" : "=r"(warp) : "r"(threadIdx.x / 32));
  tile[warp][threadIdx.x % 32] = 0;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x % 32][warp]; // expect: bank-conflict = 32/1
}
