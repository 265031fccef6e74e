#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#include <device_launch_parameters.h>
#include <mma.h>

namespace cg = cooperative_groups;

__global__ void vectors(float3 *three, float4 *four, cuComplex *z) {
  const unsigned i = min(threadIdx.x, 1000U);
  four[i] = make_float4(1, 2, 3, cuCrealf(z[i]));
  three[i] = make_float3(1, 2, 3); // expect: uncoalesced-access = 12/4
}

__global__ void narrow(half *h, half2 *pairs, __nv_bfloat16 *b, __nv_fp8_e4m3 *tiny) {
  const int i = threadIdx.x;
  pairs[i] = __hmul2(pairs[i], __float2half2_rn((float)tiny[i]));
  h[8 * i] = __float2half(__bfloat162float(b[i])) + h[i]; // expect: uncoalesced-access = 16/2
}

__global__ void groups(float *a, cudaTextureObject_t texture) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<16>(block);
  const float sum = cg::reduce(tile, a[cg::this_grid().thread_rank()], cg::plus<float>());
  block.sync();
  a[tile.shfl_xor(block.thread_rank(), 1)] = tex1Dfetch<float>(texture, 0);
  atomicAdd(&a[8 * tile.thread_rank()], sum); // expect: uncoalesced-access
}

__global__ void fragments(float *out) {
  using namespace nvcuda;
  __shared__ half tile[16][64];
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::load_matrix_sync(a, &tile[0][0], 64); // expect: bank-conflict
  out[threadIdx.x] = a.x[0];
}

int main() {
  float *a;
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  if (cudaMalloc(&a, 4096) != cudaSuccess)
    return 1;
  groups<<<4, properties.warpSize + 16>>>(a, 0); // expect: block-size = 64/48
  return cudaDeviceSynchronize();
}
