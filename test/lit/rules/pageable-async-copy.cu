// RUN: %check-marks --select=pageable-async-copy %s
// RUN: %check-marks --select=pageable-async-copy --cuda-path none %s

#include <cstdlib>
#include <vector>

__global__ void work() {}

// Innocent look-alikes.

void pinned(float *device, float *given, cudaStream_t stream, bool flag) {
  float *locked, *either, *plain = (float *)malloc(1 << 20), *registered = new float[1 << 18];
  std::vector<float> values(1 << 18);
  cudaHostAlloc(&locked, 1 << 20, 0);
  cudaHostRegister(registered, 1 << 20, 0);
  cudaHostRegister(&values[0], 1 << 20, 0);
  either = flag ? plain : locked;
  cudaMemcpyAsync(device, locked, 1 << 20, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, registered + 4, 1 << 19, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, values.data(), 1 << 20, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, given, 1 << 20, cudaMemcpyHostToDevice, stream);
  cudaMemcpyAsync(device, either, 1 << 20, cudaMemcpyHostToDevice, stream);
  cudaMemcpy(device, plain, 1 << 20, cudaMemcpyHostToDevice);
}

// Faults.

void pageable(float *device, cudaStream_t stream, int n) {
  float *plain = (float *)malloc(n * 8), *made = new float[n];
  std::vector<float> values(n);
  cudaMemcpyAsync(device, plain + n, n, cudaMemcpyHostToDevice, stream); // expect-note: pageable-async-copy
  cudaMemcpyAsync(made, device, n, cudaMemcpyDeviceToHost, stream); // expect-note: pageable-async-copy
  cudaMemcpyAsync(device, values.data(), n, cudaMemcpyDefault, stream); // expect-note: pageable-async-copy
}
