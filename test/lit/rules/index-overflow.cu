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

// Faults.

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
