// RUN: %check-marks --ignore=low-occupancy %s
// A launch is seen however the host comes to it, though another of its kernel is harmless.
#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <vector>
#define TX threadIdx.x

float *data;
__global__ void at_exit(float *a, int s) { a[s * TX] = 0; }     // expect: uncoalesced-access = 8/4
__global__ void stored(float *a, int s) { a[s * TX] = 0; }      // expect: uncoalesced-access = 8/4
__global__ void by_library(float *a, int s) { a[s * TX] = 0; }  // expect: uncoalesced-access = 8/4
__global__ void on_release(float *a, int s) { a[s * TX] = 0; }  // expect: uncoalesced-access = 8/4
__global__ void in_a_graph(float *a, int s) { a[s * TX] = 0; }  // expect: uncoalesced-access = 8/4
__global__ void in_dead_code(float *a, int s) { a[s * TX] = 0; }

template <void (*Kernel)(float *, int)> void start(int stride) { Kernel<<<64, 256>>>(data, stride); }
void last_words() { start<at_exit>(2); }
struct Owner {
  ~Owner() { start<on_release>(2); }
};
void never_called() { start<in_dead_code>(2); }

// No entry leads here, and the function with the launch does not know its kernel.
template <class Kernel, class... Arguments> void launch(Kernel kernel, Arguments... arguments) {
  kernel<<<64, 256>>>(arguments...);
}
__global__ void handed_on(double *a, int s) { a[s * TX] = 0; } // expect: uncoalesced-access = 16/8
void switched_off(double *a) { launch(handed_on, a, 2); }

__global__ void at_offset(int offset) {
  __shared__ float s[1024];
  s[offset + TX] = 0; // expect-error: array-bounds
}

int main() {
  cudaMalloc(&data, 1 << 20);
  start<at_exit>(1), start<stored>(1), start<by_library>(1), start<on_release>(1);
  start<in_dead_code>(1);
  if (sizeof(int) == 2) never_called(), switched_off(nullptr);

  atexit(last_words);
  const std::function<void()> later = [] { start<stored>(2); };
  later();
  const std::vector<int> items(3);
  std::for_each(items.begin(), items.end(), [](int) { start<by_library>(2); });
  const auto owner = std::make_unique<Owner>();

  in_a_graph<<<64, 256>>>(data, 1);
  cudaGraph_t graph;
  cudaGraphNode_t node;
  int stride = 2;
  void *arguments[] = {&data, &stride};
  cudaKernelNodeParams parameters{};
  parameters.func = (void *)in_a_graph;
  parameters.gridDim = dim3(64);
  parameters.blockDim = dim3(256);
  parameters.kernelParams = arguments;
  cudaGraphCreate(&graph, 0);
  cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters);

  for (int offset = 0; offset <= 1024; offset += 256) at_offset<<<64, 256>>>(offset);
}
