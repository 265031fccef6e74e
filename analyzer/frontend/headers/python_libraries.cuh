// Stands in for the headers that CuPy and PyCUDA put on the path of the kernels that they compile.
#pragma once
#pragma clang system_header

#include <cuda_fp16.h>

namespace pycuda {

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;

  complex() = default;
  __host__ __device__ complex(T re, T im = 0) : __re(re), __im(im) {}
  template <class U>
  __host__ __device__ complex(const complex<U> &z) : __re(z.__re), __im(z.__im) {}
  __host__ __device__ T real() const { return __re; }
  __host__ __device__ T imag() const { return __im; }
  __host__ __device__ void real(T re) { __re = re; }
  __host__ __device__ void imag(T im) { __im = im; }

  friend __host__ __device__ complex operator-(complex a) { return {-a.__re, -a.__im}; }
  friend __host__ __device__ complex operator+(complex a, complex b) {
    return {a.__re + b.__re, a.__im + b.__im};
  }
  friend __host__ __device__ complex operator-(complex a, complex b) { return a + -b; }
  friend __host__ __device__ complex operator*(complex a, complex b) {
    return {a.__re * b.__re - a.__im * b.__im, a.__re * b.__im + a.__im * b.__re};
  }
  friend __host__ __device__ complex operator/(complex a, complex b) {
    return a * complex(b.__re, -b.__im) * (1 / (b.__re * b.__re + b.__im * b.__im));
  }
  friend __host__ __device__ bool operator==(complex a, complex b) {
    return a.__re == b.__re && a.__im == b.__im;
  }
  friend __host__ __device__ bool operator!=(complex a, complex b) { return !(a == b); }
  __host__ __device__ complex &operator+=(complex z) { return *this = *this + z; }
  __host__ __device__ complex &operator-=(complex z) { return *this = *this - z; }
  __host__ __device__ complex &operator*=(complex z) { return *this = *this * z; }
  __host__ __device__ complex &operator/=(complex z) { return *this = *this / z; }

  T __re, __im;
};

template <class T> __host__ __device__ T real(complex<T> z) { return z.real(); }
template <class T> __host__ __device__ T imag(complex<T> z) { return z.imag(); }
template <class T> __host__ __device__ complex<T> conj(complex<T> z) {
  return {z.real(), -z.imag()};
}
template <class T> __host__ __device__ T norm(complex<T> z) { return (z * conj(z)).real(); }
template <class T> __host__ __device__ T abs(complex<T> z) { return ::sqrt(norm(z)); }
template <class T> __host__ __device__ T arg(complex<T> z) { return ::atan2(z.imag(), z.real()); }
template <class T> __host__ __device__ complex<T> polar(T length, T angle = 0) {
  return {length * ::cos(angle), length * ::sin(angle)};
}
template <class T> __host__ __device__ complex<T> exp(complex<T> z) {
  return polar<T>(::exp(z.real()), z.imag());
}
template <class T> __host__ __device__ complex<T> log(complex<T> z) {
  return {::log(abs(z)), arg(z)};
}
template <class T> __host__ __device__ complex<T> sqrt(complex<T> z) {
  return polar<T>(::sqrt(abs(z)), arg(z) / 2);
}

} // namespace pycuda

using pycuda::complex;
using float16 = __half;
