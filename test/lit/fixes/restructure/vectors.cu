// RUN: %check-rewrite "as vectors" %s
// RUN: %fixed | FileCheck %s

using Byte = unsigned char;
constexpr int N = (1 << 27) + 5, Blocks = (N + 255) / 256;

// CHECK-LABEL: void invert(
// CHECK:       constexpr int width = 16 / sizeof(Byte);
// CHECK:       const int vectors = aligned ? n / width : 0;
// CHECK:       const Vector in_vec = reinterpret_cast<const Vector *>(in)[v];
// CHECK:       out_vec.at[k] = 255 - in_vec.at[k];
// CHECK:       for (int i_rest = vectors * width + i; i_rest < n; i_rest += gridDim.x * blockDim.x)
// CHECK-NEXT:    out[i_rest] = 255 - in[i_rest];
// offered: safe
static __global__ void invert(const Byte *__restrict__ in, Byte *__restrict__ out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 255 - in[i];
}

// CHECK-LABEL: void optional(
// CHECK:       a_vec.at[k] += bias ? bias[(v * width + k) % 4] : 1;
// offered: unsafe may overlap
static __global__ void optional(Byte *a, const Byte *bias, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  a[i] += bias ? bias[i % 4] : 1;
}

// offered: unsafe only the total
static __global__ void total(const Byte *a, unsigned *sum, int n) {
  unsigned own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += a[i];
  own = __reduce_add_sync(~0U, own);
  if (threadIdx.x % 32 == 0)
    atomicAdd(sum, own);
}

// held back: the sum of each thread is stored
static __global__ void partial(const Byte *a, unsigned *sums, int n) {
  unsigned own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += a[i];
  sums[blockIdx.x * blockDim.x + threadIdx.x] = own;
}

// held back: only the run shows that the threads' sums are not just added up
static __global__ void squares(const Byte *a, unsigned *sum, int n) {
  unsigned own = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    own += a[i];
  atomicAdd(&sum[threadIdx.x], own * own);
}

// held back: the body knows its thread
static __global__ void by_thread(Byte *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] += threadIdx.x;
}

// held back: it reads a neighbour too
static __global__ void neighbours(const Byte *a, Byte *b, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    b[i + 1] = a[i] + a[i + 1];
}

// held back: a variable would keep its value for the next element
static __global__ void keeps(Byte *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  Byte value = 1;
  if (i < n)
    a[i] += ++value;
}

// held back: the grid covers a part of the range alone
static __global__ void uncovered(Byte *a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    a[i] += 1;
}

// held back: no guard tells where the tail ends
static __global__ void unguarded(Byte *a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

void launch(Byte *a, Byte *b, unsigned *sums) {
  // CHECK: invert<<<(Blocks + 7) / 8, 256>>>
  invert<<<Blocks, 256>>>(a, b, N);
  optional<<<Blocks, 256>>>(a, b, N);
  total<<<1056, 256>>>(a, sums, N);
  partial<<<1056, 256>>>(a, sums, N);
  squares<<<1056, 256>>>(a, sums, N);
  by_thread<<<Blocks, 256>>>(a, N);
  neighbours<<<Blocks, 256>>>(a, b, N);
  keeps<<<Blocks, 256>>>(a, N);
  uncovered<<<Blocks / 4 * 3, 256>>>(a, N);
  unguarded<<<Blocks, 256>>>(a);
}
