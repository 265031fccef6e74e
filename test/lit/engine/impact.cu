// RUN: %exits 1 cuda-lint --min-impact low %s | FileCheck %s
// RUN: %exits 1 cuda-lint --min-impact high %s | FileCheck %s --check-prefix=HIGH

struct Body { float x, y, z, w; };

__global__ void all_fields(float *out, const Body *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i].x + in[i].y +
           in[i].z + in[i].w;
}
// CHECK: reading 'in': 16 sectors per request, 4 would do
// CHECK: = impact: low; the worst of 4 accesses to 'in', at lines [[@LINE-4]], [[@LINE-3]]

__global__ void strided_store(float *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i * 32] = 0;
}
// CHECK: writing 'out'
// CHECK: = impact: high

// CHECK:      Kernels most worth fixing
// CHECK-NEXT: ×  strided_store: uncoalesced-access at
// CHECK-EMPTY:
// CHECK-NEXT: 5 warnings (2 kernels in 1 file).

// HIGH-NOT: 'in'
// HIGH:     1 warning (
