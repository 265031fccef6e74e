// Moves particles along x. As structs, two fields drag the other six through memory.

#include "sample.cuh"

struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};

__global__ void advance_slow(float *out, const Particle *particles, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = particles[i].x + dt * particles[i].vx;
}

__global__ void advance_fast(float *out, const float *x, const float *vx, float dt) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = x[i] + dt * vx[i];
}

int main() {
  constexpr int n = 1 << 25;
  const std::vector<float> x = sample::random<float>(n), vx = sample::random<float>(n);
  std::vector<Particle> records(n);
  for (int i = 0; i < n; ++i) {
    records[i].x = x[i];
    records[i].vx = vx[i];
  }
  const Particle *particles = sample::upload(records);
  const float *positions = sample::upload(x), *speeds = sample::upload(vx);
  float *out = sample::allocate<float>(n);
  return sample::compare(
      out, n, [&] { advance_slow<<<n / 256, 256>>>(out, particles, 0.5f); },
      [&] { advance_fast<<<n / 256, 256>>>(out, positions, speeds, 0.5f); });
}
