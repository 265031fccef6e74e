// RUN: %check-marks %s

struct Peers {
  int *flags[8];
};
// No order of the data brings the buffers of several GPUs together.
__global__ void signal(Peers peers) {
  if (threadIdx.x < 8)
    *peers.flags[threadIdx.x] = 1;
}
void start(int *a, int *b, int *c, int *d, int *e, int *f, int *g, int *h) {
  signal<<<1, 32>>>({a, b, c, d, e, f, g, h});
}

// A constant whose initializer does not compile is an unknown, and not 0.
constexpr int padded(int size) { return undeclared(size); }
template <int Size> struct Layout {
  static constexpr int Second = padded(Size);
};
__global__ void halves(int *out) {
  extern __shared__ int both[];
  both[threadIdx.x] = 1;
  out[threadIdx.x] = both[Layout<64>::Second + (threadIdx.x ^ 33)];
}
