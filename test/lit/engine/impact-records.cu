// L1 joins the stores to a record of seven floats only where earlier work has spread the warps out.
// On an H100, 'bare' takes five times as long as its bytes need, and 'late' no longer than its roots.
// RUN: %exits 1 cuda-lint %s | FileCheck %s --implicit-check-not=warning:

__global__ void at_once(float *bare) {
  const long i = blockIdx.x * 256L + threadIdx.x;
  for (int field = 0; field < 7; ++field)
    bare[i * 7 + field] = i + field;
}
__global__ void after_roots(float *late, const float *in) {
  const long i = blockIdx.x * 256L + threadIdx.x;
  float x = in[i];
  for (int turn = 0; turn < 40; ++turn)
    x = sqrtf(x) + 1.5f;
  for (int field = 0; field < 7; ++field)
    late[i * 7 + field] = x + field;
}
// CHECK: warning: uncoalesced access writing 'bare'
// CHECK: impact: high
// CHECK: 1 finding of low impact

void run(float *out, const float *in, bool isLate) {
  if (isLate)
    after_roots<<<16384, 256>>>(out, in);
  else
    at_once<<<16384, 256>>>(out);
}
