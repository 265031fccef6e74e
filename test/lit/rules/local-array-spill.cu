// RUN: %check-marks --select=local-array-spill %s
// The marks are what ptxas does: ptxas.test holds them against it.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define FILL(array, length) _Pragma("unroll") for (int k = 0; k < length; ++k) array[k] = in[k * 4096 + INDEX]

struct Taps { float weight[64]; };

// Innocent look-alikes.

__global__ void constant_indices(float *out, const float *in) {
  float a[16];
  for (int k = 0; k < 16; ++k) a[k] = in[k * 4096 + INDEX];
  for (int k = 0; k < 16; ++k) out[k * 4096 + INDEX] = a[15 - k];
}
__global__ void one_select(float *out, const float *in, int pick) {
  float a[8];
  FILL(a, 8);
  out[INDEX] = a[pick];
}
__global__ void predicated(float *out, const float *in, int count) {
  float a[16];
#pragma unroll
  for (int k = 0; k < 16; ++k) if (k < count) a[k] = in[k * 4096 + INDEX];
#pragma unroll
  for (int k = 0; k < 16; ++k) if (k < count) out[k * 4096 + INDEX] = a[k] * a[0];
}
__global__ void clamped_bound(float *out, const float *in, int count) {
  if (count > 2) count = 2;
  float a[2][8];
#pragma unroll
  for (int row = 0; row < count; ++row) FILL(a[row], 8);
#pragma unroll
  for (int row = 0; row < count; ++row)
    for (int k = 0; k < 8; ++k) out[(row * 8 + k) * 4096 + INDEX] = a[row][7 - k];
}
__global__ void rolled_around_unrolled(float *out, const float *in, int n) {
  float sums[8] = {};
  for (int i = 0; i < n; ++i)
    for (int k = 0; k < 8; ++k) sums[k] += in[(i * 8 + k) * 4096 + INDEX];
  for (int k = 0; k < 8; ++k) out[k * 4096 + INDEX] = sums[k];
}
__device__ float total(const float *values, int count) {
  float sum = 0;
  for (int k = 0; k < count; ++k) sum += values[k];
  return sum;
}
__global__ void constant_through_call(float *out, const float *in) {
  float a[16];
  FILL(a, 16);
  out[INDEX] = total(a, 16);
}
__global__ void small_table(float *out, const int *pick) {
  const float table[4] = {1, 2, 4, 8};
  out[INDEX] = table[pick[INDEX]];
}
__global__ void read_parameter(float *out, Taps taps, int count) {
  for (int k = 0; k < count; ++k) out[INDEX] += taps.weight[k];
}
__device__ __noinline__ float apply(const Taps &taps, int k) { return taps.weight[k]; }
__global__ void grid_constant(float *out, const __grid_constant__ Taps taps) { out[INDEX] = apply(taps, INDEX); }

// Faults.

__global__ void histogram(int *out, const int *in, int n) {
  int bins[16] = {}; // expect: local-array-spill = 64/0
  for (int i = 0; i < n; ++i) ++bins[in[i * 4096 + INDEX]];
  for (int k = 0; k < 16; ++k) out[k * 4096 + INDEX] = bins[k];
}
__global__ void doubles(double *out, const double *in, int pick) {
  double a[8]; // expect: local-array-spill = 64/0
  FILL(a, 8);
  out[INDEX] = a[pick];
}
__global__ void never_unrolled(float *out, const float *in) {
  float a[64]; // expect: local-array-spill = 256/0
#pragma unroll 1
  for (int k = 0; k < 64; ++k) a[k] = in[k * 4096 + INDEX];
#pragma unroll 1
  for (int k = 0; k < 64; ++k) out[k * 4096 + INDEX] = a[63 - k];
}
__global__ void lent_parameter(float *out, Taps taps) { // expect: local-array-spill = 256/0
  out[INDEX] = apply(taps, INDEX);
}
// The index of a double buffer that is flipped twice in each turn is a constant.
__global__ void flipped_twice(float *out, const float *in, int n) {
  float kept[2][16] = {};
  int side = 0;
  for (int turn = 0; turn < n; ++turn)
    for (int half = 0; half < 2; ++half, side ^= 1)
      for (int k = 0; k < 16; ++k) kept[side][k] += in[(turn * 32 + half * 16 + k) * 4096 + INDEX];
  for (int k = 0; k < 16; ++k) out[k * 4096 + INDEX] = kept[side][k] * kept[side ^ 1][k];
}
__global__ void rotated(float *out, const float *in, int n) {
  float kept[4][16] = {}; // expect: local-array-spill = 256/0
  int side = 0;
#pragma unroll 1
  for (int turn = 0; turn < n; ++turn, side = (side + 1) % 4)
    for (int k = 0; k < 16; ++k) kept[side][k] += in[(turn * 16 + k) * 4096 + INDEX];
  for (int k = 0; k < 16; ++k) out[k * 4096 + INDEX] = kept[side][k] * kept[side ^ 1][k];
}
