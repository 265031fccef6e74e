// RUN: %check-rewrite "in registers" %s
// RUN: %fixed | FileCheck %s

constexpr int N = 4096;

// CHECK-LABEL: void decay(
// CHECK:       float b_sum = b[i];
// CHECK-NEXT:  for (int j = 0; j < N; ++j)
// CHECK-NEXT:    b_sum = b_sum / 2 + a[j * N + i];
// CHECK-NEXT:  b[i] = b_sum;
// offered: unsafe may overlap
static __global__ void decay(const float *a, float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j)
    b[i] = b[i] / 2 + a[j * N + i];
}

// held back: the launch makes the two arrays one
static __global__ void aliased(const float *a, float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j)
    b[i] = b[i] / 2 + a[j % 8 * N + i];
}

// held back: another subscript may lead to the word
static __global__ void indexed(float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j)
    b[i] = b[i] / 2 + b[j * N + i];
}

// held back: the word may not be there unless the condition holds
static __global__ void conditional(const float *a, float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j)
    if (b)
      b[i] = b[i] / 2 + a[j * N + i];
}

// held back: a return would pass the store by
static __global__ void leaves(const float *a, float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j) {
    b[i] = b[i] / 2 + a[j * N + i];
    if (j == i + 4000)
      return;
  }
}

// held back: other threads watch it
static __global__ void watched(const float *a, volatile float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = 0; j < N; ++j)
    b[i] = b[i] / 2 + a[j * N + i];
}

void launch(float *a, float *b) {
  decay<<<16, 256>>>(a, b);
  aliased<<<16, 256>>>(a, a);
  indexed<<<16, 256>>>(a);
  conditional<<<16, 256>>>(a, b);
  leaves<<<16, 256>>>(a, b);
  watched<<<16, 256>>>(a, b);
}
