// RUN: %check-rewrite "transpose through a tile" %s
// RUN: %fixed | FileCheck %s

constexpr int N = 4096;

// CHECK-LABEL: void plain(
// CHECK:       __shared__ float tile[8][32 + 4];
// CHECK:       if (x < w && y < h) {
// CHECK-NEXT:    tile[threadIdx.y][threadIdx.x] = in[y * w + x];
// CHECK-NEXT:  }
// CHECK-NEXT:  __syncthreads();
// CHECK:       const int x_out = blockIdx.x * blockDim.x + tile_x;
// CHECK:       if (x_out < w && y_out < h) {
// CHECK-NEXT:    out[x_out * h + y_out] = tile[tile_y][tile_x];
// offered: safe
static __global__ void plain(const float *__restrict__ in, float *__restrict__ out, int w, int h) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h)
    return;
  out[x * h + y] = in[y * w + x];
}

// CHECK-LABEL: void looped(
// CHECK:       tile[i / 8][threadIdx.y][threadIdx.x] = 2 * in[
// CHECK:       const int to = x_out * N + y_out;
// CHECK:       out[to + i] = tile[i / 8][tile_y][tile_x];
// offered: unsafe may overlap
static __global__ void looped(const float *in, float *out) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  const int to = x * N + y;
  for (int i = 0; i < 32; i += 8)
    out[to + i] = 2 * in[(y + i) * N + x];
}

// held back: it reads the array that it writes
static __global__ void in_place(float *a) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x > y)
    a[x * N + y] = a[y * N + x];
}

// held back: it has two stores
static __global__ void twice(const float *in, float *out, float *copy) {
  const int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  copy[y * N + x] = 0;
  out[x * N + y] = in[y * N + x];
}

// held back: the subscript cannot be worked out again
static __global__ void moving(const float *in, float *out) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  const float value = in[y * N + x];
  x += 1;
  out[x * N + y] = value;
}

// held back: the tile fits one block alone
static __global__ void two_blocks(const float *in, float *out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  out[x * N + y] = in[y * N + x];
}

// held back: the tile would need a layer for each iteration
static __global__ void open_loop(const float *in, float *out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  for (int y = threadIdx.y; y < n; y += 8)
    out[x * N + y] = in[y * N + x];
}

void launch(float *a, float *b, float *c) {
  const dim3 grid(128, 512), block(32, 8);
  plain<<<grid, block>>>(a, b, N - 3, N - 5);
  looped<<<dim3(128, 128), block>>>(a, b);
  in_place<<<grid, block>>>(a);
  twice<<<grid, block>>>(a, b, c);
  moving<<<grid, block>>>(a, b);
  two_blocks<<<grid, block>>>(a, b);
  two_blocks<<<dim3(256, 256), dim3(16, 16)>>>(a, b);
  open_loop<<<128, block>>>(a, b, N);
}
