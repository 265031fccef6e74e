// RUN: %check-marks %s
#include <cstdlib>

#define THREADS 100
constexpr int kSide = 10;

__global__ void kernel(int *out) {}
__global__ void other(int *out) {}
template <int N> __global__ void sized(int *out) {}

// Innocent look-alikes.

void whole_warps(int *out, int n, char **argv) {
  kernel<<<100, 96>>>(out);
  kernel<<<1, 1>>>(out);
  kernel<<<n, dim3(1, 1)>>>(out);
  kernel<<<1, dim3(8, 12)>>>(out);
  kernel<<<1, dim3(4, 4, 2)>>>(out);
  kernel<<<1, (THREADS + 31) / 32 * 32>>>(out);
  kernel<<<1, n>>>(out);
  kernel<<<1, atoi(argv[1])>>>(out);
  kernel<<<1, n < 256 ? n : 256>>>(out);
  dim3 grown(10, 3);
  grown.x = 32;
  kernel<<<1, grown>>>(out);
  int rounded = 1;
  while (rounded < THREADS) rounded *= 2;
  kernel<<<1, rounded>>>(out);
  int read = 7;
  sscanf(argv[2], "%d", &read);
  kernel<<<1, read>>>(out);
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  kernel<<<1, properties.maxThreadsPerBlock>>>(out);
}

void dispatch_on_size(int *out, int threads) {
  const dim3 block(threads);
  switch (threads) {
  case 64: sized<64><<<1, block>>>(out); break;
  case 16: sized<16><<<1, block>>>(out); break;
  }
}

// Faults.

void wrapper(int *out, int threads) {
  kernel<<<8, threads>>>(out); // expect: block-size = 64/48
}

void partial_warps(int *out) {
  kernel<<<8, THREADS>>>(out); // expect: block-size = 128/100
  kernel<<<8, dim3(kSide, kSide, 2)>>>(out); // expect: block-size = 224/200
  dim3 block;
  block.y = 3;
  block.x = 16;
  kernel<<<8, block>>>(out); // expect: block-size = 64/48
  wrapper(out, 48);
  void (*pointer)(int *) = other;
  pointer<<<8, 33>>>(out); // expect: block-size = 64/33

  void *arguments[] = {&out};
  cudaLaunchKernel((void *)kernel, 8, 16, arguments); // expect: block-size = 32/16
  cudaLaunchCooperativeKernel((void *)kernel, 8, 40, arguments); // expect: block-size = 64/40
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = 8;
  configuration.blockDim = 250;
  cudaLaunchKernelEx(&configuration, kernel, out); // expect: block-size = 256/250
}

__global__ void parent(int *out) {
  if (threadIdx.x == 0) other<<<1, 24>>>(out); // expect: block-size = 32/24
}

// What may well be harmless.

void with_default(int *out, int argc, char **argv) {
  int threads = 50;
  if (argc > 1) threads = atoi(argv[1]);
  other<<<8, threads>>>(out); // expect-note: block-size = 64/50
}
