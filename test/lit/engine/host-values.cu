// RUN: %check-marks %s
// A stride reaches each kernel in another way. Were it lost, the finding would be a note.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#define KERNEL(name) __global__ void name(float *out, int stride) { out[threadIdx.x * stride] = 0; }

KERNEL(by_wrapper) // expect: uncoalesced-access = 8/4
KERNEL(by_global) // expect: uncoalesced-access = 12/4
KERNEL(by_object) // expect: uncoalesced-access = 16/4
KERNEL(by_loop) // expect: uncoalesced-access = 16/4
KERNEL(by_switch) // expect: uncoalesced-access = 20/4
KERNEL(by_lambda) // expect: uncoalesced-access = 24/4
KERNEL(by_table) // expect: uncoalesced-access = 28/4
KERNEL(by_library) // expect: uncoalesced-access = 12/4
KERNEL(by_api) // expect: uncoalesced-access = 8/4
KERNEL(by_heap) // expect: uncoalesced-access = 8/4
KERNEL(overwritten)
KERNEL(by_default)
KERNEL(from_input) // expect-note: uncoalesced-access

struct Layout { int rows, stride; };
__constant__ Layout layout;
__global__ void by_symbol(float *out) { out[threadIdx.x * layout.stride] = 0; } // expect: uncoalesced-access = 8/4
__global__ void by_struct(float *out, Layout l) { out[threadIdx.x * l.stride] = 0; } // expect: uncoalesced-access = 8/4

int channels = 3;

template <typename Kernel, typename... Arguments> void launch(Kernel kernel, Arguments... arguments) {
  kernel<<<1, 32>>>(arguments...);
}

class Runner {
public:
  explicit Runner(int stride) : stride(stride) {}
  void run(float *out) const { by_object<<<1, 32>>>(out, stride); }

private:
  int stride;
};

int main(int argc, char **argv) {
  float *out;
  cudaMalloc(&out, 1 << 20);
  launch(by_wrapper, out, 2);
  by_global<<<1, 32>>>(out, channels);
  Runner(4).run(out);
  for (int stride = 1; stride <= 4; stride *= 2) by_loop<<<1, 32>>>(out, stride);
  switch (atoi(argv[1])) {
  case 1: by_switch<<<1, 32>>>(out, 1); break;
  case 2: by_switch<<<1, 32>>>(out, 5); break;
  }
  const int six = atoi("6") * 0 + 6;
  [&] { by_lambda<<<1, 32>>>(out, six); }();
  void (*table[])(float *, int) = {overwritten, by_table};
  table[1]<<<1, 32>>>(out, 7);
  by_library<<<1, 32>>>(out, std::max(1, (int)std::ceil(5 / 2.0)));

  int stride = 2;
  void *arguments[] = {&out, &stride};
  cudaLaunchKernel((void *)by_api, 1, 32, arguments);
  stride = 1;
  overwritten<<<1, 32>>>(out, stride);
  if (argc > 2) stride = atoi(argv[2]);
  by_default<<<1, 32>>>(out, stride);
  from_input<<<1, 32>>>(out, atoi(argv[3]));

  Layout *chosen = (Layout *)malloc(sizeof(Layout));
  chosen->stride = 2;
  by_heap<<<1, 32>>>(out, chosen->stride);
  by_struct<<<1, 32>>>(out, *chosen);
  cudaMemcpyToSymbol(layout, chosen, sizeof layout);
  by_symbol<<<1, 32>>>(out);
}
