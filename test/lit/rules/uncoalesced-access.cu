// RUN: %check-marks --select=uncoalesced-access %s
#include <cuda_fp16.h>

#define AT(matrix, row, column) matrix[(row) * n + (column)]
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

struct Particle { float x, y, z; };
struct alignas(8) Point { float x, y; };

// Innocent look-alikes.

__global__ void in_order(float *out, const float *in) { out[INDEX] = in[INDEX]; }
__global__ void misaligned(float *out, const float *in) { out[INDEX] = in[INDEX + 3]; }
__global__ void reversed(float *out, const float *in, int n) { out[INDEX] = in[n - 1 - INDEX]; }
__global__ void swapped_pairs(float *out, const float *in) { out[INDEX] = in[INDEX ^ 1]; }
__global__ void broadcast(float *out, const float *in, int n) { out[INDEX] = in[blockIdx.x * n]; }
__global__ void per_warp(float *out, const float *in, int n) { out[INDEX] = in[INDEX / 32 * n]; }
__global__ void leader(float *out, int n) { if (threadIdx.x % 32 == 0) out[INDEX * n] = 0; }
__global__ void last_thread(float *out, int n) { if (INDEX == n - 1) out[INDEX * 64] = 0; }
__global__ void vectors(float4 *out, const float *in) {
  out[INDEX] = *reinterpret_cast<const float4 *>(in + 4 * INDEX);
}
__global__ void aligned_fields(float *out, const Point *in, const float4 *more) {
  out[INDEX] = in[INDEX].x * in[INDEX].y + more[INDEX].x + more[INDEX].y + more[INDEX].z;
}
__global__ void halves(__half2 *out, const __half2 *in) { out[INDEX] += in[INDEX] * in[INDEX]; }
__global__ void columns(float *out, const float *in, int n) {
  for (int row = 0; row < n; ++row) AT(out, row, INDEX) = AT(in, row, INDEX);
}
__global__ void grid_stride(float *out, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) out[i] = 0;
}
__global__ void row_per_warp(float *out, const int *starts) {
  for (int k = starts[INDEX / 32] + threadIdx.x % 32; k < starts[INDEX / 32 + 1]; k += 32) out[k] = 0;
}
__global__ void one_counter(int *count, int *list) { list[atomicAdd(count, 1)] = INDEX; }
__global__ void stride_of_one(float *out, int stride) { out[INDEX * stride] = 0; }
template <bool Transposed> __global__ void dead_arm(float *out) {
  if (Transposed) out[INDEX * 64] = 0; else out[INDEX] = 0;
}

// Faults.

__global__ void every_other(float *out) { out[2 * INDEX] = 0; } // expect: uncoalesced-access = 8/4
__global__ void bytes(char *out) { out[4 * INDEX] = 0; } // expect: uncoalesced-access = 4/1
__global__ void doubles(double *out) { out[16 * INDEX] = 0; } // expect: uncoalesced-access = 32/8
__global__ void rows(float *out, int n) {
  for (int column = 0; column < n; ++column)
    AT(out, INDEX, column) = 0; // expect: uncoalesced-access = 32/4
}
__global__ void records(Particle *out, const Particle *in) {
  Particle p = in[INDEX]; // expect: uncoalesced-access = 12/4
  out[INDEX].y = p.x + p.y + p.z; // expect: uncoalesced-access = 12/4
}
__global__ void atomics(float *out) {
  atomicAdd(out + 8 * INDEX, 1.0f); // expect: uncoalesced-access = 32/4
}
__device__ void clear(float &cell) { cell = 0; } // expect: uncoalesced-access = 16/4
__global__ void through_reference(float *out) { clear(out[4 * INDEX]); }
__global__ void hinted(float *out, const float *in) {
  out[INDEX] = __ldg(&in[32 * INDEX]); // expect: uncoalesced-access = 32/4
}
__global__ void strided_whatever_the_data(float *out, const int *pick) {
  out[INDEX * 32 + pick[INDEX] % 4] = 0; // expect: uncoalesced-access
}

// What may well be harmless.

__global__ void gather(float *out, const float *in, const int *index) {
  out[INDEX] = in[index[INDEX]]; // expect-note: uncoalesced-access
}
__global__ void unknown_stride(float *out, int stride) {
  out[INDEX * stride] = 0; // expect-note: uncoalesced-access
}
__global__ void rare_match(float *out, const int *keys, int key) {
  if (keys[INDEX] == key) out[INDEX * 32] = 0; // expect-note: uncoalesced-access
}

void launch(float *out, int n) {
  stride_of_one<<<n / 256, 256>>>(out, 1);
  dead_arm<false><<<n / 256, 256>>>(out);
}
