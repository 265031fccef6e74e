// Stands in for the toolkit: the atomics and the intrinsics that Clang does not declare itself.
#pragma once

#define CUDA_LINT_ATOMIC(NAME, T, ...)                                                             \
  __device__ T atomic##NAME(T *, T, ##__VA_ARGS__);                                                \
  __device__ T atomic##NAME##_block(T *, T, ##__VA_ARGS__);                                        \
  __device__ T atomic##NAME##_system(T *, T, ##__VA_ARGS__);
#define CUDA_LINT_INTEGER_ATOMICS(T)                                                               \
  CUDA_LINT_ATOMIC(Add, T)                                                                         \
  CUDA_LINT_ATOMIC(Sub, T)                                                                         \
  CUDA_LINT_ATOMIC(Exch, T)                                                                        \
  CUDA_LINT_ATOMIC(Min, T)                                                                         \
  CUDA_LINT_ATOMIC(Max, T)                                                                         \
  CUDA_LINT_ATOMIC(And, T)                                                                         \
  CUDA_LINT_ATOMIC(Or, T) CUDA_LINT_ATOMIC(Xor, T) CUDA_LINT_ATOMIC(CAS, T, T)
CUDA_LINT_INTEGER_ATOMICS(int)
CUDA_LINT_INTEGER_ATOMICS(unsigned)
CUDA_LINT_INTEGER_ATOMICS(unsigned long long)
CUDA_LINT_ATOMIC(Min, long long)
CUDA_LINT_ATOMIC(Max, long long)
CUDA_LINT_ATOMIC(Inc, unsigned)
CUDA_LINT_ATOMIC(Dec, unsigned)
CUDA_LINT_ATOMIC(CAS, unsigned short, unsigned short)
CUDA_LINT_ATOMIC(Add, float)
CUDA_LINT_ATOMIC(Exch, float)
#if __CUDA_ARCH__ >= 600
CUDA_LINT_ATOMIC(Add, double)
#endif
#undef CUDA_LINT_INTEGER_ATOMICS
#undef CUDA_LINT_ATOMIC

#define CUDA_LINT_MIN_MAX(RESULT, A, B)                                                            \
  __device__ RESULT min(A, B);                                                                     \
  __device__ RESULT max(A, B);
#define CUDA_LINT_MIXED_MIN_MAX(NARROW, WIDE)                                                      \
  CUDA_LINT_MIN_MAX(WIDE, WIDE, WIDE)                                                              \
  CUDA_LINT_MIN_MAX(WIDE, NARROW, WIDE) CUDA_LINT_MIN_MAX(WIDE, WIDE, NARROW)
CUDA_LINT_MIN_MAX(long, long, long)
CUDA_LINT_MIN_MAX(long long, long long, long long)
CUDA_LINT_MIN_MAX(float, float, float)
CUDA_LINT_MIXED_MIN_MAX(int, unsigned)
CUDA_LINT_MIXED_MIN_MAX(long, unsigned long)
CUDA_LINT_MIXED_MIN_MAX(long long, unsigned long long)
CUDA_LINT_MIXED_MIN_MAX(float, double)
#undef CUDA_LINT_MIXED_MIN_MAX
#undef CUDA_LINT_MIN_MAX

__device__ float exp10(float);
__device__ void sincos(float, float *, float *);
__device__ unsigned __ballot(int);
__device__ int __dp4a(int, int, int);
__device__ unsigned __dp4a(unsigned, unsigned, unsigned);
__device__ int __dp4a(char4, char4, int);
__device__ void cudaGridDependencySynchronize();
__device__ void cudaTriggerProgrammaticLaunchCompletion();
__device__ void __nanosleep(unsigned);
template <class T> __device__ unsigned __match_any_sync(unsigned, T);
template <class T> __device__ unsigned __match_all_sync(unsigned, T, int *);
__device__ size_t __cvta_generic_to_shared(const void *);
__device__ void *__cvta_shared_to_generic(size_t);
__device__ inline size_t __cvta_generic_to_global(const void *pointer) { return (size_t)pointer; }
__device__ void __pipeline_memcpy_async(void *, const void *, size_t, size_t = 0);
__device__ void __pipeline_commit();
__device__ void __pipeline_wait_prior(size_t);
