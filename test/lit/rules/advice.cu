// The advice fits the case, and arrays whose lanes go the same way share an entry.
// RUN: %exits 1 cuda-lint --select=uncoalesced-access,bank-conflict --min-impact low %s | FileCheck %s

#include <cuda_fp16.h>
#include <mma.h>

__global__ void halves(half *out, const half *in) { out[threadIdx.x] = in[threadIdx.x * 1024]; }
// CHECK: reading 'in'
// CHECK: fix: let neighbouring threads take neighbouring elements

struct Body { float x, y, z, mass; };
__global__ void fields(float *out, const Body *bodies) { out[threadIdx.x] = bodies[threadIdx.x].x; }
// CHECK: reading 'bodies'
// CHECK: fix: keep each field in an array of its own

__global__ void columns(float *x, float *y) {
  x[threadIdx.x * 512] = 0;
  y[threadIdx.x * 512] = 0;
}
// CHECK: the worst of 2 accesses to 'x', 'y', at lines [[@LINE-3]], [[@LINE-2]]

__global__ void fragments(float *out) {
  using namespace nvcuda::wmma;
  __shared__ half tile[16][64];
  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  load_matrix_sync(a, &tile[0][0], 64);
  out[threadIdx.x] = __half2float(a.x[0]);
}
// CHECK: bank conflict reading 'tile'
// CHECK: fix: {{.*}} leading dimension
