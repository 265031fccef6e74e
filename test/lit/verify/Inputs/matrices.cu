// Makes its accesses as a product on tensor cores does: by inline PTX, in macros.
#include <cstdio>

#define SHARED(pointer) static_cast<unsigned>(__cvta_generic_to_shared(pointer))
#define COPY(to, from) asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from))
#define LOAD(r, at) asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w) : "r"(at))

__global__ void product(uint4 *out, const uint4 *in) {
  __shared__ uint4 tile[32][8];
  const unsigned lane = threadIdx.x;
  for (int k = 0; k < 8; ++k) COPY(SHARED(&tile[lane][k]), in + 32 * k + lane);
  asm volatile("cp.async.wait_all;");
  __syncwarp();
  uint4 column, row;
  LOAD(column, SHARED(tile[lane]));
  LOAD(row, SHARED(tile[0] + lane));
  asm volatile("st.global.u32 [%0], %1;" ::"l"(out + 2 * lane), "r"(column.y + row.z));
}

int main() {
  uint4 *in, *out;
  cudaMallocManaged(&in, 256 * sizeof(uint4));
  cudaMallocManaged(&out, 64 * sizeof(uint4));
  for (unsigned i = 0; i < 256; ++i) in[i] = {i, 2 * i, 3 * i, 4 * i};
  product<<<1, 32>>>(out, in);
  const cudaError_t status = cudaDeviceSynchronize();
  printf("%u %u\n", out[2].x, out[62].x);
  return status;
}
