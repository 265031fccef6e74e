// A moderate slowdown of an elementwise kernel is shown in full if a program runs the kernel, but not
// in a library, where nothing says that its arrays are large.
// RUN: %exits 1 cuda-lint %s | FileCheck %s --check-prefix=LIBRARY --implicit-check-not=warning:
// RUN: %exits 1 cuda-lint -DPROGRAM %s | FileCheck %s --check-prefix=PROGRAM

#include <cstdlib>

__global__ void pick(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i * 3];
}
// LIBRARY: 1 finding of low impact
// PROGRAM: warning: uncoalesced access reading 'in'
// PROGRAM: impact: medium

void run(float *out, const float *in, int n) { pick<<<n / 256, 256>>>(out, in); }

#ifdef PROGRAM
int main(int, char **argv) {
  const int n = atoi(argv[1]);
  float *out, *in;
  cudaMalloc(&out, sizeof(float) * n);
  cudaMalloc(&in, sizeof(float) * 2 * n);
  run(out, in, n);
}
#endif
