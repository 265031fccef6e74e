// Declares what nvcc offers without an include and Clang does not, and what old toolkits had.
#pragma once
#pragma clang system_header

#include <type_traits>

#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0

// What the project's files get for __GNUC__: the version of the GCC that the C++ library is from.
#ifdef _GLIBCXX_RELEASE
#define __CUDA_LINT_GCC__ _GLIBCXX_RELEASE
#else
#define __CUDA_LINT_GCC__ 13
#endif

// Hints to nvcc that Clang has no attribute for.
#undef __block_size__
#undef __inline_hint__
#undef __maxnreg__
#undef __nv_pure__
#define __block_size__(...)
#define __inline_hint__
#define __maxnreg__(...)
#define __nv_pure__

// Cooperative groups offer clusters only to a compiler that is known to have their intrinsics.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// Clang knows this only for HIP, and would take the variable for the host's.
#undef __managed__
#define __managed__ __attribute__((device))

// nvcc has min and max on the host too, and for mixed argument types on both sides. As templates
// these lose to any overload that the program declares itself.
#define CUDA_LINT_MIN_MAX(SIDE, A, B, RESULT)                                                      \
  template <int = 0> SIDE inline RESULT min(A a, B b) { return (RESULT)a < (RESULT)b ? a : b; }    \
  template <int = 0> SIDE inline RESULT max(A a, B b) { return (RESULT)a < (RESULT)b ? b : a; }
#define CUDA_LINT_MIN_MAX_PAIR(A, B, RESULT)                                                       \
  CUDA_LINT_MIN_MAX(__host__, A, A, A)                                                             \
  CUDA_LINT_MIN_MAX(__host__, B, B, B)                                                             \
  CUDA_LINT_MIN_MAX(__host__, A, B, RESULT)                                                        \
  CUDA_LINT_MIN_MAX(__host__, B, A, RESULT)
CUDA_LINT_MIN_MAX_PAIR(int, unsigned, unsigned)
CUDA_LINT_MIN_MAX_PAIR(long, unsigned long, unsigned long)
CUDA_LINT_MIN_MAX_PAIR(long long, unsigned long long, unsigned long long)
CUDA_LINT_MIN_MAX_PAIR(float, double, double)
#undef CUDA_LINT_MIN_MAX_PAIR
#undef CUDA_LINT_MIN_MAX

using std::isfinite;
using std::isinf;
using std::isnan;
using std::signbit;
template <int = 0> __host__ float rsqrtf(float);
template <int = 0> __host__ double rsqrt(double);

template <class T> struct __cuda_lint_same {
  using type = T;
};
#define CUDA_LINT_LOAD(NAME) template <class T> __device__ T NAME(const T *);
#define CUDA_LINT_STORE(NAME)                                                                      \
  template <class T> __device__ void NAME(T *, typename __cuda_lint_same<T>::type);
CUDA_LINT_LOAD(__ldca)
CUDA_LINT_LOAD(__ldcg)
CUDA_LINT_LOAD(__ldcs)
CUDA_LINT_LOAD(__ldcv)
CUDA_LINT_LOAD(__ldlu)
CUDA_LINT_STORE(__stcg)
CUDA_LINT_STORE(__stcs)
CUDA_LINT_STORE(__stwb)
CUDA_LINT_STORE(__stwt)
#undef CUDA_LINT_LOAD
#undef CUDA_LINT_STORE

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE };
enum { __NV_ATOMIC_ACQ_REL = 4, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER };
enum { __NV_THREAD_SCOPE_DEVICE = 3, __NV_THREAD_SCOPE_SYSTEM };
#define CUDA_LINT_ATOMIC(RESULT, NAME)                                                             \
  template <class T, class... Rest>                                                                \
  __device__ RESULT __nv_atomic_##NAME(const volatile T *, Rest...);
CUDA_LINT_ATOMIC(T, load_n)
CUDA_LINT_ATOMIC(T, exchange_n)
CUDA_LINT_ATOMIC(bool, compare_exchange_n)
CUDA_LINT_ATOMIC(bool, compare_exchange)
#define CUDA_LINT_ATOMIC_PAIR(NAME) CUDA_LINT_ATOMIC(void, NAME) CUDA_LINT_ATOMIC(T, fetch_##NAME)
CUDA_LINT_ATOMIC_PAIR(add)
CUDA_LINT_ATOMIC_PAIR(sub)
CUDA_LINT_ATOMIC_PAIR(and)
CUDA_LINT_ATOMIC_PAIR(or)
CUDA_LINT_ATOMIC_PAIR(xor)
CUDA_LINT_ATOMIC_PAIR(min)
CUDA_LINT_ATOMIC_PAIR(max)
#undef CUDA_LINT_ATOMIC_PAIR
#undef CUDA_LINT_ATOMIC
template <class T>
__device__ void __nv_atomic_store_n(T *, typename __cuda_lint_same<T>::type, int, int = 0);
__device__ void __nv_atomic_thread_fence(int, int = 0);
template <class T>
__device__ void __nv_atomic_load(const T *from, T *to, int order, int scope = 0) {
  *to = __nv_atomic_load_n(from, order, scope);
}
template <class T>
__device__ void __nv_atomic_store(T *to, const T *from, int order, int scope = 0) {
  __nv_atomic_store_n(to, *from, order, scope);
}
template <class T>
__device__ void __nv_atomic_exchange(T *at, const T *in, T *out, int order, int scope = 0) {
  *out = __nv_atomic_exchange_n(at, *in, order, scope);
}

// The atomics of sm_90 on any type of 16 bytes.
template <class T>
using __cuda_lint_wide = std::enable_if_t<sizeof(T) == 16 && alignof(T) >= 16, T>;
#define CUDA_LINT_WIDE(SCOPE)                                                                      \
  template <class T> __device__ __cuda_lint_wide<T> atomicCAS##SCOPE(T *, T, T);                   \
  template <class T> __device__ __cuda_lint_wide<T> atomicExch##SCOPE(T *, T);
CUDA_LINT_WIDE()
CUDA_LINT_WIDE(_block)
CUDA_LINT_WIDE(_system)
#undef CUDA_LINT_WIDE

// As templates these lose to the declarations of a toolkit or a Clang that has them.
#define CUDA_LINT_LACKING template <int = 0> __device__
CUDA_LINT_LACKING unsigned __isGridConstant(const void *);
CUDA_LINT_LACKING unsigned short __nv_bswap16(unsigned short);
CUDA_LINT_LACKING unsigned __nv_bswap32(unsigned);
CUDA_LINT_LACKING unsigned long long __nv_bswap64(unsigned long long);
CUDA_LINT_LACKING float __tanhf(float);
CUDA_LINT_LACKING float2 __fadd2_rn(float2, float2);
CUDA_LINT_LACKING float2 __fmul2_rn(float2, float2);
CUDA_LINT_LACKING float2 __ffma2_rn(float2, float2, float2);
#undef CUDA_LINT_LACKING

#if CUDA_VERSION >= 13000
extern "C" cudaError_t cudaThreadSynchronize();
extern "C" cudaError_t cudaThreadExit();
extern "C" cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
extern "C" cudaError_t cudaThreadGetLimit(size_t *, cudaLimit);
extern "C" cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
extern "C" cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *);
#endif

#if CUDA_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int Dimensions = 1, cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture : textureReference {};
#define CUDA_LINT_FETCH(NAME)                                                                      \
  template <class T, int D, class... Coordinates>                                                  \
  __device__ T NAME(const texture<T, D, cudaReadModeElementType> &, Coordinates...);               \
  template <class T, int D, class... Coordinates>                                                  \
  __device__ float NAME(const texture<T, D, cudaReadModeNormalizedFloat> &, Coordinates...);
CUDA_LINT_FETCH(tex1Dfetch)
CUDA_LINT_FETCH(tex1D)
CUDA_LINT_FETCH(tex2D)
CUDA_LINT_FETCH(tex3D)
#undef CUDA_LINT_FETCH
template <class... Arguments> cudaError_t cudaBindTexture(Arguments &&...);
template <class... Arguments> cudaError_t cudaBindTexture2D(Arguments &&...);
template <class... Arguments> cudaError_t cudaBindTextureToArray(Arguments &&...);
template <class Texture> cudaError_t cudaUnbindTexture(const Texture &);
template <class T, int Dimensions = 1> struct surface {};
#define CUDA_LINT_SURFACE(NAME)                                                                    \
  template <class T, int D, class... Coordinates>                                                  \
  __device__ void NAME##write(T, const surface<void, D> &, Coordinates...);                        \
  template <class T, int D, class... Coordinates>                                                  \
  __device__ void NAME##read(T *, const surface<void, D> &, Coordinates...);
CUDA_LINT_SURFACE(surf1D)
CUDA_LINT_SURFACE(surf2D)
CUDA_LINT_SURFACE(surf3D)
#undef CUDA_LINT_SURFACE
template <class... Arguments> cudaError_t cudaBindSurfaceToArray(Arguments &&...);
#endif
