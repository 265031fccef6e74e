// RUN: %check-marks --select=small-grid %s
// RUN: %check-marks --select=small-grid --cuda-path none %s
// RUN: %exits 1 cuda-lint --select=small-grid --gpu h200 %s | FileCheck %s
// CHECK: warning: grid of 16 blocks leaves most of the GPU idle
// CHECK: the 132 multiprocessors of the h200 run 1056 blocks of 256 threads at once
// CHECK: warning: grid of 1060 blocks leaves its last wave 100% empty
// CHECK: fix: launch 1056 blocks with a grid-stride loop

template <int Tag> __global__ void scale(float *out, const float *in, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    out[i] = 2 * in[i];
}
__global__ void one_each(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 0; }

void run(float *out, const float *in, int n) {
  scale<0><<<16, 256>>>(out, in, 1 << 24);   // expect: small-grid = 1056/16
  scale<1><<<1060, 256>>>(out, in, 1 << 26); // expect-note: small-grid
  scale<2><<<1, 256>>>(out, in, 1 << 20);    // expect-note: small-grid
  scale<3><<<16, 256>>>(out, in, 1 << 18);   // expect-note: small-grid

  scale<4><<<1056, 256>>>(out, in, 1 << 26);
  scale<5><<<40000, 256>>>(out, in, 1 << 28);
  scale<6><<<16, 256>>>(out, in, 1 << 15);
  scale<7><<<16, 256>>>(out, in, n);
  scale<8><<<n, 256>>>(out, in, 1 << 24);
  one_each<<<4, 256>>>(out);
}
