// Looks slow and is not: each field is read with a stride, but together they use up the sectors.

#include "sample.cuh"

struct Colour {
  float r, g, b, a;
};

__global__ void brightness_control(float *out, const Colour *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = (in[i].r + in[i].g + in[i].b) * in[i].a;
}

__global__ void brightness_fast(float *out, const float4 *in) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 colour = in[i];
  out[i] = (colour.x + colour.y + colour.z) * colour.w;
}

int main() {
  constexpr int n = 1 << 25;
  const float *in = sample::input<float>(4 * n);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n,
      [&] { brightness_control<<<n / 256, 256>>>(out, reinterpret_cast<const Colour *>(in)); },
      [&] { brightness_fast<<<n / 256, 256>>>(out, reinterpret_cast<const float4 *>(in)); });
}
