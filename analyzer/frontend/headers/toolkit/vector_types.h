// Stands in for the toolkit: the vector types, with the alignments of the programming guide.
#pragma once

#include "host_defines.h"

#define CUDA_LINT_VECTORS(NAME, T)                                                                 \
  struct NAME##1 { T x; };                                                                         \
  struct __align__(2 * sizeof(T)) NAME##2 { T x, y; };                                             \
  struct NAME##3 { T x, y, z; };                                                                   \
  struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) NAME##4 { T x, y, z, w; };                  \
  __host__ __device__ inline NAME##1 make_##NAME##1(T x) { return {x}; }                           \
  __host__ __device__ inline NAME##2 make_##NAME##2(T x, T y) { return {x, y}; }                   \
  __host__ __device__ inline NAME##3 make_##NAME##3(T x, T y, T z) { return {x, y, z}; }           \
  __host__ __device__ inline NAME##4 make_##NAME##4(T x, T y, T z, T w) { return {x, y, z, w}; }
CUDA_LINT_VECTORS(char, signed char)
CUDA_LINT_VECTORS(uchar, unsigned char)
CUDA_LINT_VECTORS(short, short)
CUDA_LINT_VECTORS(ushort, unsigned short)
CUDA_LINT_VECTORS(int, int)
CUDA_LINT_VECTORS(uint, unsigned)
CUDA_LINT_VECTORS(long, long)
CUDA_LINT_VECTORS(ulong, unsigned long)
CUDA_LINT_VECTORS(longlong, long long)
CUDA_LINT_VECTORS(ulonglong, unsigned long long)
CUDA_LINT_VECTORS(float, float)
CUDA_LINT_VECTORS(double, double)
#undef CUDA_LINT_VECTORS
#define CUDA_LINT_WIDE_VECTORS(NAME, T)                                                            \
  using NAME##4_16a = NAME##4;                                                                     \
  struct __align__(32) NAME##4_32a { T x, y, z, w; };                                              \
  __host__ __device__ inline NAME##4_16a make_##NAME##4_16a(T x, T y, T z, T w) {                  \
    return {x, y, z, w};                                                                           \
  }                                                                                                \
  __host__ __device__ inline NAME##4_32a make_##NAME##4_32a(T x, T y, T z, T w) {                  \
    return {x, y, z, w};                                                                           \
  }
CUDA_LINT_WIDE_VECTORS(long, long)
CUDA_LINT_WIDE_VECTORS(ulong, unsigned long)
CUDA_LINT_WIDE_VECTORS(longlong, long long)
CUDA_LINT_WIDE_VECTORS(ulonglong, unsigned long long)
CUDA_LINT_WIDE_VECTORS(double, double)
#undef CUDA_LINT_WIDE_VECTORS

struct dim3 {
  unsigned x, y, z;
  __host__ __device__ constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  __host__ __device__ constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
};
