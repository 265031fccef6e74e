// RUN: %check-rewrite "through tiles" %s
// RUN: %fixed | FileCheck %s

// CHECK-LABEL: void smooth(
// CHECK:       __shared__ float row_tile[4][32][33];
// CHECK:       row_tile[warp][peer][column] = (a + row2 * n)[step - 1];
// CHECK:       for (int j = first; j < first + steps; ++j)
// CHECK-NEXT:    row_tile[warp][lane][j - first + 1] += row_tile[warp][lane][j - first] / 2;
// CHECK:       (a + row2 * n)[step] = row_tile[warp][peer][column + 1];
// offered: safe
static __global__ void smooth(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= m)
    return;
  float *row = a + i * n;
  for (int j = 1; j < n; ++j)
    row[j] += row[j - 1] / 2;
}

// offered: unsafe may overlap
static __global__ void scan(const float *a, float *b, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  if (i < m)
    for (int j = 0; j < n; ++j) {
      sum += a[i * n + j];
      b[i * n + j] = sum;
    }
}

// held back: the threads' loops differ in length
static __global__ void triangle(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m)
    for (int j = 1; j < i; ++j)
      a[i * n + j] += a[i * n + j - 1];
}

// held back: not all threads of a warp come to the loop
static __global__ void some(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m)
    if (a[i * n] > 0)
      for (int j = 1; j < n; ++j)
        a[i * n + j] += a[i * n + j - 1];
}

// held back: a step reaches farther back than a tile
static __global__ void far(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m)
    for (int j = 40; j < n; ++j)
      a[i * n + j] += a[i * n + j - 40];
}

// held back: an element that is read under a condition may not be there
static __global__ void conditional(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m)
    for (int j = 0; j < n; ++j)
      a[i * n + j] += j > 0 ? a[i * n + j - 1] : 0;
}

// held back: a thread may leave early
static __global__ void leaves(float *a, int m, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < m)
    for (int j = 1; j < n; ++j)
      if ((a[i * n + j] += a[i * n + j - 1]) > 1e6f)
        break;
}

void launch(float *a, float *b) {
  smooth<<<32, 128>>>(a, 4090, 2000);
  scan<<<32, 128>>>(a, b, 4090, 2000);
  triangle<<<32, 128>>>(a, 4090, 4090);
  some<<<32, 128>>>(a, 4090, 2000);
  far<<<32, 128>>>(a, 4090, 2000);
  conditional<<<32, 128>>>(a, 4090, 2000);
  leaves<<<32, 128>>>(a, 4090, 2000);
}
