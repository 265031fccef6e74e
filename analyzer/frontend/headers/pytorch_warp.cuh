// Stands in for the warp functions of PyTorch. They come only to a file that includes their header,
// since many others define these names themselves.
#pragma once
#pragma clang system_header

#include "pytorch.cuh"

#define CUDA_LINT_SHUFFLE(NAME, INTRINSIC)                                                         \
  template <class T> __device__ T NAME(T value, int lane, int width = 32, unsigned mask = ~0U) {   \
    return INTRINSIC(mask, value, lane, width);                                                    \
  }                                                                                                \
  template <class Native>                                                                          \
  __device__ c10::__narrow<Native> NAME(c10::__narrow<Native> value, int lane, int width = 32,     \
                                        unsigned mask = ~0U) {                                     \
    return INTRINSIC(mask, float(value), lane, width);                                             \
  }
CUDA_LINT_SHUFFLE(WARP_SHFL, __shfl_sync)
CUDA_LINT_SHUFFLE(WARP_SHFL_UP, __shfl_up_sync)
CUDA_LINT_SHUFFLE(WARP_SHFL_DOWN, __shfl_down_sync)
CUDA_LINT_SHUFFLE(WARP_SHFL_XOR, __shfl_xor_sync)
#undef CUDA_LINT_SHUFFLE

__device__ inline unsigned ACTIVE_MASK() { return __activemask(); }
__device__ inline void WARP_SYNC(unsigned mask = ~0U) { __syncwarp(mask); }
__device__ inline unsigned WARP_BALLOT(int vote, unsigned mask = ~0U) {
  return __ballot_sync(mask, vote);
}
template <class T> __device__ T doLdg(const T *from) { return *from; }
