// A guard that throws, returns or asserts is a fact about a size.
// RUN: %check-marks --ignore=wrong-stream,index-overflow %s
// RUN: %check-marks --ignore=wrong-stream,index-overflow --cuda-path none %s

#include <cassert>
#include <stdexcept>
#include <torch/extension.h>

__global__ void rows(float *a, int k, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; i < n && j < k; ++j)
    a[i * k + j] = 0;
}
void checked(torch::Tensor a) {
  const int n = a.size(0), k = a.size(1);
  TORCH_CHECK(k <= 1, "one column at most");
  rows<<<(n + 127) / 128, 128>>>(a.data_ptr<float>(), k, n);
}
void throws(float *a, int k, int n) {
  if (k > 1)
    throw std::invalid_argument("k");
  rows<<<(n + 127) / 128, 128>>>(a, k, n);
}
void returns(float *a, int k, int n) {
  if (k >= 2)
    return;
  rows<<<(n + 127) / 128, 128>>>(a, k, n);
}

__global__ void wideRows(float *a, int k, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; i < n && j < k; ++j)
    a[i * k + j] = 0; // expect: uncoalesced-access
}
void unchecked(torch::Tensor a) {
  TORCH_CHECK(a.size(1) <= 4096);
  wideRows<<<(a.size(0) + 127) / 128, 128>>>(a.data_ptr<float>(), a.size(1), a.size(0));
}

// These need whole blocks, and their hosts see to that.
__global__ void unguarded(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void asserts(int n) {
  assert(n % 128 == 0);
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  unguarded<<<(n + 127) / 128, 128>>>(a);
}
void wholeTensor(torch::Tensor a) {
  TORCH_CHECK((a.numel() & 127) == 0);
  unguarded<<<(a.numel() + 127) / 128, 128>>>(a.data_ptr<float>());
}

// A tensor's sizes bound its data.
__global__ void overruns(float *a) {
  a[blockIdx.x * blockDim.x + threadIdx.x] = 0; // expect: array-bounds
}
void anyTensor(torch::Tensor a) {
  overruns<<<(a.numel() + 127) / 128, 128>>>(a.data_ptr<float>());
}

// The host picks the instance by the size, so none gets a size that is meant for another.
template <int Lanes> __global__ void grouped(float *a, int k) {
  if (threadIdx.x % Lanes < k)
    a[threadIdx.x / Lanes * k + threadIdx.x % Lanes] = 0; // expect-note: uncoalesced-access
}
void picks(float *a, int k) {
  auto *kernel = grouped<32>;
  if (k <= 1)
    kernel = grouped<1>;
  kernel<<<1, 256>>>(a, k);
}

// Its loop is run again with a size that is chosen, behind the guard on another.
__global__ void steps(float *a, int turns, int width) {
  __shared__ float row[128];
  for (int turn = 0; turn < turns; ++turn) {
    row[threadIdx.x] = a[turn * width + threadIdx.x];
    __syncthreads();
    a[turn * width + threadIdx.x] = row[127 - threadIdx.x];
    __syncthreads();
  }
}
void guardsAnother(float *a, int turns, int width) {
  if (width <= 512)
    steps<<<1, 128>>>(a, turns, width);
}
