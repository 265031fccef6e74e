// Launches from the bodies of macros. Each kernel has a fix, and the program prints nothing.
#include <cstdio>
#include <cstdlib>

#define PLAIN flip<32><<<64, dim3(32, 32)>>>(out, in)
#define SIZED(kernel, side) kernel<side><<<2048 / side, dim3(side, side), 0, stream>>>(out, in);
#define ANY(kernel, block, ...) kernel<<<64, block>>>(__VA_ARGS__)
#define CHECKED(call) do { call; if (cudaGetLastError()) exit(1); } while (0)
#define EITHER(wide)                                                                               \
  if (wide)                                                                                        \
    CHECKED((flip<32><<<64, dim3(32, 32), 0>>>(static_cast<float *>(out), in)));                   \
  else                                                                                             \
    flip<16><<<64, dim3(16, 16)>>>(out, in)

template <int Side> static __global__ void flip(float *out, const float *in) {
  __shared__ float tile[Side][32];
  const int first = blockIdx.x * Side * Side;
  tile[threadIdx.y][threadIdx.x] = in[first + threadIdx.y * Side + threadIdx.x];
  __syncthreads();
  out[first + threadIdx.y * Side + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

int main(int argc, char **) {
  float *in, *out;
  cudaMalloc(&in, 1 << 20);
  cudaMalloc(&out, 1 << 20);
  cudaMemset(in, 1, 1 << 20);
  cudaMemset(out, 0, 1 << 20);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  const dim3 square(32, 32);
  PLAIN;
  SIZED(flip, 32)
  SIZED(flip,
        16)
  ANY(flip<32>, square, out, in);
  EITHER(argc > 0);
  EITHER(argc == 0);
  return cudaDeviceSynchronize();
}
