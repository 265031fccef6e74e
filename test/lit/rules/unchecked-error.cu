// RUN: %check-marks --select=unchecked-error %s
// RUN: %check-marks --select=unchecked-error --cuda-path none %s
// RUN: cuda-lint %s | grep 'No findings'

#include <cstdlib>

#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)
void check(cudaError_t status);
void check_last() { check(cudaGetLastError()); }
__global__ void work(float *values) {}

// Innocent look-alikes.

void start(float *values) { work<<<1, 32>>>(values); }
cudaError_t checked(float *values) {
  CHECK(cudaMalloc(&values, 4));
  check(cudaMemset(values, 0, 4));
  if (cudaDeviceSynchronize()) abort();
  work<<<1, 32>>>(values);
  work<<<1, 32>>>(values);
  start(values);
  cudaMemset(values, 0, 4);
  check_last();
  work<<<1, 32>>>(values);
  const cudaError_t status = cudaDeviceSynchronize();
  cudaGetLastError();
  (void)cudaFree(values);
  return status;
}

// Faults.

void unchecked(float *values, bool flag) {
  cudaMalloc(&values, 4); // expect: unchecked-error
  work<<<1, 32>>>(values); // expect: unchecked-error
  cudaError_t unread = cudaDeviceSynchronize(); // expect: unchecked-error
  if (flag) cudaFree(values); // expect: unchecked-error
}
