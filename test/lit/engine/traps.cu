// A kernel that is a stub for this architecture is not called clean.
// RUN: cuda-lint --show-unchecked %s | FileCheck %s --implicit-check-not='not checked'

__global__ void stub(float *a) {
#if __CUDA_ARCH__ < 1000
  // CHECK: traps.cu:[[@LINE+1]]: not checked in 'stub': every thread traps here
  __trap();
#endif
  a[32 * threadIdx.x] = 0;
}

__global__ void asserts(float *a, int n) {
  assert(n > 0);
  if (a[threadIdx.x] < 0)
    __trap();
}
