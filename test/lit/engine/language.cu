// RUN: %check-marks --select=uncoalesced-access %s
// Each kernel computes a stride of 2 in its own way.
#include <cuda/std/array>
#include <cuda/std/utility>

#define TX threadIdx.x

struct Base { int unused = 7; };
struct Strided { int stride; __device__ Strided(int s) : stride(s) {} };
struct View : Base, Strided {
  float *data;
  __device__ View(float *d) : Strided(2), data(d) {}
  __device__ float &operator[](int i) const { return data[i * stride]; }
};
__global__ void classes(float *a) { View(a).operator[](TX) = 0; } // expect: uncoalesced-access = 8/4

__global__ void lambdas(float *a) {
  int stride = 1;
  auto grow = [&] { ++stride; };
  grow();
  [=](auto i) { a[i * stride] = 0; }(TX); // expect: uncoalesced-access = 8/4
}
__global__ void bindings(float *a) {
  auto [stride, index] = cuda::std::make_pair(2, TX);
  a[stride * index] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void ranges(float *a) {
  cuda::std::array<int, 2> parts{1, 1};
  int stride = 0;
  for (int part : parts) stride += part;
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void bits(float *a) {
  struct { unsigned low : 3; int high : 5; } packed;
  packed.low = 13;
  packed.high = -3;
  a[(packed.low + packed.high) * TX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void unions(float *a) {
  union { unsigned word; unsigned char bytes[4]; } pun;
  pun.word = 0x01020304;
  a[pun.bytes[2] * TX] = 0; // expect: uncoalesced-access = 8/4
}
__device__ int halvings(int n) { return n == 1 ? 0 : 1 + halvings(n / 2); }
__global__ void recursion(float *a) { a[(halvings(1024) - 8) * TX] = 0; } // expect: uncoalesced-access = 8/4
__global__ void jumps(float *a) {
  int stride = 2;
  if (TX < 1024) goto done;
  stride = 1;
done:
  a[stride * TX] = 0; // expect: uncoalesced-access = 8/4
}
__device__ const int strides[] = {1, 2};
__global__ void tables(float *a) { a[strides[1] * TX] = 0; } // expect: uncoalesced-access = 8/4
__global__ void table_in_global_memory(float *a) {
  static const float weights[256] = {1};
  a[TX] = weights[TX % 32 * 8]; // expect: uncoalesced-access = 32/4
}
__global__ void walking_pointer(float *a, int n) {
  for (float *p = a + 2 * TX; p < a + n; p += 2 * blockDim.x) *p = 0; // expect: uncoalesced-access = 8/4
}

struct Choice {
  int near, far;
  __device__ void dense(float *a) { a[threadIdx.x] = 0; }
  __device__ void sparse(float *a) { a[2 * threadIdx.x] = 0; } // expect: uncoalesced-access = 8/4
};
__global__ void member_pointers(float *a, int mode) {
  Choice choice{1, 4}, *object = &choice;
  int Choice::*field = nullptr;
  if (!field) field = &Choice::near;
  a[choice.*field * threadIdx.x] = 0;
  field = &Choice::far;
  a[object->*field * threadIdx.x] = 0; // expect: uncoalesced-access = 16/4
  (choice.*(mode == 3 ? &Choice::sparse : &Choice::dense))(a);
}

__device__ void finish(float **a) { (*a)[2 * threadIdx.x] = 0; } // expect: uncoalesced-access = 8/4
__global__ void cleanup_attribute(float *a) {
  float *guarded __attribute__((cleanup(finish))) = a;
}

__global__ void short_fill(float *a) {
  memset(a + 4 * threadIdx.x, 0, 16);
  memset(a + 8 * threadIdx.x, 0, 4); // expect: uncoalesced-access = 32/4
}
