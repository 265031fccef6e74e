// RUN: %check-marks --select=narrow-access %s
// RUN: %check-marks --select=narrow-access --cuda-path none %s
// RUN: %exits 1 cuda-lint --select=narrow-access %s | FileCheck %s
// CHECK: narrow access reading 'in': 2 bytes per lane, where 16 could be moved at once
// CHECK: fix: let each thread take 8 neighbouring elements of each array

#include <cuda_fp16.h>

__device__ int index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void halves(half *out, const half *in) {
  out[index()] = __hadd(in[index()], in[index()]); // expect: narrow-access = 8/1
}
__global__ void byte_pairs(unsigned char *out, const unsigned char *in) {
  out[index()] = in[2 * index()] + in[2 * index() + 1]; // expect: narrow-access
}
__global__ void in_a_loop(char *out, const char *in, int n) {
  for (int i = index(); i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i] + 1; // expect: narrow-access
}
__global__ void never_launched(char *out, const char *in) {
  out[index()] = in[index()]; // expect-note: narrow-access
}

__global__ void floats(float *out, const float *in) { out[index()] = in[index()]; }
__global__ void vectors(uint4 *out, const uint4 *in) { out[index()] = in[index()]; }
__global__ void few(char *out, const char *in) { out[index()] = in[index()]; }
__global__ void mask_beside_doubles(double *out, const double *in, const bool *mask) {
  out[index()] = in[index()] * mask[index()];
}
__global__ void much_arithmetic(unsigned char *out, const unsigned char *in) {
  float x = in[index()];
  for (int k = 0; k < 500; ++k)
    x = x * x + 0.25f;
  out[index()] = x;
}
__global__ void gathered(int *out, const char *table, const int *keys) {
  out[index()] = table[keys[index()]];
}

void run(void *out, void *in, int n) {
  halves<<<n / 256, 256>>>((half *)out, (half *)in);
  byte_pairs<<<1 << 18, 256>>>((unsigned char *)out, (unsigned char *)in);
  in_a_loop<<<1056, 256>>>((char *)out, (char *)in, 1 << 28);
  floats<<<1 << 18, 256>>>((float *)out, (float *)in);
  vectors<<<1 << 18, 256>>>((uint4 *)out, (uint4 *)in);
  few<<<64, 256>>>((char *)out, (char *)in);
  mask_beside_doubles<<<1 << 18, 256>>>((double *)out, (double *)in, (bool *)in);
  much_arithmetic<<<1 << 18, 256>>>((unsigned char *)out, (unsigned char *)in);
  gathered<<<1 << 18, 256>>>((int *)out, (char *)in, (int *)in);
}
