// Stands in for the number types of PyTorch: their sizes, conversions and types of results.
#pragma once
#pragma clang system_header

#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <limits>
#include <type_traits>

#define C10_HOST_DEVICE __host__ __device__

namespace c10 {

template <class Native> struct __narrow {
  unsigned short x;

  struct from_bits_t {};
  C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }
  __narrow() = default;
  C10_HOST_DEVICE constexpr __narrow(unsigned short bits, from_bits_t) : x(bits) {}
  C10_HOST_DEVICE __narrow(float);
  C10_HOST_DEVICE __narrow(const Native &);
  C10_HOST_DEVICE operator float() const;
  C10_HOST_DEVICE explicit(!std::is_same_v<Native, __half>) operator Native() const;
  C10_HOST_DEVICE __narrow operator-() const;
  C10_HOST_DEVICE __narrow &operator+=(float), &operator-=(float), &operator*=(float),
      &operator/=(float);
};
using Half = __narrow<__half>;
using BFloat16 = __narrow<__nv_bfloat16>;

/// With an integer the result is narrow too.
template <class N, class T>
using __mixed = std::enable_if_t<std::is_arithmetic_v<T>,
                                 std::conditional_t<std::is_integral_v<T>, __narrow<N>, T>>;
template <class N, class T> using __truth = std::enable_if_t<std::is_arithmetic_v<T>, bool>;

#define CUDA_LINT_OPERATOR(OP, RESULT)                                                             \
  template <class N> C10_HOST_DEVICE RESULT<N, int> operator OP(__narrow<N>, __narrow<N>);         \
  template <class N, class T> C10_HOST_DEVICE RESULT<N, T> operator OP(__narrow<N>, T);            \
  template <class N, class T> C10_HOST_DEVICE RESULT<N, T> operator OP(T, __narrow<N>);
CUDA_LINT_OPERATOR(+, __mixed)
CUDA_LINT_OPERATOR(-, __mixed)
CUDA_LINT_OPERATOR(*, __mixed)
CUDA_LINT_OPERATOR(/, __mixed)
CUDA_LINT_OPERATOR(==, __truth)
CUDA_LINT_OPERATOR(!=, __truth)
CUDA_LINT_OPERATOR(<, __truth)
CUDA_LINT_OPERATOR(>, __truth)
CUDA_LINT_OPERATOR(<=, __truth)
CUDA_LINT_OPERATOR(>=, __truth)
#undef CUDA_LINT_OPERATOR

template <int Kind> struct __float8 {
  uint8_t x;

  struct from_bits_t {};
  C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }
  __float8() = default;
  C10_HOST_DEVICE constexpr __float8(uint8_t bits, from_bits_t) : x(bits) {}
  C10_HOST_DEVICE __float8(float);
  C10_HOST_DEVICE operator float() const;
};
using Float8_e4m3fn = __float8<0>;
using Float8_e5m2 = __float8<1>;
using Float8_e4m3fnuz = __float8<2>;

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_ = T(0), imag_ = T(0);

  constexpr complex() = default;
  C10_HOST_DEVICE constexpr complex(const T &re, const T &im = T()) : real_(re), imag_(im) {}
  template <class U> C10_HOST_DEVICE complex(const complex<U> &);
  C10_HOST_DEVICE constexpr T real() const { return real_; }
  C10_HOST_DEVICE constexpr T imag() const { return imag_; }
  C10_HOST_DEVICE void real(T), imag(T);
  C10_HOST_DEVICE complex operator-() const;
  C10_HOST_DEVICE complex &operator+=(complex), &operator-=(complex), &operator*=(complex),
      &operator/=(complex);
};

#define CUDA_LINT_OPERATOR(OP)                                                                     \
  template <class T> C10_HOST_DEVICE complex<T> operator OP(complex<T>, complex<T>);               \
  template <class T> C10_HOST_DEVICE complex<T> operator OP(complex<T>, std::decay_t<T>);          \
  template <class T> C10_HOST_DEVICE complex<T> operator OP(std::decay_t<T>, complex<T>);
CUDA_LINT_OPERATOR(+)
CUDA_LINT_OPERATOR(-)
CUDA_LINT_OPERATOR(*)
CUDA_LINT_OPERATOR(/)
#undef CUDA_LINT_OPERATOR

} // namespace c10

namespace std {
template <class T> C10_HOST_DEVICE c10::complex<T> conj(const c10::complex<T> &);
template <class T> C10_HOST_DEVICE c10::complex<T> exp(const c10::complex<T> &);
template <class T> C10_HOST_DEVICE T abs(const c10::complex<T> &);
template <class T> C10_HOST_DEVICE T real(const c10::complex<T> &);
template <class T> C10_HOST_DEVICE T imag(const c10::complex<T> &);
} // namespace std

namespace at {
template <class T> struct numeric_limits {
  C10_HOST_DEVICE static T lowest(), max(), lower_bound(), upper_bound();
};
} // namespace at

template <class Native> __device__ c10::__narrow<Native> __ldg(const c10::__narrow<Native> *);
template <class Native> __device__ c10::__narrow<Native> atomicAdd(c10::__narrow<Native> *, float);
