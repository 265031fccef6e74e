// RUN: %check-marks --select=bank-conflict %s
#include <cuda_fp16.h>

#define TX threadIdx.x
#define TY threadIdx.y

// Innocent look-alikes.

__global__ void by_row(float *out) { __shared__ float t[32][32]; out[TX] = t[TY][TX]; }
__global__ void padded(float *out) { __shared__ float t[32][33]; out[TX] = t[TX][TY]; }
__global__ void swizzled(float *out) { __shared__ float t[32][32]; out[TX] = t[TX][TY ^ TX]; }
__global__ void broadcast(float *out) { __shared__ float t[32][32]; out[TX] = t[TY][7]; }
__global__ void odd_stride(float *out) { __shared__ float s[1024]; out[TX] = s[3 * TX]; }
__global__ void pairs(float *out) { __shared__ float s[256]; out[TX] = s[TX / 2]; }
__global__ void bytes(char *out) { __shared__ char s[256]; out[TX] = s[TX]; }
__global__ void every_other_half(__half *out) { __shared__ __half s[512]; out[TX] = s[2 * TX]; }
__global__ void doubles(double *out) { __shared__ double s[256]; out[TX] = s[TX]; }
__global__ void vectors(float4 *out) { extern __shared__ float4 v[]; out[TX] = v[TX]; }
__global__ void merged_neighbours(float *out) {
  __shared__ float s[1024];
  float sum = 0;
  for (int k = 0; k < 4; ++k) sum += s[4 * TX + k];
  out[TX] = sum;
}
__global__ void warp_leaders(float *out) { __shared__ float s[256]; if (TX % 32 == 0) s[TX] = out[0]; }
__global__ void sequential_tree(float *out) {
  __shared__ float s[256];
  for (unsigned gap = blockDim.x / 2; gap > 0; gap /= 2) {
    if (TX < gap) s[TX] += s[TX + gap];
    __syncthreads();
  }
}
__global__ void one_counter(int *out) { __shared__ int count; out[TX] = atomicAdd(&count, 1); }
__global__ void sparse_vectors(float4 *out) { __shared__ float4 s[256]; if (TX % 16 < 4) s[TX] = out[TX]; }
struct Triple { float a, b, c; };
__global__ void odd_records(float *out) { __shared__ Triple s[256]; out[TX] = s[TX].b; }

// Faults.

__global__ void by_column(float *out) {
  __shared__ float t[32][32];
  out[TX] = t[TX][TY]; // expect: bank-conflict = 32/1
}
__global__ void padded_for_another_block(float *out) {
  __shared__ float t[32][33];
  out[TX] = t[TX][TY]; // expect: bank-conflict = 2/1
}
__global__ void dynamic(float *out) {
  extern __shared__ float s[];
  s[8 * TX] = out[TX]; // expect: bank-conflict = 8/1
}
__global__ void strided_doubles(double *out) {
  __shared__ double s[512];
  out[TX] = s[2 * TX]; // expect: bank-conflict = 4/2
}
template <typename T, int Pitch> __device__ T column(const T *tile) {
  return tile[TX * Pitch]; // expect: bank-conflict = 16/1
}
__global__ void in_helper(short *out) { __shared__ short s[8192]; out[TX] = column<short, 32>(s); }

// What may well be harmless.

__global__ void lookup(float *out, const int *index) {
  __shared__ float table[1024];
  out[TX] = table[index[TX] % 1024]; // expect-note: bank-conflict
}
__global__ void unknown_pitch(float *out, int pitch) {
  extern __shared__ float s[];
  for (int k = 0; k < pitch; ++k) out[TX] += s[TX * pitch + k]; // expect-note: bank-conflict
}
template <int Pitch> __global__ void one_instance_of_many(float *out) {
  __shared__ float s[32 * Pitch];
  out[TX] = s[TX * Pitch]; // expect-note: bank-conflict = 4/1
}

void launch(float *out) {
  padded_for_another_block<<<1, dim3(16, 16)>>>(out);
  one_instance_of_many<1><<<1, 32>>>(out);
  one_instance_of_many<3><<<1, 32>>>(out);
  one_instance_of_many<4><<<1, 32>>>(out);
  one_instance_of_many<5><<<1, 32>>>(out);
}
