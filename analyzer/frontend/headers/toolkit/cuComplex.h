// Stands in for the toolkit: complex numbers.
#pragma once

#define CUDA_LINT_COMPLEX(NAME, T, SUFFIX)                                                         \
  using NAME = T##2;                                                                               \
  __host__ __device__ inline NAME make_##NAME(T real, T imaginary) { return {real, imaginary}; }   \
  __host__ __device__ inline T cuCreal##SUFFIX(NAME z) { return z.x; }                             \
  __host__ __device__ inline T cuCimag##SUFFIX(NAME z) { return z.y; }                             \
  __host__ __device__ T cuCabs##SUFFIX(NAME);                                                      \
  __host__ __device__ NAME cuConj##SUFFIX(NAME), cuCadd##SUFFIX(NAME, NAME),                       \
      cuCsub##SUFFIX(NAME, NAME), cuCmul##SUFFIX(NAME, NAME), cuCdiv##SUFFIX(NAME, NAME),          \
      cuCfma##SUFFIX(NAME, NAME, NAME);
CUDA_LINT_COMPLEX(cuFloatComplex, float, f)
CUDA_LINT_COMPLEX(cuDoubleComplex, double, )
#undef CUDA_LINT_COMPLEX
using cuComplex = cuFloatComplex;
__host__ __device__ inline cuComplex make_cuComplex(float real, float imaginary) {
  return {real, imaginary};
}
