// Scales a matrix. With threadIdx.x on the rows, each lane of a warp is in a row of its own.

__global__ void scale_slow(float *out, const float *in, int n) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  const int column = blockIdx.y * blockDim.y + threadIdx.y;
  out[row * n + column] = 2 * in[row * n + column];
}

__global__ void scale_fast(float *out, const float *in, int n) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  out[row * n + column] = 2 * in[row * n + column];
}

void run(float *out, const float *in) {
  constexpr int n = 4096;
  scale_slow<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(out, in, n);
  scale_fast<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(out, in, n);
}
