// An unknown picks one instance, so a finding has the impact of the median one.
// RUN: %exits 1 cuda-lint %s | FileCheck %s --implicit-check-not=warning:

template <int Width> __global__ void mostly_narrow(float *out) {
  for (int k = 0; k < Width; ++k)
    out[(blockIdx.x * blockDim.x + threadIdx.x) * Width + k] = k;
}
template <int Width> __global__ void mostly_wide(float *rows) {
  for (int k = 0; k < Width; ++k)
    rows[(blockIdx.x * blockDim.x + threadIdx.x) * Width + k] = k;
}
// CHECK: warning: uncoalesced access writing 'rows'
// CHECK: impact: high
// CHECK: 1 finding of low impact

void run(float *out, int blocks, int kind) {
  switch (kind) {
  case 0: mostly_narrow<3><<<blocks, 256>>>(out); break;
  case 1: mostly_narrow<4><<<blocks, 256>>>(out); break;
  case 2: mostly_narrow<16><<<blocks, 256>>>(out); break;
  case 3: mostly_wide<4><<<blocks, 256>>>(out); break;
  case 4: mostly_wide<16><<<blocks, 256>>>(out); break;
  case 5: mostly_wide<32><<<blocks, 256>>>(out); break;
  }
}
