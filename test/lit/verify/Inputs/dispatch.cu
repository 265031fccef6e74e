// Launches through macros of every kind. Those that can be are timed, and all still compile.
#include <cstdio>
#include <cuda_fp16.h>
template <class T, int N> __global__ void k(T *o, const T *i, void *v) { o[threadIdx.x * 32] = i[threadIdx.x]; }
__global__ void a(float *o) { o[threadIdx.x * 32] = 1; }
__global__ void b(float *o) { o[threadIdx.x * 33] = 2; }
struct Tensor { void *p; template <class T> T *data_ptr() { return (T *)p; } };
#define CASE(n, T, ...) case n: { using scalar_t = T; return __VA_ARGS__(); }
#define DISPATCH(t, ...) [&] { switch (t) { CASE(0, float, __VA_ARGS__) CASE(1, __half, __VA_ARGS__) } }()
#define LAUNCH(N) DISPATCH(type, [&] { k<scalar_t, N><<<grid, block, 0, stream>>>(out.data_ptr<scalar_t>(), in.data_ptr<scalar_t>(), out.p); });
#define CONFIG 4, 64
#define CFG(g, b) <<<g, b>>>
#define K2(kernel, ...) kernel<<<__VA_ARGS__>>>
#define RUN(kernel) kernel<<<CONFIG>>>(p); printf(#kernel "\n")
#define TIMED(stmt) do { stmt; puts(#stmt); } while (0)
#define THREADS 64
#define TWICE(kernel, g, t, buffer) kernel<<<(g + t - 1) / t, t>>>(buffer); kernel<<<g, THREADS, 0>>>(buffer)
#define PASTE(n) n##_kernel<<<1, 32>>>(p)
#define NESTED(x) TWICE(x, 128, 32, p + 1)
#define OPT(kernel, ...) kernel<<<1, 32, ##__VA_ARGS__>>>(p)
#define PTR(f) f<<<1, 32>>>(p)
__global__ void c_kernel(float *o) { o[threadIdx.x * 64] = 2; }
int main(int type, char **) {
  float *p; cudaMalloc(&p, 1 << 20);
  Tensor out{p}, in{p}; dim3 grid(2), block(64); cudaStream_t stream = 0;
  LAUNCH(1)
  LAUNCH(2)
  DISPATCH(type, [&] { k<scalar_t, 3><<<grid, block>>>(out.data_ptr<scalar_t>(), in.data_ptr<scalar_t>(), nullptr); });
  a CFG(1, 32)(p);
  K2(a, 1, 32)(p);
  a<<<CONFIG>>>(p);
  RUN(a); RUN(b);
  TIMED((a<<<1, THREADS>>>(p)));
  TWICE(a, 100, 32, p);
  TWICE(b, 100, THREADS, nullptr);
  PASTE(c);
  NESTED(b);
  OPT(a);
  OPT(a, 0, stream);
  auto f = type ? a : b; PTR(f);
}
