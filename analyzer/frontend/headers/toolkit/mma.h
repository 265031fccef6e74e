// Stands in for the toolkit: warp matrix functions.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
using tf32 = float;
}

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  // An operand of halves has room for sixteen, whatever its shape.
  static constexpr int num_elements = __is_same(Use, accumulator) ? M * N / 32
                                      : __is_same(T, __half)
                                          ? 16
                                          : (__is_same(Use, matrix_a) ? M : N) * K / 32;
  T x[num_elements];
};

template <class F, class T> __device__ void fill_fragment(F &, T);
template <class F, class T> __device__ void load_matrix_sync(F &, const T *, unsigned);
template <class F, class T> __device__ void load_matrix_sync(F &, const T *, unsigned, layout_t);
template <class F, class T> __device__ void store_matrix_sync(T *, const F &, unsigned, layout_t);
template <class A, class B, class C, class D>
__device__ void mma_sync(D &, const A &, const B &, const C &, bool = false);
__device__ float __float_to_tf32(float);

} // namespace nvcuda::wmma
