// Stands in for the toolkit: 8-bit floating-point types.
#pragma once

#include "cuda_bf16.h"

using __nv_fp8_storage_t = unsigned char;
using __nv_fp8x2_storage_t = unsigned short;
using __nv_fp8x4_storage_t = unsigned;
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };

template <class Storage, __nv_fp8_interpretation_t> struct __cuda_lint_fp8 {
  __cuda_lint_fp8() = default;
  template <class T> CUDA_LINT_BOTH explicit __cuda_lint_fp8(T);
  template <class T> CUDA_LINT_BOTH explicit operator T() const;
  Storage __x;
};
using __nv_fp8_e4m3 = __cuda_lint_fp8<__nv_fp8_storage_t, __NV_E4M3>;
using __nv_fp8_e5m2 = __cuda_lint_fp8<__nv_fp8_storage_t, __NV_E5M2>;
using __nv_fp8x2_e4m3 = __cuda_lint_fp8<__nv_fp8x2_storage_t, __NV_E4M3>;
using __nv_fp8x2_e5m2 = __cuda_lint_fp8<__nv_fp8x2_storage_t, __NV_E5M2>;
using __nv_fp8x4_e4m3 = __cuda_lint_fp8<__nv_fp8x4_storage_t, __NV_E4M3>;
using __nv_fp8x4_e5m2 = __cuda_lint_fp8<__nv_fp8x4_storage_t, __NV_E5M2>;
