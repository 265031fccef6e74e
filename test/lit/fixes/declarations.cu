// RUN: %check-fixes %s
// RUN: %fixed | FileCheck %s
// RUN: %exits 1 cuda-lint --arch sm_60 --select local-array-spill --diff %s | diff - /dev/null
// RUN: %exits 1 cuda-lint --select local-array-spill --diff %s -- -gencode arch=compute_60,code=sm_60 -arch sm_90 | diff - /dev/null

// CHECK: struct alignas(16) Colour {
struct Colour { float r, g, b, a; };
// CHECK: typedef struct alignas(16) { int key
typedef struct { int key, value, left, right; } Entry;
struct Triple { float x, y, z; };
template <typename T> struct Pair { T a, b; };

__global__ void colours(Colour *out, const Colour *in) { out[threadIdx.x] = in[threadIdx.x]; } // fix: unsafe ABI
__global__ void entries(Entry *out, const Entry *in) { out[threadIdx.x] = in[threadIdx.x]; } // fix: unsafe ABI
__global__ void triples(Triple *out) { out[threadIdx.x] = {}; } // fix: none
__global__ void pairs(Pair<float> *out) { out[threadIdx.x] = {}; } // fix: none

struct Taps { float weight[64]; };
__device__ __noinline__ float look(const Taps &taps, int k) { return taps.weight[k]; }
__device__ __noinline__ float change(Taps &taps, int k) { return ++taps.weight[k]; }

// CHECK:      void read(float *, const __grid_constant__ Taps);
// CHECK-NEXT: void read(float *out, const __grid_constant__ Taps taps)
__global__ void read(float *, Taps);
__global__ void read(float *out, Taps taps) { *out = look(taps, threadIdx.x); } // fix: safe
__global__ void written(float *out, Taps taps) { *out = change(taps, threadIdx.x); } // fix: none
