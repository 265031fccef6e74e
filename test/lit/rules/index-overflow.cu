// RUN: %check-marks --select=index-overflow %s
// RUN: %check-marks --select=index-overflow --cuda-path none %s

// Innocent look-alikes.

__global__ void widened_first(char *out, int n) {
  const size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  const size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  const long small = threadIdx.x * 4;
  const long sizes = n * n;
  const int narrow = blockIdx.x * blockDim.x + threadIdx.x;
  out[i + row + small + sizes] = out[narrow];
}
__global__ void fits(char *out) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = out[blockIdx.x * 2654435761u % 1000];
}

__global__ void bounded_rows(char *out, int width) { out[blockIdx.x * width + threadIdx.x] = 0; }
__global__ void few_rows(char *out, int width) { out[blockIdx.x * width + threadIdx.x] = 0; }

// Faults.

// RUN: cuda-lint --select=index-overflow --min-severity note %s > %t || true
// RUN: grep "overflows when 'rows' × 'width' passes 2³¹" %t
__global__ void any_rows(char *out, int width) {
  const int row = blockIdx.x;
  (out + row * width)[threadIdx.x] = 0; // expect-note: index-overflow
}
__global__ void widened_only_once(char *out, const char *in, int width) {
  const char *row = in + (size_t)blockIdx.x * width;
  out[blockIdx.x * width + threadIdx.x] = row[threadIdx.x]; // expect: index-overflow
}
void by_rows(char *out, int rows, int width, int n, int m) {
  few_rows<<<8, 256>>>(out, width);
  any_rows<<<rows, 256>>>(out, width);
  widened_only_once<<<rows, 256>>>(out, out, width);
  if ((long long)n * m > 1 << 30) return;
  bounded_rows<<<n, 256>>>(out, m);
}

__global__ void may_not_fit(char *out) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect-note: index-overflow
  out[i] = 0;
}
__global__ void does_not_fit(char *out, int pitch) {
  const size_t i = blockIdx.x * blockDim.x + threadIdx.x; // expect: index-overflow
  const int row = blockIdx.x;
  out[i] = 0;
  out[row * pitch] = 0; // expect: index-overflow
}

void run(char *out, int n) {
  widened_first<<<n, 256>>>(out, n);
  fits<<<1 << 20, 256>>>(out);
  may_not_fit<<<n, 256>>>(out);
  does_not_fit<<<1 << 23, 1024>>>(out, 4096);
}

// A quotient times its divisor is no more than the dividend.
__global__ void rounded_down(int *counts, char *out, int heads, int parts) {
  const int batch = blockIdx.x / heads / parts;
  out[(size_t)batch * heads + threadIdx.x] = 0;
  counts[batch * heads + blockIdx.x % heads] = 0;
}
void by_parts(int *counts, char *out, int n, int heads, int parts) {
  rounded_down<<<n, 256>>>(counts, out, heads, parts);
}
