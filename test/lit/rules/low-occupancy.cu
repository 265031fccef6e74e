// RUN: %check-marks --select=low-occupancy %s
// RUN: %check-marks --select=low-occupancy --cuda-path none %s
// RUN: %exits 1 cuda-lint --select=low-occupancy %s | FileCheck %s
// CHECK: 48000 bytes of shared memory in each block hold the occupancy to 25%
// CHECK: fix: use at most 45568 bytes of shared memory in a block, which gives 20 warps

template <int Tag> __global__ void copy(float *out, const float *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i];
}
template <int Floats> __global__ void tiled(float *out) {
  __shared__ float tile[Floats];
  tile[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = tile[threadIdx.x ^ 1];
}
__global__ void long_running(float *out) {
  float x = out[threadIdx.x];
  for (int k = 0; k < 10000; ++k) x = x * x + 1;
  out[threadIdx.x] = x;
}

void run(float *out, const float *in, int n) {
  // Innocent look-alikes.
  copy<0><<<1 << 16, 256>>>(out, in);
  copy<0><<<1 << 16, 128>>>(out, in);
  copy<0><<<1 << 16, 1024>>>(out, in);
  copy<1><<<1, 32>>>(out, in);
  copy<1><<<1000, 32>>>(out, in);
  copy<1><<<1 << 16, n>>>(out, in);
  for (int threads = 32; threads <= 256; threads *= 2) copy<6><<<1 << 16, threads>>>(out, in);
  long_running<<<1 << 16, 64>>>(out);
  tiled<4096><<<1 << 16, 256>>>(out);
  tiled<12000><<<100, 128>>>(out);

  // Faults.
  copy<2><<<1 << 16, 32>>>(out, in); // expect: low-occupancy = 64/32
  copy<3><<<(n + 31) / 32, 32>>>(out, in); // expect: low-occupancy = 64/32
  if (n < 4096) copy<7><<<n / 32, 32>>>(out, in); // expect-note: low-occupancy = 64/32
  copy<4><<<n, 32>>>(out, in); // expect-note: low-occupancy = 64/32
  copy<5><<<1 << 16, 64>>>(out, in); // expect-note: low-occupancy = 64/64
  tiled<12000><<<1 << 16, 128>>>(out); // expect-note: low-occupancy = 64/16
}
