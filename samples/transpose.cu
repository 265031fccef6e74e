// Transposes a matrix through a tile. Without padding, a column of the tile lies in one bank.

constexpr int Side = 32;
constexpr int Rows = 8;

template <int Pitch> __device__ void transpose(float *out, const float *in, int n) {
  __shared__ float tile[Side][Pitch];
  for (int j = threadIdx.y; j < Side; j += Rows)
    tile[j][threadIdx.x] = in[(blockIdx.y * Side + j) * n + blockIdx.x * Side + threadIdx.x];
  __syncthreads();
  for (int j = threadIdx.y; j < Side; j += Rows)
    out[(blockIdx.x * Side + j) * n + blockIdx.y * Side + threadIdx.x] = tile[threadIdx.x][j];
}

__global__ void transpose_slow(float *out, const float *in, int n) { transpose<Side>(out, in, n); }

__global__ void transpose_fast(float *out, const float *in, int n) {
  transpose<Side + 1>(out, in, n);
}

void run(float *out, const float *in) {
  constexpr int n = 4096;
  transpose_slow<<<dim3(n / Side, n / Side), dim3(Side, Rows)>>>(out, in, n);
  transpose_fast<<<dim3(n / Side, n / Side), dim3(Side, Rows)>>>(out, in, n);
}
