// RUN: %check-marks --ignore=divergent-branch %s
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>

namespace cg = cooperative_groups;
using namespace nvcuda;
#define TX threadIdx.x

__global__ void groups(float *a) {
  auto block = cg::this_thread_block();
  auto tile = cg::tiled_partition<8>(block);
  a[block.thread_rank()] = cg::reduce(tile, a[cg::this_grid().thread_rank()], cg::plus<float>());
  block.sync();
  a[tile.thread_rank() * 64 + tile.meta_group_rank()] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void intrinsics(float *a) {
  a[__mul24(TX, 4)] = 0; // expect: uncoalesced-access = 16/4
  a[__shfl_xor_sync(~0u, TX, 5)] = 0;
  a[__popc(__ballot_sync(~0u, true) & ((1u << TX % 32) - 1))] = 0;
  a[min(TX * 32, 3)] = 0;
}
__global__ void half_pairs(__half2 *a, __half *b) {
  a[2 * TX] = __float2half2_rn(1); // expect: uncoalesced-access = 8/4
  b[TX] = __low2half(a[8 * TX + 1]); // expect: uncoalesced-access = 32/4
}
__global__ void scoped_atomics(int *a) {
  __nv_atomic_fetch_add(a + 8 * TX, 2, __NV_ATOMIC_RELAXED); // expect: uncoalesced-access = 32/4
}
__global__ void lane_by_ptx(float *a) {
  unsigned lane;
  asm("mov.u32 %0, %laneid;" : "=r"(lane));
  a[lane] = 0;
  asm volatile("st.global.v2.f32 [%0+8], {%1, %1};" ::"l"(a + 8 * lane), "f"(1.0f)); // expect: uncoalesced-access = 32/8
}
__global__ void load_matrix(unsigned *out) {
  __shared__ __half plain[16][64], padded[16][72];
  unsigned r[4];
#define LDMATRIX(tile) asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" \
    : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])                                        \
    : "r"((unsigned)__cvta_generic_to_shared(&tile[TX % 16][TX % 32 / 16 * 8])))
  LDMATRIX(padded);
  LDMATRIX(plain); // expect: bank-conflict = 32/4
  out[TX] = r[0];
}
__global__ void fragments() {
  __shared__ __half tile[16][72];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> a;
  wmma::load_matrix_sync(a, &tile[0][0], 72);
  wmma::load_matrix_sync(a, &tile[0][0], 64); // expect: bank-conflict = 32/4
}
__global__ void asynchronous(const float *in) {
  __shared__ float stage[1024];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  cuda::memcpy_async(cg::this_thread_block(), stage, in, sizeof stage, ready);
  ready.arrive_and_wait();
  cuda::memcpy_async(&stage[TX], &in[2 * TX], sizeof(float), ready); // expect: uncoalesced-access = 8/4 // expect: bank-conflict = 2/1
  ready.arrive_and_wait();
  __pipeline_memcpy_async(&stage[2 * TX], &in[TX], sizeof(float)); // expect: bank-conflict = 2/1
}
