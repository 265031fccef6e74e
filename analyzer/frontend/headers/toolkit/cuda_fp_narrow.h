// Stands in for the toolkit: what the 16-bit floating-point types have in common.
#pragma once

#define CUDA_LINT_BOTH __host__ __device__

#define CUDA_LINT_NARROW_OPERATOR(T, OP)                                                           \
  CUDA_LINT_BOTH T operator OP(const T &, const T &);                                              \
  CUDA_LINT_BOTH T &operator OP## = (T &, const T &);
#define CUDA_LINT_NARROW_TEST(T, OP) CUDA_LINT_BOTH bool operator OP(const T &, const T &);

/// The arithmetic of a scalar, with no SUFFIX, or of a pair, with a 2.
#define CUDA_LINT_NARROW_MATH(T, SUFFIX, TRUTH)                                                    \
  CUDA_LINT_NARROW_OPERATOR(T, +)                                                                  \
  CUDA_LINT_NARROW_OPERATOR(T, -)                                                                  \
  CUDA_LINT_NARROW_OPERATOR(T, *)                                                                  \
  CUDA_LINT_NARROW_OPERATOR(T, /)                                                                  \
  CUDA_LINT_NARROW_TEST(T, ==)                                                                     \
  CUDA_LINT_NARROW_TEST(T, !=)                                                                     \
  CUDA_LINT_NARROW_TEST(T, <)                                                                      \
  CUDA_LINT_NARROW_TEST(T, <=)                                                                     \
  CUDA_LINT_NARROW_TEST(T, >) CUDA_LINT_NARROW_TEST(T, >=) CUDA_LINT_BOTH T operator-(const T &);  \
  CUDA_LINT_BOTH T &operator++(T &), &operator--(T &), operator++(T &, int), operator--(T &, int); \
  CUDA_LINT_BOTH T __hadd##SUFFIX##_sat(T, T), __hsub##SUFFIX##_sat(T, T),                         \
      __hmul##SUFFIX##_sat(T, T), __hadd##SUFFIX##_rn(T, T), __hsub##SUFFIX##_rn(T, T),            \
      __hmul##SUFFIX##_rn(T, T), __hfma##SUFFIX##_sat(T, T, T), __hmin##SUFFIX##_nan(T, T),        \
      __hmax##SUFFIX##_nan(T, T), h##SUFFIX##tanh(T);                                              \
  CUDA_LINT_BOTH T __hadd##SUFFIX(T, T), __hsub##SUFFIX(T, T), __hmul##SUFFIX(T, T),               \
      __h##SUFFIX##div(T, T), __hmin##SUFFIX(T, T), __hmax##SUFFIX(T, T), __hfma##SUFFIX(T, T, T), \
      __hfma##SUFFIX##_relu(T, T, T), __hneg##SUFFIX(T), __habs##SUFFIX(T), h##SUFFIX##exp(T),     \
      h##SUFFIX##log(T), h##SUFFIX##log2(T), h##SUFFIX##exp2(T), h##SUFFIX##rint(T),               \
      h##SUFFIX##trunc(T), h##SUFFIX##sqrt(T), h##SUFFIX##rsqrt(T), h##SUFFIX##rcp(T),             \
      h##SUFFIX##sin(T), h##SUFFIX##cos(T), h##SUFFIX##floor(T), h##SUFFIX##ceil(T);               \
  CUDA_LINT_BOTH TRUTH __heq##SUFFIX(T, T), __hne##SUFFIX(T, T), __hlt##SUFFIX(T, T),              \
      __hle##SUFFIX(T, T), __hgt##SUFFIX(T, T), __hge##SUFFIX(T, T), __hisnan##SUFFIX(T);          \
  __device__ T atomicAdd(T *, T), __ldg(const T *), __shfl_sync(unsigned, T, int, int = 32),       \
      __shfl_xor_sync(unsigned, T, int, int = 32),                                                 \
      __shfl_up_sync(unsigned, T, unsigned, int = 32),                                             \
      __shfl_down_sync(unsigned, T, unsigned, int = 32);

#define CUDA_LINT_NARROW_CONVERSION(T, OTHER)                                                      \
  CUDA_LINT_BOTH T(OTHER);                                                                         \
  CUDA_LINT_BOTH operator OTHER() const;

/// T is the type, and NAME what its conversions call it.
#define CUDA_LINT_NARROW_TYPES(T, NAME)                                                            \
  struct T##_raw {                                                                                 \
    unsigned short x;                                                                              \
  };                                                                                               \
  struct T {                                                                                       \
    T() = default;                                                                                 \
    CUDA_LINT_BOTH T(double);                                                                      \
    template <class Other, class = decltype(Other::__x)> CUDA_LINT_BOTH explicit T(const Other &); \
    CUDA_LINT_NARROW_CONVERSION(T, T##_raw)                                                        \
    CUDA_LINT_NARROW_CONVERSION(T, float)                                                          \
    CUDA_LINT_NARROW_CONVERSION(T, int)                                                            \
    CUDA_LINT_NARROW_CONVERSION(T, unsigned)                                                       \
    CUDA_LINT_NARROW_CONVERSION(T, long)                                                           \
    CUDA_LINT_NARROW_CONVERSION(T, unsigned long)                                                  \
    CUDA_LINT_NARROW_CONVERSION(T, long long)                                                      \
    CUDA_LINT_NARROW_CONVERSION(T, unsigned long long) CUDA_LINT_BOTH operator bool() const;       \
    CUDA_LINT_BOTH operator float() const volatile;                                                \
    unsigned short __x;                                                                            \
  };                                                                                               \
  struct __align__(4) T##2 {                                                                       \
    T##2() = default;                                                                              \
    CUDA_LINT_BOTH T##2(const T &, const T &);                                                     \
    T x, y;                                                                                        \
  };                                                                                               \
  CUDA_LINT_NARROW_MATH(T, , bool)                                                                 \
  CUDA_LINT_NARROW_MATH(T##2, 2, T##2)                                                             \
  CUDA_LINT_BOTH T __float2##NAME(float), __float2##NAME##_rn(float), __float2##NAME##_rz(float),  \
      __double2##NAME(double), __int2##NAME##_rn(int), __uint2##NAME##_rn(unsigned),               \
      __short_as_##NAME(short), __ushort_as_##NAME(unsigned short), __low2##NAME(T##2),            \
      __high2##NAME(T##2);                                                                         \
  CUDA_LINT_BOTH T##2 make_##NAME##2(T, T), __float2##NAME##2_rn(float),                           \
      __floats2##NAME##2_rn(float, float), __float22##NAME##2_rn(float2), __##NAME##2##NAME##2(T), \
      __halves2##NAME##2(T, T), __low2##NAME##2(T##2), __high2##NAME##2(T##2),                     \
      __lows2##NAME##2(T##2, T##2), __highs2##NAME##2(T##2, T##2), __lowhigh2highlow(T##2);        \
  CUDA_LINT_BOTH float __##NAME##2float(T), __low2float(T##2), __high2float(T##2);                 \
  CUDA_LINT_BOTH float2 __##NAME##22float2(T##2);                                                  \
  CUDA_LINT_BOTH int __##NAME##2int_rn(T), __##NAME##2int_rz(T), __hisinf(T);                      \
  CUDA_LINT_BOTH short __##NAME##_as_short(T);                                                     \
  CUDA_LINT_BOTH unsigned short __##NAME##_as_ushort(T);
