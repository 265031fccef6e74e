// Inverts an image. With one byte in flight for each thread, device memory is mostly idle.

#include "sample.cuh"

__global__ void invert_slow(unsigned char *out, const unsigned char *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = ~in[i];
}

__global__ void invert_fast(uint2 *out, const uint2 *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const uint2 pixels = in[i];
  out[i] = make_uint2(~pixels.x, ~pixels.y);
}

int main() {
  constexpr int n = 1 << 27;
  const unsigned char *in = sample::input<unsigned char>(n);
  unsigned char *out = sample::allocate<unsigned char>(n);
  return sample::compare(
      out, n, [&] { invert_slow<<<n / 256, 256>>>(out, in); },
      [&] {
        invert_fast<<<n / 8 / 256, 256>>>(reinterpret_cast<uint2 *>(out),
                                          reinterpret_cast<const uint2 *>(in));
      });
}
