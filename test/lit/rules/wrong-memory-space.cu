// RUN: %check-marks --select=wrong-memory-space %s
// RUN: %check-marks --select=wrong-memory-space --cuda-path none %s

#include <cstdlib>
#include <vector>

__global__ void fill(float *values) { values[threadIdx.x] = 0; }
__global__ void ignores(float *values, float *unused) { values[0] = 0; }
void pin_elsewhere(void *);
__managed__ float everywhere[32];

// Innocent look-alikes.

float first(const float *values, bool isOnDevice) {
  if (!isOnDevice) return values[0];
  return 0;
}
void reachable(float *given, bool flag) {
  float *device, *managed, *pinned, *host = (float *)malloc(128), *either;
  cudaMalloc(&device, 128);
  cudaMallocManaged(&managed, 128);
  cudaMallocHost(&pinned, 128);
  fill<<<1, 32>>>(device);
  fill<<<1, 32>>>(managed);
  fill<<<1, 32>>>(pinned);
  fill<<<1, 32>>>(given);
  fill<<<1, 32>>>(everywhere);
  ignores<<<1, 32>>>(device, host);
  managed[0] = pinned[0] + first(device, flag);
  cudaMemcpy(&device[4], host, sizeof *device, cudaMemcpyHostToDevice);
  cudaMemcpy(host, device + 1, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(host, device, 4, cudaMemcpyDefault);
  cudaMemcpy(managed, pinned, 4, cudaMemcpyDeviceToHost);
  if (flag) either = host;
  else either = device;
  fill<<<1, 32>>>(either);
  either[0] = 0;
  std::vector<float> registered(32);
  cudaHostRegister(registered.data(), 128, 0);
  fill<<<1, 32>>>(registered.data());
  pin_elsewhere(host);
  fill<<<1, 32>>>(host);
}

// Faults.

float unreachable() {
  float *device, *host = new float[32], onStack[32];
  std::vector<float> values(32);
  cudaMalloc((void **)&device, 128);
  fill<<<1, 32>>>(host); // expect: wrong-memory-space
  fill<<<1, 32>>>(onStack); // expect: wrong-memory-space
  fill<<<1, 32>>>(&values[0]); // expect: wrong-memory-space
  cudaMemcpy(host, device, 128, cudaMemcpyHostToDevice); // expect: wrong-memory-space
  cudaMemcpy(device, values.data(), 128, cudaMemcpyDeviceToDevice); // expect: wrong-memory-space
  return device[3]; // expect: wrong-memory-space
}
