// RUN: %check-marks --ignore=divergent-branch %s
// What the use of an unknown tells about it. No kernel here has a launch.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void row_length(float *a, int n, int turns) {
  for (int j = 0; j < turns; ++j) a[INDEX * n + j] = 0; // expect: uncoalesced-access
}
__global__ void bound(float *a, int n) {
  if (INDEX < n) a[INDEX * n] = 0; // expect: uncoalesced-access
}
__global__ void chunk_of_a_total(float *a, int chunk, int n) {
  for (int i = INDEX * chunk; i < min(INDEX * chunk + chunk, n); ++i) a[i] = 0; // expect: uncoalesced-access
}
__global__ void general_strides(float *a, int inner, int outer) {
  a[INDEX * inner + blockIdx.y * outer] = 0; // expect-note: uncoalesced-access
}
__global__ void tested_for_one(float *a, int n) {
  if (INDEX < n && n == 1) a[INDEX * n] = 0; // expect-note: uncoalesced-access
}
__global__ void layout_flag(float *a, int n, int transposed) {
  if (INDEX < n) a[INDEX * (transposed ? n : 1)] = 0; // expect-note: uncoalesced-access
}
__global__ void past_the_end(float *a, int n) {
  if (INDEX < n) a[INDEX] = 0;
  else a[INDEX * 32] = 0; // expect-note: uncoalesced-access
}
__global__ void quotient(float *a, int channels, int heads, int pitch) {
  const int size = channels / heads;
  a[INDEX / size * pitch + INDEX % size] = 0;
}
__global__ void difference(float *a, int width, int kernel, int pitch) {
  const int valid = width - kernel + 1;
  a[INDEX / valid * pitch + INDEX % valid] = 0;
}
__global__ void exponent(float *a, int log_width, int pitch) {
  a[(INDEX >> log_width) * pitch + (INDEX & ((1 << log_width) - 1))] = 0;
}
__global__ void large_product(float *a, int c, int d, int h, int w) {
  if (INDEX < c * d * h * w) a[2 * INDEX] = 0; // expect: uncoalesced-access = 8/4
}
__global__ void uniform_data(float *a, const int *row, float **rows) {
  a[row[blockIdx.x] + threadIdx.x] = rows[blockIdx.x][threadIdx.x];
}
__global__ void shared_by_shuffle(float *a, const int *start) {
  a[__shfl_sync(~0u, start[INDEX], 0) + threadIdx.x] = 0;
}

// Every plausible block has to agree.
__global__ void two_axes(float *a, int n) {
  a[threadIdx.x * n + threadIdx.y] = 0; // expect: uncoalesced-access
}
__global__ void __launch_bounds__(64) bounded(float *a) { a[threadIdx.x < 64 ? threadIdx.x : threadIdx.x * 32] = 0; }

template <typename T, int Side> __global__ void unused_template(T *a) {
  __shared__ T tile[Side][Side];
  a[threadIdx.y * Side + threadIdx.x] = tile[threadIdx.x][threadIdx.y]; // expect-note: bank-conflict // expect-note: uninitialized-shared
}
template <typename T, typename Index> __global__ void needs_an_integer(T *a, Index i) {
  a[i + 8 * threadIdx.x] = 0; // expect: uncoalesced-access
}
template <int Stride> __global__ void stride_may_be_one(float *a) {
  a[threadIdx.x * Stride] = 0; // expect-note: uncoalesced-access
}

// cuda-lint: assume stride=1
__global__ void stated_harmless(float *a, int stride) { a[INDEX * stride] = 0; }

/// Some other words.
// cuda-lint: assume blockDim=4x8, pitch=64
template <typename T>
__global__ void stated_shape(T *a, int pitch) {
  a[threadIdx.y * pitch + threadIdx.x] = 0; // expect: uncoalesced-access = 8/4
}
