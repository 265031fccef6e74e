// RUN: %check-rewrite "to a warp" %s
// RUN: %fixed | FileCheck %s

#include <cassert>
#include <cstdio>

constexpr int N = 4096;

// CHECK-LABEL: void copy(
// CHECK:       const int lane = threadIdx.x % 32;
// CHECK-NEXT:  const int i = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32;
// CHECK-NEXT:  for (int j = lane; j < n; j += 32)
// offered: safe
static __global__ void copy(const float *__restrict__ a, float *__restrict__ b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    b[i * n + j] = a[i * n + j];
}

// CHECK-LABEL: void count(
// CHECK:       if (lane != 0)
// CHECK-NEXT:    total = 0;
// CHECK:       total += __shfl_xor_sync(0xffffffff, total, offset);
// CHECK-NEXT:  most = max(most, __shfl_xor_sync(0xffffffff, most, offset));
// CHECK:       if (lane == 0) {
// CHECK-NEXT:    b[i] = total - most;
// offered: safe
static __global__ void count(const int *__restrict__ a, int *__restrict__ b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int total = 7, most = 0;
  for (int j = 0; j < n; ++j) {
    total += a[i * n + j];
    if (a[i * n + j] > most)
      most = a[i * n + j];
  }
  b[i] = total - most;
}

// CHECK-LABEL: void product(
// CHECK:       T sum = 0;
// CHECK:       sum += a[i * n + j] * x[j];
// CHECK:       y[i] += sum;
// offered: unsafe reorders a floating-point sum
template <typename T>
static __global__ void product(const T *a, const T *x, T *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    y[i] += a[i * n + j] * x[j];
}

// CHECK-LABEL: void reversed(
// CHECK:       b[i * n + j] = a[i * n + j];
// CHECK-NEXT:  __syncwarp();
// offered: unsafe may overlap
static __global__ void reversed(float *a, float *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    b[i * n + j] = a[i * n + j];
  for (int j = 0; j < n; ++j)
    a[i * n + j] = b[i * n + n - 1 - j];
}

// offered: safe
static __global__ void odd_block(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 1;
}

// CHECK-LABEL: void by_constant(
// CHECK:       const int i = (blockIdx.x / 32) * 256 + thread;
// offered: safe
static __global__ void by_constant(float *a, int n) {
  const int i = blockIdx.x * 256 + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 1;
}

// CHECK-LABEL: void asserts(
// CHECK-NOT:   lane == 0
// CHECK:       assert(a[i * n + j] == a[i * n + j]);
// offered: unsafe may overlap
static __global__ void asserts(const float *a, float *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  assert(n > 0);
  for (int j = 0; j < n; ++j) {
    assert(a[i * n + j] == a[i * n + j]);
    b[i * n + j] = a[i * n + j];
  }
}

// offered: unsafe reorders a floating-point sum
static __global__ void square_block(const float *a, float *c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * a[x * n + k];
  c[y * n + x] = sum;
}

// held back: a block one warp wide would be too large
static __global__ void tall_block(const float *a, float *c, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[y * n + k] * a[x * n + k];
  c[y * n + x] = sum;
}

// held back: an assertion reads the sum so far
static __global__ void asserts_sum(const int *a, int *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = 0;
  for (int j = 0; j < n; ++j) {
    sum += a[i * n + j];
    assert(sum != -1234567);
  }
  b[i] = sum;
}

// held back: an assertion reads the counter after the loop
static __global__ void asserts_end(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j;
  for (j = 0; j < n; ++j)
    a[i * n + j] = 0;
  assert(j == n);
}

// held back: each step reads the sum so far
static __global__ void scan(float *a, int n) {
  float sum = 0;
  for (int j = 0; j < n; ++j)
    a[(blockIdx.x * blockDim.x + threadIdx.x) * n + j] = sum += j;
}

// held back: each step reads what the one before has stored
static __global__ void recurrence(float *a, int n) {
  float *row = a + (blockIdx.x * blockDim.x + threadIdx.x) * n;
  for (int j = 1; j < n; ++j)
    row[j] += row[j - 1];
}

// held back: the same, through another pointer that the launch makes one with it
static __global__ void shifted(const float *a, float *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 1; j < n; ++j)
    b[i * n + j] = a[i * n + j - 1] + 1;
}

// held back: data chooses the word, so two lanes may update one
static __global__ void scatter(const int *a, int *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    b[i * 64 + a[i * n + j]] += 1;
}

// held back: the first match ends the loop
static __global__ void search(const int *a, int *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j) {
    if (a[i * n + j] < 0)
      break;
    b[i * n + j] = 0;
  }
}

// held back: the place of the largest rests on the largest
static __global__ void arg_max(const float *a, int *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float most = 0;
  int place = 0;
  for (int j = 0; j < n; ++j)
    if (a[i * n + j] > most)
      most = a[i * n + j], place = j;
  b[i] = place;
}

// held back: the last step's value is used
static __global__ void last(const float *a, float *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float value = 0;
  for (int j = 0; j < n; ++j)
    b[i * n + j] = value = a[i * n + j];
  b[i * n] = value;
}

// held back: the counter is used after the loop
static __global__ void counter(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  int j;
  for (j = 0; j < n - 1; ++j)
    a[i * n + j] = 0;
  a[i * n + j] = 1;
}

// held back: the lanes would not agree on what the atomic gives
static __global__ void ticket(int *a, int *next, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int own = atomicAdd(next, 1);
  for (int j = 0; j < n; ++j)
    a[i * n + j] = own;
}

// held back: its threads cooperate
static __global__ void barrier(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 0;
  __syncthreads();
}

// held back: the steps print in order
static __global__ void prints(const float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    printf("%f", a[i * n + j]);
}

// held back: the rows are short
static __global__ void short_rows(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 0;
}

// held back: another build has other statements
static __global__ void configured(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 0;
#ifdef COUNTS
  a[i * n] += 1;
#endif
}

// held back: a launch through its address would keep its grid
static __global__ void escapes(float *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < n; ++j)
    a[i * n + j] = 0;
}
void *address() { return (void *)escapes; }

void launch(float *a, float *b, float *c, int *p, int *q, double *d, double *e, double *f) {
  // CHECK:      copy<<<(N / 256) * 32, 256>>>
  // CHECK:      odd_block<<<40 * 100, 32>>>
  // CHECK:      square_block<<<dim3(16 * 16, 16), dim3(32, 16)>>>
  copy<<<N / 256, 256>>>(a, b, N);
  count<<<16, 256>>>(p, q, N);
  product<<<16, 256>>>(a, b, c, N);
  product<<<16, 256>>>(d, e, f, N);
  reversed<<<16, 256>>>(a, b, N);
  odd_block<<<40, 100>>>(a, N);
  by_constant<<<16, 256>>>(a, N);
  asserts<<<16, 256>>>(a, b, N);
  square_block<<<dim3(16, 16), dim3(16, 16)>>>(a, b, N);
  tall_block<<<dim3(16, 4), dim3(16, 64)>>>(a, b, N);
  asserts_sum<<<16, 256>>>(p, q, N);
  asserts_end<<<16, 256>>>(a, N);
  scan<<<16, 256>>>(a, N);
  recurrence<<<16, 256>>>(a, N);
  shifted<<<16, 256>>>(a, a, N);
  scatter<<<16, 256>>>(p, q, N);
  search<<<16, 256>>>(p, q, N);
  arg_max<<<16, 256>>>(a, p, N);
  last<<<16, 256>>>(a, b, N);
  counter<<<16, 256>>>(a, N);
  ticket<<<16, 256>>>(p, q, N);
  barrier<<<16, 256>>>(a, N);
  prints<<<16, 256>>>(a, N);
  short_rows<<<65536, 256>>>(a, 3);
  configured<<<16, 256>>>(a, N);
  escapes<<<16, 256>>>(a, N);
}
